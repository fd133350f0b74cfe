//! One tick: the pass that draws its screen, and the list of its quads.

use std::sync::{Arc, OnceLock};

use laige_core::color::Color;
use laige_core::texture::{Texture, Textures};
use laige_engine::quad_list::{Instance, QuadList};

use crate::instances::Instances;
use crate::listing::{self, Listing};
use crate::names::Names;
use crate::quad::Quad;
use crate::style::Style;
use crate::surface::{Content, Draw, Pass, Surface};
use crate::view::{View, Viewport};

/// One tick of a source.
///
/// A scene's pass is one instanced draw over its background. A recording's has the tick's own draws,
/// and leads to the passes of the render targets and earlier ticks that they depend on.
#[derive(Debug)]
pub struct Frame {
    pub tick: u32,
    pub view: View,
    pub viewport: Viewport,
    /// The source's remarks on this tick. They change no pixel.
    pub notes: Vec<Arc<str>>,
    pass: Pass,
    hash: Option<u64>,
    names: Arc<Names>,
    /// Placed quads are listed when the list is first needed. Drawing does not need it.
    listing: OnceLock<Listing>,
}

/// All of an instanced frame but its quads.
pub struct Setting<'a> {
    pub tick: u32,
    pub view: View,
    pub viewport: Viewport,
    pub names: &'a Arc<Names>,
    pub textures: &'a Textures,
}

/// A frame with no pixels and no quads.
impl Default for Frame {
    fn default() -> Self {
        Self::of_screen(0, &Surface::of_color([0; 2], Color::BLACK), Arc::default())
    }
}

impl Frame {
    /// The frame that shows a surface's colours, opaque. Its draws are those of the top pass.
    pub fn of_screen(tick: u32, screen: &Arc<Surface>, names: Arc<Names>) -> Self {
        let pass = match screen.pass() {
            Some(top) => {
                let draws = top.draws.iter().filter_map(Draw::placed).collect();
                Pass { base: top.base.clone(), draws }
            }
            None => Pass { base: screen.clone(), draws: Vec::new() },
        };
        let background = match pass.clear_color() {
            Some(Color([r, g, b, _])) => Color([r, g, b, 255]),
            None => Color::BLACK,
        };
        let view = View::of_screen(screen.size, background);
        let (viewport, hash) = (Viewport::of_screen(&view), Some(screen.hash));
        let (notes, listing) = Default::default();
        Self { tick, view, viewport, notes, pass, hash, names, listing }
    }

    /// Becomes one instanced draw of the quads that `declare` adds, with room for so many styles
    /// and quads. It allocates only for a frame that is larger than any before it, or whose view has
    /// another size or background.
    pub fn fill<T>(
        &mut self,
        Setting { tick, view, viewport, names, textures }: Setting<'_>,
        styles: usize,
        quads: usize,
        declare: impl FnOnce(&mut QuadList<Style>) -> T,
    ) -> T {
        (self.tick, self.view, self.viewport, self.hash) = (tick, view, viewport, None);
        self.names = names.clone();
        self.notes.clear();
        self.listing.take();

        let (base, clear) = (&mut self.pass.base, Color(view.background.premultiplied().0));
        if base.size != view.size || !matches!(base.content, Content::Color(old) if old == clear) {
            *base = Surface::of_color(view.size, clear);
        }
        let textures = textures.clone();
        let mut draw = match self.pass.draws.drain(..).next() {
            Some(Draw::Instances(mut draw)) => {
                (draw.viewport, draw.textures) = (viewport, textures);
                draw
            }
            _ => Box::new(Instances { viewport, textures, list: QuadList::default() }),
        };
        draw.list.begin(styles, quads);
        let result = declare(&mut draw.list);
        self.pass.draws.push(Draw::Instances(draw));
        result
    }

    /// The pass that draws the screen.
    pub fn pass(&self) -> &Pass {
        &self.pass
    }

    /// A hash of all that decides its pixels, if its source has worked one out.
    pub fn hash(&self) -> Option<u64> {
        self.hash
    }

    /// The instanced draw of a scene or a map.
    #[inline]
    pub fn instances(&self) -> Option<&Instances> {
        match &self.pass.draws[..] {
            [Draw::Instances(draw)] => Some(draw),
            _ => None,
        }
    }

    /// What its quads' layers, sheets and atlases are called.
    pub fn names(&self) -> &Arc<Names> {
        if self.instances().is_some() { &self.names } else { &self.listing().names }
    }

    /// The textures that its styles' regions refer to.
    pub fn textures(&self) -> &[Arc<Texture>] {
        self.instances().map_or(&[], |draw| &draw.textures)
    }

    /// The styles of its quads.
    pub fn styles(&self) -> &[Style] {
        match self.instances() {
            Some(draw) => &draw.list.styles,
            None => &self.listing().styles,
        }
    }

    /// Every quad, in the order in which they reach the screen.
    pub fn quads(&self) -> impl ExactSizeIterator<Item = Quad<'_>> + DoubleEndedIterator + Clone {
        let count = match self.instances() {
            Some(draw) => draw.list.order().len(),
            None => self.listing().draws.len(),
        };
        (0..count as u32).map(|place| self.quad_at(place))
    }

    /// The quad at this place in that order.
    #[inline(always)]
    pub fn quad_at(&self, place: u32) -> Quad<'_> {
        let place = place as usize;
        if let Some(draw) = self.instances() {
            return self.quad_of(draw, &draw.list.instances[draw.list.order()[place] as usize]);
        }
        let Listing { draws, styles, names } = self.listing();
        let (style, listed) = (&styles[place], Some(&draws[place]));
        Quad { names, viewport: &self.viewport, instance: &listing::AT_ORIGIN, style, listed }
    }

    #[inline(always)]
    pub(crate) fn quad_of<'a>(&'a self, draw: &'a Instances, instance: &'a Instance) -> Quad<'a> {
        let style = &draw.list.styles[instance.style as usize];
        Quad { names: &self.names, viewport: &draw.viewport, instance, style, listed: None }
    }

    fn listing(&self) -> &Listing {
        self.listing.get_or_init(|| Listing::of(&self.pass, &self.names.path))
    }
}
