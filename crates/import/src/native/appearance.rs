//! Resolving the fields that tiles, sprites and images share: art, flip and tint.

use laige_core::color::Color;
use laige_core::flip::Flip;
use laige_core::io::json::Node;
use laige_core::io::json::decode::Either;
use laige_core::io::json::record::Field;
use laige_model::appearance::{Appearance, Art};

use super::model::FrameId;
use super::resolver::Resolver;
use super::values::{FrameNumber, Phase};

pub(super) struct AppearanceFields<'r, 'a> {
    pub(super) node: Node<'a>,
    pub(super) sheet: &'r Field<'a, &'a str>,
    pub(super) frame: &'r Field<'a, FrameId<'a>>,
    pub(super) animation: &'r Field<'a, &'a str>,
    pub(super) phase: &'r Field<'a, Phase>,
    pub(super) flip: &'r Field<'a, Flip>,
    pub(super) tint: &'r Field<'a, Color>,
}

/// The [`AppearanceFields`] of a record that has them.
macro_rules! appearance_fields {
    ($record:expr) => {
        $crate::native::appearance::AppearanceFields {
            node: $record.node,
            sheet: &$record.sheet,
            frame: &$record.frame,
            animation: &$record.animation,
            phase: &$record.phase,
            flip: &$record.flip,
            tint: &$record.tint,
        }
    };
}

pub(super) use appearance_fields;

/// What a `sheet` field says.
#[derive(Clone, Copy)]
pub(super) enum SheetChoice {
    Absent,
    /// It names no sheet, and that has been reported.
    Wrong,
    Sheet(u32),
}

impl Resolver<'_> {
    pub(super) fn sheet_choice(
        &self,
        field: &Field<'_, &str>,
        otherwise: SheetChoice,
    ) -> SheetChoice {
        match field.placed().and_then(|name| self.sheets.find(name)) {
            Some(sheet) => SheetChoice::Sheet(sheet),
            None if field.is_set() => SheetChoice::Wrong,
            None => otherwise,
        }
    }

    /// A frame that is named at `node`.
    pub(super) fn still(
        &self,
        node: Node<'_>,
        sheet: SheetChoice,
        frame: FrameId<'_>,
    ) -> Option<Art> {
        match sheet {
            SheetChoice::Sheet(sheet) => {
                Some(Art::Still { sheet, frame: self.frame(node, sheet, frame)? })
            }
            SheetChoice::Absent => {
                let frame = match frame {
                    Either::Left(number) => number.0.to_string(),
                    Either::Right(name) => format!("{name:?}"),
                };
                node.refuse(format!("frame {frame} is on no sheet; add \"sheet\""))
            }
            SheetChoice::Wrong => None,
        }
    }

    /// The frame or the animation that the fields name. `sheet` is their own, or their layer's.
    pub(super) fn art(&self, fields: &AppearanceFields<'_, '_>, sheet: SheetChoice) -> Option<Art> {
        fields.frame.excludes(fields.animation);
        if fields.animation.is_set() {
            let animation = self.find_animation(fields.animation.placed()?)?;
            return Some(Art::Animated {
                animation,
                phase: fields.phase.get().map_or(0, |phase| phase.0),
            });
        }
        match (fields.frame.node, sheet) {
            (Some(node), _) => self.still(node, sheet, fields.frame.get()?),
            (None, SheetChoice::Absent) => {
                fields.node.refuse("it needs a \"sheet\" or an \"animation\"")
            }
            (None, _) => self.still(fields.node, sheet, Either::Left(FrameNumber(0))),
        }
    }

    pub(super) fn appearance(
        &self,
        fields: &AppearanceFields<'_, '_>,
        inherited: SheetChoice,
    ) -> Option<Appearance> {
        Some(fields.showing(self.art(fields, self.sheet_choice(fields.sheet, inherited))?))
    }
}

impl AppearanceFields<'_, '_> {
    pub(super) fn showing(&self, art: Art) -> Appearance {
        Appearance {
            art,
            flip: self.flip.get().unwrap_or_default(),
            tint: self.tint.get().unwrap_or(Color::WHITE),
        }
    }
}
