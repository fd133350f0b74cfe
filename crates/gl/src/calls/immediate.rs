//! The current values of attributes, and the vertices between `glBegin` and `glEnd`.

use std::collections::BTreeMap;

use laige_raster::Topology;

use super::vertices::MAX_VERTICES;
use crate::call::{Call, Family};
use crate::context::{Geometry, Primitive, Stream};
use crate::machine::Machine;
use crate::number::Number;
use crate::objects::{Buffer, Layout, Slot};
use crate::refusal::{Refusal, Result, known};
use crate::{enums, gl};

impl Machine {
    pub(super) fn immediate_call(&mut self, call: &Call<'_>) -> Result<bool> {
        if let Some((slot, value)) = call.family().and_then(|family| attribute(call, &family)) {
            return self.set_attribute(slot, value).map(|()| true);
        }
        match &*call.name {
            "glBegin" => self.begin(known(enums::topology(call.uint(0)), call)?),
            "glEnd" => self.end()?,
            "glRectf" | "glRectd" | "glRecti" | "glRects" | "glRectfv" | "glRectdv"
            | "glRectiv" | "glRectsv" => {
                self.begin(Topology::Polygon);
                for [x, y] in [[0, 1], [2, 1], [2, 3], [0, 3]] {
                    self.set_attribute(Slot::POSITION, [call.number(x), call.number(y), 0.0, 1.0])?;
                }
                self.end()?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn begin(&mut self, topology: Topology) {
        self.context.primitive = Some(Primitive { topology, count: 0, streams: BTreeMap::new() });
    }

    /// Setting the position, or generic attribute 0, adds a vertex.
    fn set_attribute(&mut self, slot: Slot, value: [f64; 4]) -> Result {
        let current = &mut self.context.settings.current;
        let Some(Primitive { count, streams, .. }) = &mut self.context.primitive else {
            current[slot.0] = value;
            return Ok(());
        };
        let slot = if slot == Slot(0) { Slot::POSITION } else { slot };
        streams.entry(slot).or_insert_with(|| vec![current[slot.0]; *count as usize]);
        current[slot.0] = value;
        if slot == Slot::POSITION {
            *count += 1;
            Refusal::unless_within((*count).into(), MAX_VERTICES, "vertices in a draw")?;
            streams.iter_mut().for_each(|(slot, values)| values.push(current[slot.0]));
        }
        Ok(())
    }

    fn end(&mut self) -> Result {
        let primitive = self.context.primitive.take().filter(|primitive| primitive.count > 0);
        let Some(Primitive { topology, count, streams }) = primitive else { return Ok(()) };
        let streams = streams.into_iter().map(|(slot, values)| {
            // The last components are left out for as long as they are those of (0, 0, 0, 1).
            let differs = |at: usize| values.iter().any(|it| it[at] != f64::from(at == 3));
            let mut layout = Layout::words(Number::Double);
            layout.components = (1..4).rfind(|&at| differs(at)).unwrap_or(0) + 1;
            let bytes = values.as_flattened().iter().flat_map(|value| value.to_le_bytes());
            (
                slot,
                Stream {
                    buffer: Buffer::temporary(bytes.collect()),
                    offset: 0,
                    layout,
                    divisor: 0,
                },
            )
        });
        let streams = streams.collect();
        self.draw(&Geometry { topology, streams, first: 0, count, indices: None, instances: 1 })
    }
}

/// The attribute that a call such as `glColor3ub` sets, and its value.
fn attribute(call: &Call<'_>, family: &Family<'_>) -> Option<(Slot, [f64; 4])> {
    let unit = call.uint(0).wrapping_sub(gl::TEXTURE0) as usize;
    let (slot, first, is_normalized) = match family.stem {
        "glVertex" => (Slot::POSITION, 0, false),
        "glTexCoord" => (Slot::texture(0), 0, false),
        "glColor" => (Slot::COLOR, 0, true),
        "glSecondaryColor" => (Slot::SECONDARY_COLOR, 0, true),
        "glNormal" => (Slot::NORMAL, 0, true),
        "glMultiTexCoord" => (Slot::texture(unit), 1, false),
        "glVertexAttrib" | "glVertexAttribI" => {
            (Slot::generic(call.uint(0)), 1, family.suffix.starts_with('N'))
        }
        _ => return None,
    };
    let number = Number::of_suffix(family.suffix.trim_start_matches('N'))?;
    let mut value = [0.0, 0.0, 0.0, 1.0];
    for (out, &given) in value.iter_mut().zip(call.rest(first)).take(family.size[0]) {
        *out = if is_normalized { number.normalized(given) } else { given };
    }
    Some((slot, value))
}
