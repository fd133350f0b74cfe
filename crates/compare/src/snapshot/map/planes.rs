//! A map's planes: the runs of layers that have one parallax, and so move together.

use std::collections::HashMap;

use laige_frame::Frame;
use laige_frame::hints::WholeMap;

/// The plane of a layer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    /// From 0, at the back.
    pub(crate) number: u32,
    /// Planes with the same parallax share this number. One can hide another for good.
    pub(crate) motion: u32,
}

/// The plane of each layer that draws. The list is empty if no layer has parallax.
pub(super) fn of_layers(map: &WholeMap, frame: &Frame) -> Vec<Option<Plane>> {
    if map.parallax.is_empty() {
        return Vec::new();
    }
    let by_name: HashMap<&str, _> = map.parallax.iter().map(|(name, it)| (&**name, it)).collect();
    let mut has_quads = vec![false; frame.names().layers.len()];
    frame.quads().for_each(|quad| has_quads[quad.style.layer as usize] = true);

    let (mut motions, mut last) = (HashMap::new(), None::<Plane>);
    let mut planes = Vec::new();
    for (layer, has_quads) in frame.names().layers.iter().zip(has_quads) {
        let parallax = by_name.get(&*layer.name);
        if !has_quads && parallax.is_none() {
            planes.push(None);
            continue;
        }
        let bits = parallax.map(|it| {
            ([it.factor.x, it.factor.y, it.origin.x, it.origin.y].map(f64::to_bits), it.is_scaled)
        });
        let next_motion = motions.len() as u32;
        let motion = *motions.entry(bits).or_insert(next_motion);
        let number = last.map_or(0, |last| last.number + u32::from(last.motion != motion));
        last = Some(Plane { number, motion });
        planes.push(last);
    }
    planes
}
