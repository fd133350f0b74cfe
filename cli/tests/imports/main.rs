//! The commands on editors' files, as one program so that it links once.

mod commands;
mod limits;
#[path = "../support/mod.rs"]
mod support;

use support::{Project, picture};

/// A project with `scenes/tiles.png`: four tiles of 16 pixels, each of one colour.
fn project() -> Project {
    let (project, mut png) = (Project::new(), Vec::new());
    picture([64, 16], |x, _| [(x / 16 * 80) as u8, 90, 0, 255]).write_png(&mut png).unwrap();
    project.write("scenes/tiles.png", png);
    project
}

/// A map of `tiles.png` with one layer for each name, all with this `data` element.
fn map([width, height]: [u32; 2], layers: &[&str], data: &str) -> String {
    let size = format!(r#"width="{width}" height="{height}""#);
    let layer = |name| format!("<layer name=\"{name}\" {size}>{data}</layer>\n");
    format!(
        r#"<map {size} tilewidth="16" tileheight="16">
<tileset firstgid="1" name="rock" tilewidth="16" tileheight="16"><image source="tiles.png"/></tileset>
{}</map>"#,
        layers.iter().map(layer).collect::<String>()
    )
}
