//! Which frames a tag plays in Aseprite's JSON, where its numbers are the editor's.

use crate::atlases::{animation_scene, film, frames, warnings};
use crate::folder::Folder;

/// An export whose entries are the colours `rgbycmwk` in turn.
struct Export(Folder);

impl Export {
    /// `names` are parted by commas, and `$` stands for `.aseprite`.
    fn new(names: &str, tags: &[(&str, u32, u32)]) -> Self {
        let names = names.replace('$', ".aseprite");
        let tag = |(name, from, to): &(_, _, _)| {
            format!(r#"{{ "name": "{name}", "from": {from}, "to": {to} }}"#)
        };
        let text = format!(
            r#"{{ {}, "meta": {{ "app": "Aseprite", "image": "0.png", "frameTags": [{}] }} }}"#,
            frames(&names.split(',').collect::<Vec<_>>()),
            tags.iter().map(tag).collect::<Vec<_>>().join(",")
        );
        let folder = Folder::new();
        folder.draw("0.png", "rgbycmwk").write("0.json", text);
        Self(folder)
    }

    fn plays(&self, tag: &str) -> String {
        film(&self.0.load("a.json", animation_scene("0.json", tag)), 4)
    }

    fn warnings(&self, tag: &str) -> String {
        warnings(&self.0, &self.0.load("a.json", animation_scene("0.json", tag)))
    }

    fn refusal(&self, tag: &str) -> String {
        self.0.refusal("a.json", animation_scene("0.json", tag))
    }
}

#[test]
fn empty_frames_that_were_left_out_do_not_shift_a_tag() {
    let tags = [("blink", 0, 2), ("gone", 1, 1), ("fly", 3, 4), ("fade", 5, 6)];
    for names in ["m 0$,m 2$,m 3$,m 4$,m 5$", "m_0,m_2,m_3,m_4,m_5", "a:0,a:2,b:3,b:4,c:5"] {
        let export = Export::new(names, &tags);
        assert_eq!(["blink", "fly", "fade"].map(|it| export.plays(it)), ["rgrg", "byby", "cccc"]);
        assert!(export.warnings("fly").contains(r#"leaves out frames of tags "blink", "fade""#));
        assert!(export.refusal("gone").contains("none of those was exported"));
    }
    let first_is_empty = Export::new("m 1$,m 2$,m 3$", &[("a", 0, 1), ("b", 2, 3)]);
    assert_eq!(["a", "b"].map(|tag| first_is_empty.plays(tag)), ["rrrr", "gbgb"]);
}

#[test]
fn a_whole_sprite_counts_in_the_list_whatever_its_names() {
    let formats = [
        "m 0$,m 1$,m 2$,m 3$",
        "m 1$,m 2$,m 3$,m 4$",
        "m001.png,m002.png,m003.png,m004.png",
        "all_0,b_0,b_1,all_3",
        "m_all_0,m_b_0,m_b_1,m_all_3",
        "all,b,b,all",
        "m (body) 0$,m (body) 1$,m (body) 2$,m (body) 3$,m (hat) 0$,m (hat) 1$",
    ];
    for names in formats {
        let export = Export::new(names, &[("all", 0, 3), ("b", 1, 2)]);
        assert_eq!(["all", "b"].map(|tag| export.plays(tag)), ["rgby", "gbgb"], "{names}");
        assert_eq!(export.warnings("b"), "", "{names}");
    }
}

#[test]
fn each_of_several_sprites_has_its_own_tags() {
    let tags = [("idle", 0, 0), ("walk", 1, 2), ("fly", 0, 1), ("shine", 0, 0)];
    let formats = [
        "hero 0$,hero 1$,hero 2$,bat 0$,bat 1$,gem$",
        "hero_0,hero_1,hero_2,bat_0,bat_1,gem_0",
        "idle_0,walk_0,walk_1,fly_0,fly_1,shine_0",
        "hero #idle$,hero #walk 0$,hero #walk 1$,bat #fly 0$,bat #fly 1$,gem #shine$",
    ];
    for names in formats {
        let export = Export::new(names, &tags);
        assert_eq!(
            tags.map(|tag| export.plays(tag.0)),
            ["rrrr", "gbgb", "ycyc", "mmmm"],
            "{names}"
        );
        assert_eq!(export.warnings("fly"), "", "{names}");
    }
    let same_name = Export::new("a 0$,a 1$,b 0$,b 1$", &[("go", 0, 1), ("go", 0, 1)]);
    assert_eq!(["go", "go#2"].map(|tag| same_name.plays(tag)), ["rgrg", "byby"]);
}

#[test]
fn a_tag_that_fits_two_sprites_plays_the_first_with_a_warning() {
    let export = Export::new("a 0$,a 1$,b 0$,b 1$", &[("go", 0, 1)]);
    assert_eq!(export.plays("go"), "rgrg");
    assert!(export.warnings("go").contains(r#"does not say which has tag "go""#));
}

#[test]
fn tags_that_were_exported_apart_play_the_frames_that_are_named_for_them() {
    let tags = [("idle", 0, 1), ("hit2", 3, 3), ("walk", 4, 5)];
    for names in ["m #hit2$,m #walk 0$,m #walk 1$", "hit2_0,walk_0,walk_1"] {
        let export = Export::new(names, &tags);
        assert_eq!(["hit2", "walk"].map(|tag| export.plays(tag)), ["rrrr", "gbgb"], "{names}");
        assert!(export.refusal("idle").contains("none of those was exported"), "{names}");
    }
}

#[test]
fn a_tag_past_the_end_is_a_warning_until_it_is_played() {
    for names in ["m 0$,m 1$", "a,b"] {
        let export = Export::new(names, &[("rest", 0, 0), ("old", 1, 3)]);
        let fault = r#"tag "old" runs from frame 1 to 3, of 2 frames"#;
        assert_eq!(export.plays("rest"), "rrrr");
        assert_eq!(export.warnings("rest"), format!("{fault}; it cannot be played"));
        assert!(export.refusal("old").ends_with(fault));
    }
}
