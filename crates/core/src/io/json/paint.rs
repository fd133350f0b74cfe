//! Colours and flips, as JSON writes them.

use serde_json::json;

use super::Node;
use super::scalars::scalar;
use crate::color::Color;
use crate::flip::Flip;

scalar!(
    Color,
    String,
    "a colour such as \"#80c0ff\"",
    read_color,
    json!({ "type": "string", "pattern": "^#([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$" })
);
scalar!(
    Flip,
    String,
    "any of the letters \"xyd\"",
    read_flip,
    json!({ "type": "string", "pattern": "^[xydXYD]{0,3}$" })
);

fn read_color(node: Node<'_>) -> Option<Color> {
    let written = node.as_str()?;
    Color::parse(written).or_else(|| {
        let hashed = format!("#{written}");
        let hint = Color::parse(&hashed).map(|_| format!("; did you mean {hashed:?}?"));
        let hint = hint.unwrap_or_default();
        node.refuse(format!("a colour is #rgb, #rrggbb or #rrggbbaa, not {written:?}{hint}"))
    })
}

fn read_flip(node: Node<'_>) -> Option<Flip> {
    let written = node.as_str()?;
    let [x, y, transpose] =
        [['x', 'X'], ['y', 'Y'], ['d', 'D']].map(|letter| written.contains(letter));
    if written.len() == [x, y, transpose].map(usize::from).iter().sum::<usize>() {
        Some(Flip { x, y, transpose })
    } else {
        node.refuse(format!(
            "a flip has each of the letters x, y and d at most once, unlike {written:?}"
        ))
    }
}
