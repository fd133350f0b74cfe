//! The built-in functions that read textures. Each name says which arguments follow the coordinates.

use super::context::Context;
use super::types::Value;
use crate::error::Result;
use crate::interface::{Dimension, SamplerKind, Scalar, Stage};
use crate::module::{Axis, Method, Operand, Statement};
use crate::op::Op;
use crate::slots::lookup::{COORDINATES, COUNT, GRADIENTS, LOD, OFFSET, REFERENCE};

/// What a function's name says.
struct Form {
    method: Method,
    is_projected: bool,
    has_gradients: bool,
    has_offset: bool,
}

impl Form {
    fn of(name: &str) -> Option<Self> {
        let mut rest = name;
        let mut take = |words: &[&str]| {
            let found = words.iter().find_map(|word| rest.strip_prefix(word));
            found.map(|after| rest = after).is_some()
        };
        let mut method = match () {
            () if take(&["textureSize"]) => Method::Size,
            () if take(&["texelFetch"]) => Method::Fetch,
            () if take(&["texture", "shadow"]) => Method::Gradient,
            () => return None,
        };
        take(&["1D", "2D", "3D", "Cube", "Buffer"]);
        take(&["Rect", "Array"]);
        let is_projected = take(&["Proj"]);
        if take(&["Lod"]) {
            method = Method::Level;
        }
        let (has_gradients, has_offset) = (take(&["Grad"]), take(&["Offset"]));
        take(&["ARB", "EXT"]);
        rest.is_empty().then_some(Self { method, is_projected, has_gradients, has_offset })
    }
}

impl Context<'_> {
    /// `None` if there is no such function.
    pub(super) fn texture(
        &mut self,
        name: &str,
        kind: SamplerKind,
        sampler: Operand,
        arguments: &[Value],
    ) -> Result<Option<Value>> {
        let Some(form) = Form::of(name) else { return Ok(None) };
        let axes = match kind.dimension {
            Dimension::One | Dimension::Buffer => 1,
            Dimension::Two | Dimension::Rectangle | Dimension::Multisample => 2,
            Dimension::Three | Dimension::Cube => 3,
        };
        let mut arguments = arguments.iter();
        let mut args = [Operand::ZERO; COUNT];
        let is_filtered = matches!(form.method, Method::Gradient | Method::Level);
        let scalar = if is_filtered { Scalar::Float } else { Scalar::Int };
        let mut next = |it: &mut Self, scalar: Scalar, words: usize| -> Result<Vec<Operand>> {
            let value = arguments.next().filter(|value| value.words.len() >= words);
            Ok(it
                .cast(value.ok_or_else(|| format!("{name} lacks an argument"))?.clone(), scalar)?
                .words)
        };

        if form.method != Method::Size {
            let layers = usize::from(kind.is_array);
            let reference = (axes + layers).max(2);
            let mut place =
                next(self, scalar, if kind.is_shadow { reference + 1 } else { axes + layers })?;
            if form.is_projected {
                let last = place[place.len() - 1];
                place.iter_mut().for_each(|word| *word = self.code.binary(Op::Divide, *word, last));
            }
            if axes == 1 && is_filtered {
                args[COORDINATES + 1] = Operand::float(0.5);
            }
            args[COORDINATES..][..axes].copy_from_slice(&place[..axes]);
            if kind.is_array {
                args[COORDINATES + 2] = place[axes];
            }
            if kind.is_shadow {
                args[REFERENCE] = place[reference];
            }
        }
        let has_levels = matches!(
            kind.dimension,
            Dimension::One | Dimension::Two | Dimension::Three | Dimension::Cube
        );
        if form.method != Method::Gradient && has_levels {
            args[LOD] = next(self, scalar, 1)?[0];
        }
        for (axis, first) in [(Axis::X, GRADIENTS), (Axis::Y, GRADIENTS + 3)] {
            if form.has_gradients {
                args[first..][..axes].copy_from_slice(&next(self, Scalar::Float, axes)?[..axes]);
            } else if form.method == Method::Gradient && self.stage == Stage::Fragment {
                (0..axes).for_each(|it| {
                    args[first + it] = self.code.derive(axis, args[COORDINATES + it])
                });
            }
        }
        if form.has_offset {
            args[OFFSET..][..axes].copy_from_slice(&next(self, Scalar::Int, axes)?[..axes]);
        }
        let mut method = form.method;
        if method == Method::Gradient && !form.has_gradients {
            args[LOD] = next(self, Scalar::Float, 1).map_or(Operand::ZERO, |bias| bias[0]);
            if self.stage != Stage::Fragment {
                method = Method::Level;
            }
        }

        let args = Box::new(args);
        let first = self.code.define(4, |to| Statement::Sample { to, sampler, kind, method, args });
        let result = |count: usize| Vec::from_iter((first..).take(count).map(Operand::Temporary));
        Ok(Some(match method {
            Method::Size => {
                let mut size = result(if kind.dimension == Dimension::Cube { 2 } else { axes });
                size.extend(kind.is_array.then_some(Operand::Temporary(first + 2)));
                Value::vector(Scalar::Int, size)
            }
            _ if kind.is_shadow && !name.starts_with("shadow") => {
                Value::vector(Scalar::Float, result(1))
            }
            _ => Value::vector(kind.scalar, result(4)),
        }))
    }
}
