//! How two parts of meshes differ beyond their quads: in their shaders, uniforms, sampling or pipeline.

use laige_frame::mesh::{Mesh, Sampled};
use laige_frame::sprites::MeshPart;
use laige_raster::{Binding, Sampler};
use laige_shader::{Scalar, Stage, Uniform};
use serde_json::Value;

use crate::finding::{Delta, Setting};

/// Adds what has changed to the deltas of the two quads. A cause takes the place of what follows from it.
pub(super) fn add(parts: [Option<&MeshPart>; 2], deltas: &mut Vec<Delta>) {
    let [Some(old), Some(new)] = parts else {
        if parts[0].is_some() != parts[1].is_some() {
            // A quad takes the nearest texel, so a mesh in its place most often filters.
            let sampling = parts.map(|part| part.and_then(sampler).unwrap_or_default());
            let mut causes = fields("sampling", &sampling[0], &sampling[1]);
            if causes.is_empty() && deltas.is_empty() {
                causes.push(setting(
                    None,
                    "is drawn as",
                    Some(parts.map(|it| if it.is_some() { "triangles" } else { "a quad" }.into())),
                ));
            }
            deltas.extend(causes);
        }
        return;
    };
    let meshes = [&*old.draw.mesh, &*new.draw.mesh];
    let [a, b] = meshes.map(|mesh| &mesh.call);
    let stages = if a.program.hash == b.program.hash {
        Vec::new()
    } else {
        a.program.stages_unlike(&b.program)
    };
    let mut causes = Vec::from_iter(
        stages.iter().map(|stage| setting(Some("shader"), &format!("the {stage} shader"), None)),
    );
    causes.extend(uniforms(meshes, true));
    if !causes.is_empty() {
        // The colour and the texels of a quad are what its fragment shader gives at its corners.
        let is_fragment = stages.is_empty() || stages.contains(&Stage::Fragment);
        deltas.retain(|it| {
            !(is_fragment && matches!(it, Delta::Tint(_) | Delta::Src(_) | Delta::Flip(_)))
        });
        deltas.splice(..0, causes);
    }
    if let (Some(a), Some(b)) = (sampler(old), sampler(new)) {
        deltas.extend(fields("sampling", &a, &b));
    }
    if a.pipeline != b.pipeline {
        let has_blend = deltas.iter().any(|delta| matches!(delta, Delta::Blend(_)));
        let is_told = |delta: &Delta| matches!(delta, Delta::Setting(it) if &*it.name == "viewport" || (has_blend && &*it.name == "blend"));
        deltas.extend(fields("", &*a.pipeline, &*b.pipeline).into_iter().filter(|it| !is_told(it)));
    }
    if old.shape.outline != new.shape.outline {
        deltas.push(setting(None, "shape", None));
    }
    if deltas.is_empty() {
        deltas.extend(subtle(old, new));
    }
}

/// What is left when the quads, the shaders and the settings are all as they were.
fn subtle(old: &MeshPart, new: &MeshPart) -> Vec<Delta> {
    let meshes = [&*old.draw.mesh, &*new.draw.mesh];
    if old.shape.values != new.shape.values {
        let mut causes = uniforms(meshes, false);
        if causes.is_empty() {
            let name = if old.coordinates == new.coordinates {
                "the values at its corners"
            } else {
                "texture coordinates"
            };
            causes.push(setting(None, name, None));
        }
        return causes;
    }
    let images =
        |binding: &Binding<Sampled>| Vec::from_iter(binding.images().map(|it| it.surface.hash));
    for read in new.shape.reads.iter().skip(1).filter(|it| it.sampler != new.shape.reads[0].sampler)
    {
        if let [Some(a), Some(b)] = meshes.map(|mesh| mesh.textures.get(read.sampler as usize))
            && (images(a) != images(b) || a.sampler != b.sampler)
        {
            let name = &meshes[1].call.program.samplers[read.sampler as usize].name;
            return vec![setting(Some("shader"), &format!("the texture {name}"), None)];
        }
    }
    let buffers =
        ["depth buffer", "stencil buffer"].into_iter().enumerate().filter(|&(index, _)| {
            let [a, b] = [old, new].map(|it| {
                it.draw.attachments[index]
                    .is_some()
                    .then(|| it.loaded[index].as_ref().map(|it| it.hash))
            });
            a != b
        });
    buffers.map(|(_, name)| setting(None, name, None)).collect()
}

fn setting(subject: Option<&str>, name: &str, values: Option<[String; 2]>) -> Delta {
    Delta::Setting(Box::new(Setting {
        subject: subject.map(Into::into),
        name: name.into(),
        values,
    }))
}

/// The sampling of the texture that a part shows.
fn sampler(part: &MeshPart) -> Option<Sampler> {
    Some(part.draw.mesh.textures.get(part.shape.reads.first()?.sampler as usize)?.sampler)
}

/// The fields that differ, as a recording spells them.
fn fields<T: serde::Serialize + PartialEq>(lead: &str, old: &T, new: &T) -> Vec<Delta> {
    let value = |it| serde_json::from_str(&serde_json::to_string(it).ok()?).ok();
    let Some((Value::Object(old), Value::Object(new))) =
        (old != new).then(|| value(old).zip(value(new))).flatten()
    else {
        return Vec::new();
    };
    let text = |value: &Value| {
        value
            .to_string()
            .replace('"', "")
            .replace(',', ", ")
            .replace(':', " ")
            .replace("null", "none")
    };
    let changed = old.iter().zip(new.values()).filter(|((_, old), new)| old != new);
    changed
        .map(|((name, old), new)| {
            setting(None, format!("{lead} {name}").trim(), Some([text(old), text(new)]))
        })
        .collect()
}

/// The uniforms that differ, among those that the fragment stage reads or among the others.
fn uniforms([old, new]: [&Mesh; 2], is_in_fragment: bool) -> Vec<Delta> {
    let (old, new) = (&old.call, &new.call);
    if old.program.hash == new.program.hash && old.uniforms == new.uniforms {
        return Vec::new();
    }
    let changed = |uniform: &Uniform| {
        let namesake = old.program.uniforms.iter().find(|it| it.name == uniform.name)?;
        let size = (uniform.rows * uniform.columns) as usize;
        let pairs = old.uniforms[namesake.words()]
            .chunks(size)
            .zip(new.uniforms[uniform.words()].chunks(size));
        let (index, (a, b)) = pairs.enumerate().find(|(_, (a, b))| a != b)?;
        let name = if uniform.count > 1 {
            format!("{}[{index}]", uniform.name)
        } else {
            uniform.name.clone()
        };
        Some(setting(
            Some("shader"),
            &format!("uniform {name}"),
            Some([a, b].map(|it| numbers(it, uniform.scalar))),
        ))
    };
    new.program
        .uniforms
        .iter()
        .filter(|it| it.is_in_fragment == is_in_fragment)
        .filter_map(changed)
        .collect()
}

fn numbers(words: &[u32], scalar: Scalar) -> String {
    let number = |&word: &u32| match scalar {
        Scalar::Float => f32::from_bits(word).to_string(),
        Scalar::Int => word.cast_signed().to_string(),
        Scalar::Uint => word.to_string(),
        Scalar::Bool => (word != 0).to_string(),
    };
    let text = Vec::from_iter(words.iter().map(number)).join(", ");
    if words.len() == 1 { text } else { format!("({text})") }
}
