//! The XML atlases of Starling and Sparrow, and Adobe Animate's flavour of them.

use crate::atlases::{animation_scene, film, frame_scene, shown};
use crate::folder::Folder;

/// The frame `.... .rgb .ycm ....`, turned clockwise and trimmed.
pub(crate) const TURNED: &str = r#"<TextureAtlas imagePath="page.png" width="3" height="3">
  <SubTexture name="hero" x="1" y="0" width="2" height="3" rotated="true"
    frameX="-1" frameY="-1" frameWidth="4" frameHeight="4" pivotX="2.5" pivotY="4"/>
</TextureAtlas>"#;

fn hero(atlas: &str) -> (String, String) {
    let folder = Folder::new();
    folder.draw("page.png", "kyr kcg kmb").write("a.xml", atlas);
    shown(&folder, &frame_scene("a.xml", r#""hero""#, [4, 4]))
}

fn with(attributes: &str) -> String {
    format!(
        r#"<TextureAtlas imagePath="page.png"><SubTexture name="hero" {attributes}/></TextureAtlas>"#
    )
}

#[test]
fn a_rotated_frame_has_its_size_in_the_page_and_its_trim_upright() {
    assert_eq!(hero(TURNED), (".... .rgb .ycm ....".into(), "".into()));
    assert_eq!(
        hero(&with(r#"x="1" width="2" height="3" rotated="true""#)).0,
        "rgb. ycm. .... ...."
    );
}

#[test]
fn flixels_flips_mirror_the_whole_frame() {
    assert_eq!(hero(&TURNED.replace("pivotX", r#"flipX="true" pivotX"#)).0, ".... bgr. mcy. ....");
    assert_eq!(hero(&TURNED.replace("pivotX", r#"flipY="true" pivotX"#)).0, ".... .ycm .rgb ....");
}

#[test]
fn a_frame_may_be_empty_and_grows_to_hold_texels_that_stick_out() {
    let empty = r#"x="0" y="0" width="0" height="0""#;
    for frame in ["", r#"frameX="-9" frameY="0" frameWidth="4" frameHeight="4""#] {
        let expected = (".... .... .... ....".into(), "".into());
        assert_eq!(hero(&with(&format!("{empty} {frame}"))), expected);
    }
    let (picture, warning) = hero(&TURNED.replace(r#"frameWidth="4""#, r#"frameWidth="2""#));
    assert_eq!(picture, ".... .rgb .ycm ....");
    assert!(warning.starts_with(r#"frame "hero": its texels lie outside"#), "{warning}");
}

#[test]
fn numbered_names_make_animations_in_adobe_animates_own_encoding() {
    let names =
        ["hit0001", "hit0000", "hit20000", "hit20001", "run_10.png", "run_9.png", "&0000", "<0000"];
    let entry = |(x, name)| format!(r#"<SubTexture name="{name}" x="{x}" width="1" height="1"/>"#);
    let entries: String = names.into_iter().enumerate().map(entry).collect();
    let text = format!(
        "\u{feff}<?xml version=\"1.0\" encoding=\"UTF-16\"?>\r\n\
         <TextureAtlas imagePath=\"Untitled.png\"><!-- A comment. -->{entries}</TextureAtlas>"
    );
    let folder = Folder::new();
    folder.write("a.xml", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.draw("a.png", "rgbycmwk");
    let plays = |name| film(&folder.load("a.json", animation_scene("a.xml", name)), 3);
    assert_eq!(["hit", "hit2", "run", "&", "<"].map(plays), ["grg", "byb", "mcm", "www", "kkk"]);
}

#[test]
fn mistakes_are_refused_with_their_places() {
    let folder = Folder::new();
    folder.draw("page.png", "rg");
    let atlases = [
        "<font/>".into(),
        r#"<TextureAtlas imagePath="page.png"/>"#.into(),
        with(r#"width="1""#),
        with(r#"x="0.5" width="1" height="1""#),
        with(r#"x="2" width="1" height="1""#),
        with(r#"width="1" height="1" frameWidth="20000" frameHeight="1""#),
        with(r#"width="1" height="1""#).replace("page.png", "gone.png"),
    ];
    let refusal = |atlas: String| {
        folder.write("a.xml", atlas).refusal("a.json", frame_scene("a.xml", "0", [1, 1]))
    };
    insta::assert_snapshot!(atlases.map(refusal).join("\n"));
}
