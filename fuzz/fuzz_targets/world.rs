//! Tiled worlds, beside two maps that their lists and patterns can name.

#![no_main]

use laige_scene_fuzz::{draw, write};

fn write_map(name: &str, orientation: &str) {
    let map = format!(
        r#"<map orientation="{orientation}" width="2" height="1" tilewidth="4" tileheight="2">
  <tileset firstgid="1" tilewidth="4" tileheight="2"><image source="art/glow.png"/></tileset>
  <layer name="g" width="2" height="1"><data encoding="csv">1,2</data></layer>
</map>"#
    );
    write(name, map.as_bytes());
}

libfuzzer_sys::fuzz_target!(
    init: {
        write_map("m_0_0.tmx", "orthogonal");
        write_map("m_-1_2.tmx", "isometric");
    },
    |bytes: &[u8]| draw(&write("all.world", bytes))
);
