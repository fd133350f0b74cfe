//! Words for the fields of a scene that are behind a difference.

use laige_core::text::counted;
use laige_frame::fields::{FieldName, Keyed};

use crate::finding::FieldChange;

/// `parent actors/hero → actors/cat, tint key at tick 30: none → #ff0000ff`.
pub(super) fn changes(changes: &[FieldChange]) -> String {
    const MAX_SHOWN: usize = 4;
    let mut parts: Vec<String> = changes.iter().take(MAX_SHOWN).map(change).collect();
    if changes.len() > MAX_SHOWN {
        parts.push(format!("and {}", counted((changes.len() - MAX_SHOWN) as u64, "more field")));
    }
    parts.join(", ")
}

fn change(FieldChange { sprite, name, values }: &FieldChange) -> String {
    let default = if *name == FieldName::Space { "world" } else { "none" };
    let [old, new] = values.each_ref().map(|value| value.as_deref().unwrap_or(default));
    let name = match sprite {
        Some(id) => format!("{id}'s {}", field_name(*name)),
        None => field_name(*name),
    };
    if values[0] == values[1] {
        format!("{name} is {new}")
    } else {
        format!("{name} {old} → {new}")
    }
}

fn field_name(name: FieldName) -> String {
    match name {
        FieldName::Space => "space".into(),
        FieldName::Repeat => "repeat".into(),
        FieldName::Parent => "parent".into(),
        FieldName::ScatterPhase => "scatter phase".into(),
        FieldName::Color => "color".into(),
        FieldName::Size => "size".into(),
        FieldName::Image(frame) => format!("images[{frame}]"),
        FieldName::Bounds => "bounds".into(),
        FieldName::Key(keyed, tick) => {
            let property = match keyed {
                Keyed::Tint => "tint",
                Keyed::Scale => "scale",
                Keyed::Offset => "offset",
                Keyed::Height => "height",
                Keyed::Follow => "follow",
            };
            format!("{property} key at tick {tick}:")
        }
    }
}
