//! The textures, the screen, the target and the clip, as a recording's lines change them.
//!
//! Nothing is drawn here. Draws gather in an open pass for their target, which becomes a new
//! [`Surface`] when the target is read or the tick ends. Only a chain of passes that has grown too
//! long is drawn, so that memory follows the live textures and not the length of the run.

mod mesh;

use std::sync::Arc;

use foldhash::HashMap;
use glam::I64Vec2;
use laige_core::color::Color;
use laige_core::error::{Problem, Result as CoreResult};
use laige_core::flip::Flip;
use laige_core::geometry::{PIXEL, PixelRect};
use laige_core::limits;
use laige_core::text::thousands;
use laige_core::texture::{TexelRect, Texture};

use laige_frame::sprites::region_name;
use laige_frame::surface::{Content, Draw, DrawKind, Pass, PlacedQuad, Surface};
use laige_render::Renderer;

use super::line::{Key, Line, QuadLine, Texels, Unsupported};
use super::unsupported::{Guard, Mark};

/// Why a line cannot be applied: the field to point at, and the reason.
pub struct Refusal(pub &'static str, pub String);

/// Two are the same if they are one allocation.
type Version = Arc<()>;

/// The most regions of a texture that keep their names.
const MAX_REGIONS: usize = 1 << 14;

/// The most chains that are held for a tick after they were flattened.
const MAX_FLATTENED: usize = 8;

/// A texture, or the screen.
struct Canvas {
    name: Arc<str>,
    surface: Arc<Surface>,
    /// The draws on it that are not yet part of the surface.
    open: Vec<Draw>,
    /// A new token is made whenever its pixels may have changed.
    version: Version,
    /// The versions of the depth and stencil buffers that the open draws have left.
    held: [Option<Version>; 2],
    regions: Arc<Vec<(TexelRect, Arc<str>)>>,
    /// The first unsupported thing that has reached it since it was last cleared.
    mark: Option<Mark>,
}

impl Canvas {
    fn new(name: Arc<str>, surface: Arc<Surface>) -> Self {
        let (open, version, held, regions) = Default::default();
        Self { name, surface, open, version, held, regions, mark: None }
    }

    fn close(&mut self) {
        if !self.open.is_empty() {
            let (base, draws) = (self.surface.clone(), std::mem::take(&mut self.open));
            (self.surface, self.held) = (Surface::of_pass(Pass { base, draws }), [None, None]);
        }
    }

    fn set(&mut self, surface: Arc<Surface>) {
        self.surface = surface;
        self.open.clear();
        (self.version, self.held, self.mark) = Default::default();
    }

    /// Draws its chain of passes if that is past `factor` times the usual length. With no renderer,
    /// or in a golden whose art is gone, only the hash is kept. A shader that cannot end is refused.
    fn shorten(&mut self, factor: u32, flattener: &mut Flattener) -> Result<(), Refusal> {
        let surface = &self.surface;
        // Each pass of a chain may hold a texture of this size.
        let longest = || ((256 << 20) / surface.bytes()).clamp(8, 32) as u32;
        if surface.depth > 0 && surface.depth >= factor * longest() {
            let is_drawn = !flattener.only_uploads || is_uploaded(surface);
            let texels = match flattener
                .renderer
                .as_mut()
                .filter(|_| is_drawn)
                .map(|renderer| renderer.flatten(surface))
            {
                Some(Err(why)) if !lacks_texels(surface) => {
                    return Err(Refusal("mesh", why.to_string()));
                }
                drawn => drawn.and_then(Result::ok),
            };
            if texels.is_some() && flattener.chains.len() < MAX_FLATTENED {
                flattener.chains.push(surface.clone());
            }
            self.surface = Surface::with_hash(surface.size, surface.hash, texels);
        }
        Ok(())
    }
}

/// What draws the chains that have grown too long.
#[derive(Default)]
struct Flattener {
    renderer: Option<Renderer>,
    /// Whether it draws only chains of updates, which are just copied.
    only_uploads: bool,
    /// Those of this tick, and those of the tick that ended last. They tell `coverage` where the
    /// texels came from.
    chains: Vec<Arc<Surface>>,
    ended: Vec<Arc<Surface>>,
}

pub struct State {
    textures: HashMap<Key, Canvas>,
    screen: Canvas,
    /// The textures that have had an open pass in this tick.
    drawn_on: Vec<Key>,
    target: Option<Key>,
    clip: Option<[I64Vec2; 2]>,
    layer: Option<Arc<str>>,
    fill_name: Arc<str>,
    /// The totals that are checked against the limits.
    quads: u64,
    area: u64,
    texture_bytes: u64,
    flattener: Flattener,
    tick: u32,
    /// How many of this tick's quads can touch a pixel.
    visible_quads: u64,
    pub(crate) guard: Guard,
}

impl State {
    /// Without `keeps_pixels`, surfaces have their hashes but may have no texels.
    pub fn new(size: [u32; 2], keeps_pixels: bool) -> Self {
        Self {
            textures: HashMap::default(),
            screen: Canvas::new("screen".into(), Surface::of_color(size, Color::BLACK)),
            drawn_on: Vec::new(),
            target: None,
            clip: None,
            layer: None,
            fill_name: "fill".into(),
            quads: 0,
            area: 0,
            texture_bytes: 0,
            flattener: Flattener {
                renderer: keeps_pixels.then(Renderer::cpu),
                ..Flattener::default()
            },
            tick: 0,
            visible_quads: 0,
            guard: Guard::default(),
        }
    }

    /// A state that runs no shader and blends nothing, and keeps the texels of each texture that is only
    /// uploaded to, such as a font's atlas.
    pub(crate) fn keeping_uploads(size: [u32; 2]) -> Self {
        let mut state = Self::new(size, true);
        state.flattener.only_uploads = true;
        state
    }

    /// Applies any line but `present`, and tells whether it is a draw that can touch no pixel.
    pub fn apply(&mut self, line: &Line) -> Result<bool, Refusal> {
        match line {
            Line::Quad(quad) => return self.draw(quad),
            Line::Mesh(mesh) => return self.draw_mesh(mesh),
            Line::Region { key, rect, name } => {
                let texture = self.textures.get_mut(key).ok_or_else(|| unknown("region"))?;
                check_inside("rect", *rect, texture)?;
                let regions = Arc::make_mut(&mut texture.regions);
                regions.drain(..(regions.len() + 1).saturating_sub(MAX_REGIONS));
                regions.push((*rect, name.clone()));
            }
            Line::Fact { name, value } => self.guard.add_fact(name, value, self.tick),
            Line::Texture { key, name, texels } => self.make(key, name.clone(), texels)?,
            Line::Update { key, rect, texels } => self.update(key, *rect, texels)?,
            Line::Free(key) => {
                self.refuse_target(key, "free", "freed")?;
                let freed = self.textures.remove(key).ok_or_else(|| unknown("free"))?;
                self.texture_bytes -= freed.surface.bytes();
            }
            Line::Target(key) => {
                if key.as_ref().is_some_and(|key| !self.textures.contains_key(key)) {
                    return Err(unknown("target"));
                }
                (self.target, self.clip) = (key.clone(), None);
            }
            Line::Clip(clip) => self.clip = *clip,
            Line::Clear(color) => {
                let target = self.target();
                target.set(Surface::of_color(target.surface.size, *color));
            }
            Line::Layer(name) => self.layer = name.clone(),
            Line::Screen(size) => self.screen.set(Surface::of_color(*size, Color::BLACK)),
            Line::Unsupported(line) => self.unsupported(line)?,
            Line::Note(_) | Line::Present => {}
        }
        Ok(false)
    }

    /// Ends a tick, and gives its screen, whose top pass holds just this tick's draws.
    pub fn present(&mut self) -> Arc<Surface> {
        for key in self.drawn_on.drain(..) {
            if let Some(texture) = self.textures.get_mut(&key) {
                texture.close();
            }
        }
        self.flattener.ended = std::mem::take(&mut self.flattener.chains);
        if let Some(mark) = &self.screen.mark {
            self.guard.follow(mark, self.tick, &[]);
        }
        (self.quads, self.visible_quads, self.area, self.tick) = (0, 0, 0, self.tick + 1);
        if self.screen.open.is_empty() {
            return Surface::drawn(self.screen.surface.clone(), Vec::new());
        }
        self.screen.close();
        self.screen.surface.clone()
    }

    /// A texture's pixels as they stand. Only what they depend on is drawn, and no hash changes.
    pub fn pixels(&mut self, key: &Key) -> CoreResult<Arc<Texture>> {
        let texture = self.textures.get_mut(key).ok_or_else(|| Problem::new(unknown("").1))?;
        let renderer = self.flattener.renderer.get_or_insert_with(Renderer::cpu);
        if texture.held.iter().any(Option::is_some) {
            // Ending this pass would make the next mesh load its buffers, and so change a hash.
            let draws = texture.open.iter().filter_map(Draw::placed).collect();
            return renderer
                .flatten(&Surface::of_pass(Pass { base: texture.surface.clone(), draws }));
        }
        texture.close();
        let texels = renderer.flatten(&texture.surface)?;
        texture.surface =
            Surface::with_hash(texels.size(), texture.surface.hash, Some(texels.clone()));
        Ok(texels)
    }

    pub(crate) fn flattened(&self) -> &[Arc<Surface>] {
        &self.flattener.ended
    }

    /// The surfaces of the live textures.
    pub(crate) fn textures(&self) -> impl Iterator<Item = &Arc<Surface>> {
        self.textures.values().map(|texture| &texture.surface)
    }

    fn target(&mut self) -> &mut Canvas {
        // The target cannot be freed, so it is always there.
        let texture = self.target.as_ref().and_then(|key| self.textures.get_mut(key));
        texture.unwrap_or(&mut self.screen)
    }

    fn refuse_target(&self, key: &Key, field: &'static str, done: &str) -> Result<(), Refusal> {
        if self.target.as_ref() == Some(key) {
            let name = &self.textures[key].name;
            return Err(Refusal(field, format!("{name:?} is the target, so it cannot be {done}")));
        }
        Ok(())
    }

    fn make(&mut self, key: &Key, name: Option<Arc<str>>, texels: &Texels) -> Result<(), Refusal> {
        self.refuse_target(key, "texture", "replaced")?;
        let surface = surface_of(texels);
        let [width, height] = surface.size;
        let name = name.unwrap_or_else(|| format!("unnamed {width}×{height}").into());
        self.texture_bytes += surface.bytes();
        if let Some(old) = self.textures.insert(key.clone(), Canvas::new(name, surface)) {
            self.texture_bytes -= old.surface.bytes();
        }
        if self.texture_bytes > limits::IMAGE_BYTES {
            let limit = limits::IMAGE_BYTES >> 30;
            return Err(Refusal(
                "texture",
                format!("the live textures are past the limit of {limit} GiB"),
            ));
        }
        if self.textures.len() > limits::LIVE_TEXTURES {
            let limit = thousands(limits::LIVE_TEXTURES as u64);
            return Err(Refusal(
                "texture",
                format!("the live textures are past the limit of {limit}"),
            ));
        }
        Ok(())
    }

    fn update(&mut self, key: &Key, rect: TexelRect, texels: &Texels) -> Result<(), Refusal> {
        let texture = self.textures.get_mut(key).ok_or_else(|| unknown("update"))?;
        check_inside("rect", rect, texture)?;
        if rect.size() == texture.surface.size {
            texture.set(surface_of(texels));
            return Ok(());
        }
        let name = texture.name.clone();
        let draw = PlacedQuad::copy(DrawKind::Update, name, surface_of(texels), [rect.x, rect.y]);
        self.add("update", Some(key), rect.size().map(u64::from).iter().product(), Draw::Quad(draw))
    }

    fn draw(&mut self, quad: &QuadLine) -> Result<bool, Refusal> {
        let mut mark = None;
        let (field, kind, name, source) = match &quad.texture {
            None => ("fill", DrawKind::Fill, self.fill_name.clone(), PlacedQuad::white()),
            Some(key) => {
                self.refuse_target(key, "draw", "drawn into itself")?;
                let texture = self.textures.get_mut(key).ok_or_else(|| unknown("draw"))?;
                check_inside("src", quad.src.unwrap_or_default(), texture)?;
                texture.close();
                // Flatten a long chain. This one grows only when targets are drawn into each other
                // in turn.
                texture.shorten(2, &mut self.flattener)?;
                mark = texture.mark.clone();
                let src = quad.src.unwrap_or(TexelRect::of_size(texture.surface.size));
                let name = region_name(&texture.regions, src).unwrap_or(&texture.name);
                ("draw", DrawKind::Texture, name.clone(), texture.surface.clone())
            }
        };
        let whole = PixelRect::of_size(self.target().surface.size);
        if quad.corners.clipped(whole.size.as_i64vec2() * PIXEL).is_some()
            && let Some(limit) = quad.corners.passed_limit()
        {
            let message = format!("an edge is past the limit of {} pixels", thousands(limit));
            return Err(Refusal(field, message));
        }
        // A fill's text has no `src`, `flip` or `premultiplied`, and its line must hash as its text does.
        let (clip, is_textured) = (self.clip_rect(), quad.texture.is_some());
        let draw = PlacedQuad {
            kind,
            src: quad.src.filter(|_| is_textured).unwrap_or(TexelRect::of_size(source.size)),
            source,
            corners: quad.corners,
            clip,
            flip: if is_textured { quad.flip } else { Flip::default() },
            tint: quad.tint,
            blend: quad.blend,
            is_premultiplied: quad.is_premultiplied && is_textured,
            name,
            id: quad.id.clone(),
            layer: self.layer.clone(),
        };
        let pixels = draw.pixels();
        if let (Some(mark), Some(pixels)) = (mark, pixels) {
            // The source's other draws are judged by their pixels, so they are left out of this hash.
            let placement = PlacedQuad { source: PlacedQuad::white(), ..draw.clone() };
            self.follow(mark, placement.hash_after(0, pixels));
        }
        self.visible_quads += u64::from(pixels.is_some());
        let target = self.target.clone();
        self.add(field, target.as_ref(), pixels.map_or(0, PixelRect::area), Draw::Quad(draw))?;
        Ok(pixels.is_none())
    }

    /// The target's pixels that a draw may touch.
    fn clip_rect(&mut self) -> PixelRect {
        let whole = PixelRect::of_size(self.target().surface.size);
        let Some([min, size]) = self.clip else { return whole };
        whole.within(min, min + size).unwrap_or(PixelRect::of_size([0; 2]))
    }

    fn unsupported(&mut self, line: &Unsupported) -> Result<(), Refusal> {
        let (mut source, mut source_mark) = (0, None);
        if let Some(key) = &line.source {
            let texture = self.textures.get_mut(key).ok_or_else(|| unknown("source"))?;
            texture.close();
            texture.shorten(2, &mut self.flattener)?;
            (source, source_mark) = (texture.surface.hash, texture.mark.clone());
        }
        let PixelRect { corner, size } = self.clip_rect();
        let context = [source, corner.x.into(), corner.y.into(), size.x.into(), size.y.into()];
        let mark = self.guard.add(line, self.tick, &context);
        for mark in [Some(mark), source_mark].into_iter().flatten() {
            self.follow(mark, 0);
        }
        Ok(())
    }

    /// Carries a mark on to the target, at this place in the order of the tick's quads.
    fn follow(&mut self, mark: Mark, placement: u64) {
        let step = [placement, self.visible_quads, self.target.is_some().into()];
        self.guard.follow(&mark, self.tick, &step);
        self.target().mark.get_or_insert(mark);
    }

    /// Adds a draw to the open pass of a live texture, or of the screen. `area` is its pixels.
    fn add(
        &mut self,
        field: &'static str,
        key: Option<&Key>,
        area: u64,
        draw: Draw,
    ) -> Result<(), Refusal> {
        self.quads += 1;
        self.area += area;
        for (count, limit, what) in
            [(self.quads, limits::QUADS, "quads"), (self.area, limits::FRAME_PIXELS, "pixels")]
        {
            if count > limit {
                let message =
                    format!("this tick draws more than the limit of {} {what}", thousands(limit));
                return Err(Refusal(field, message));
            }
        }
        let canvas = key.and_then(|key| self.textures.get_mut(key)).unwrap_or(&mut self.screen);
        if canvas.open.is_empty() {
            canvas.shorten(1, &mut self.flattener)?;
            self.drawn_on.extend(key.cloned());
        }
        if canvas.open.try_reserve(1).is_err() {
            let (count, limit) = (thousands(self.quads), thousands(limits::QUADS));
            return Err(Refusal(
                field,
                format!(
                    "there is not enough memory for this tick's {count} quads, whose limit is {limit}"
                ),
            ));
        }
        canvas.open.push(draw);
        if Arc::strong_count(&canvas.version) > 1 {
            canvas.version = Version::default();
        }
        Ok(())
    }
}

/// Whether a surface depends on texels of which only the hash is known.
fn lacks_texels(surface: &Surface) -> bool {
    surface.graph().any(|surface| matches!(surface.content, Content::Absent))
}

/// Whether a surface is made of updates alone, with all their texels at hand.
fn is_uploaded(surface: &Surface) -> bool {
    let is_update = |draw: &Draw| draw.as_quad().is_some_and(|quad| quad.kind == DrawKind::Update);
    surface.graph().all(|surface| match &surface.content {
        Content::Drawn(pass) => pass.draws.iter().all(is_update),
        content => !matches!(content, Content::Absent),
    })
}

fn surface_of(texels: &Texels) -> Arc<Surface> {
    match texels {
        Texels::Blank(size) => Surface::of_color(*size, Color([0; 4])),
        Texels::Given(surface) => surface.clone(),
        Texels::Image(_) => unreachable!("the player reads images"),
    }
}

fn unknown(field: &'static str) -> Refusal {
    Refusal(field, "no texture has this key: it was never made, or has been freed".into())
}

fn check_inside(field: &'static str, rect: TexelRect, texture: &Canvas) -> Result<(), Refusal> {
    let (name, [width, height]) = (&texture.name, texture.surface.size);
    if rect.fits([width, height]) {
        return Ok(());
    }
    Err(Refusal(field, format!("the rectangle is outside {name:?}, which is {width}×{height}")))
}
