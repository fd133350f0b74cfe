//! Following the calls of a page, and finding what each belongs to.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{DAffine2, DVec2};
use laige_gl::{Call, Drawn, Name, Names, Refusal};

use crate::Result;
use crate::assets::{Assets, Style, size_at};
use crate::canvas::{Canvas, Tools};
use crate::guards::Guards;
use crate::host::Host;
use crate::painter::Painter;
use crate::screen::{Layer, Screen};
use crate::source::{Snapshot, Source};
use crate::stream::Reader;
use crate::webgl::WebGl;

enum Context {
    /// A canvas with no context is a clear 2D one.
    Flat(Box<Canvas>),
    WebGl(WebGl),
}

/// All that is known of a page's drawing.
pub struct Page {
    reader: Reader,
    painter: Painter,
    assets: Assets,
    guards: Guards,
    screen: Screen,
    contexts: BTreeMap<u32, Context>,
    selected: u32,
    layers: Vec<Layer>,
    has_drawn: bool,
}

impl Page {
    /// `names` are for pixels that come from no file of the host's. `window` is the window's size.
    /// Unless it `keeps_history`, it works as [a machine without one](laige_gl::Machine::without_history).
    pub fn new(
        host: Box<dyn Host>,
        names: Box<dyn Names>,
        window: [u32; 2],
        keeps_history: bool,
    ) -> Self {
        let (reader, guards, contexts, selected, layers, has_drawn) = Default::default();
        let (painter, assets, screen) =
            (Painter::new(names, keeps_history), Assets::new(host), Screen::new(window));
        Self { reader, painter, assets, guards, screen, contexts, selected, layers, has_drawn }
    }

    /// Follows a stream of calls. It gives the answer to the last, if that asks for one.
    pub fn run(&mut self, stream: &[u8]) -> Result<Option<Vec<u8>>> {
        let (mut reader, mut answer) = (std::mem::take(&mut self.reader), None);
        let result = reader.read(stream, |call| {
            let is_own = call.name.starts_with("page.");
            answer = if is_own { self.page_call(call)? } else { self.context_call(call)? };
            Ok(())
        });
        self.reader = reader;
        result.map(|()| answer)
    }

    pub fn end_tick(&mut self) -> Result<Drawn> {
        let mut shown = Vec::new();
        for layer in self.layers.clone() {
            self.has_drawn |= match self.contexts.get(&layer.canvas) {
                Some(Context::Flat(canvas)) => canvas.has_drawn,
                Some(Context::WebGl(context)) => context.has_drawn,
                None => false,
            };
            let canvas = self.snapshot(layer.canvas, false)?;
            shown.extend(canvas.map(|canvas| (layer, Source::Canvas(Rc::new(canvas)))));
        }
        self.screen.show(shown, &mut self.painter)?;
        for context in self.contexts.values_mut() {
            if let Context::WebGl(context) = context {
                context.present();
            }
        }
        self.guards.finish().into_iter().try_for_each(|fact| self.painter.stage.push(fact))?;
        self.painter.stage.finish()
    }

    /// Whether any tick has shown a canvas that had been drawn on.
    pub fn has_drawn(&self) -> bool {
        self.has_drawn
    }

    /// Its uncaught errors so far, each once.
    pub fn errors(&self) -> &[String] {
        &self.guards.errors
    }

    /// The size of the last tick's picture.
    pub fn size(&self) -> [u32; 2] {
        self.screen.size.unwrap_or_default()
    }

    /// From the pixels of the last tick's picture to those of the window.
    pub fn to_window(&self) -> DAffine2 {
        self.screen.to_window
    }

    /// The pixel of the window that shows the middle of one of the picture's.
    pub fn window_pixel(&self, pixel: [i32; 2]) -> [i32; 2] {
        let middle = DVec2::from(pixel.map(f64::from)) + 0.5;
        self.to_window().transform_point2(middle).floor().as_ivec2().into()
    }

    fn context_call(&mut self, call: &Call<'_>) -> Result<Option<Vec<u8>>> {
        let takes_source = call.name == "drawImage" || call.name.ends_with("From");
        let source = if takes_source { self.source(call.uint(0))? } else { None };
        let Self { painter, assets, guards, .. } = self;
        match self.contexts.get_mut(&self.selected) {
            Some(Context::Flat(canvas)) => {
                canvas.call(call, source, &mut Tools { painter, assets, guards })
            }
            Some(Context::WebGl(context)) => context.call(call, source, painter),
            None => Err(Refusal::new("it draws on a canvas that it never made")),
        }
    }

    fn page_call(&mut self, call: &Call<'_>) -> Result<Option<Vec<u8>>> {
        let (id, stage) = (call.uint(0), &mut self.painter.stage);
        match &*call.name {
            "page.select" => {
                self.selected = id;
                if let Some(Context::WebGl(context)) = self.contexts.get(&id) {
                    context.make_current(stage)?;
                }
            }
            "page.canvas" => self.resize(id, call.uints(1))?,
            "page.2d" => {
                if let Some(Context::Flat(canvas)) = self.contexts.get_mut(&id) {
                    canvas.is_opaque = call.uint(1) == 0;
                    canvas.resize(canvas.size, stage);
                }
            }
            "page.webgl" => {
                if let Some(Context::Flat(canvas)) = self.contexts.remove(&id) {
                    self.contexts.insert(id, Context::WebGl(WebGl::new(call, canvas.size, stage)?));
                    self.selected = id;
                }
            }
            "page.start" => {
                Vec::from_iter(self.contexts.keys().copied())
                    .into_iter()
                    .for_each(|id| self.forget(id));
                self.assets.forget_all(&mut self.painter.stage);
                self.layers.clear();
            }
            "page.forget" => self.forget(id),
            "page.bitmap" => self.make_bitmap(call)?,
            "page.pattern" => self.make_pattern(call)?,
            "page.read" => return self.read(call).map(Some),
            "page.layers" => self.layers = Layer::all_in(&call.numbers),
            "page.facts" => {
                self.guards.elements = serde_json::from_slice(&call.bytes)
                    .map_err(|why| Refusal::new(why.to_string()))?
            }
            "page.error" => self.guards.add_error(call.text()),
            "page.refuse" => return Err(Refusal::uses(call.text())),
            _ if self.assets.call(call, stage)? => {}
            other => return Err(Refusal::uses(other)),
        }
        Ok(None)
    }

    fn resize(&mut self, id: u32, size: [u32; 2]) -> Result {
        let stage = &mut self.painter.stage;
        match self.contexts.entry(id).or_insert_with(|| Context::Flat(Box::default())) {
            Context::Flat(canvas) => canvas.resize(size, stage),
            Context::WebGl(context) => {
                self.selected = id;
                context.resize(size, stage)?;
            }
        }
        Ok(())
    }

    fn forget(&mut self, id: u32) {
        match self.contexts.remove(&id) {
            Some(Context::Flat(mut canvas)) => canvas.resize([0; 2], &mut self.painter.stage),
            _ => self.assets.forget(id, &mut self.painter.stage),
        }
    }

    /// A canvas as it stands, unless it has no pixels. With `is_named`, it tells what lies on it.
    fn snapshot(&mut self, id: u32, is_named: bool) -> Result<Option<Snapshot>> {
        match self.contexts.get_mut(&id) {
            Some(Context::Flat(canvas)) => canvas.snapshot(&mut self.painter.stage, is_named),
            Some(Context::WebGl(context)) => context.snapshot(&mut self.painter.stage).map(Some),
            None => Ok(None),
        }
    }

    fn source(&mut self, id: u32) -> Result<Option<Source>> {
        match self.assets.images.get(&id) {
            Some(image) => Ok(Some(image.clone())),
            None => Ok(self.snapshot(id, true)?.map(|canvas| Source::Canvas(Rc::new(canvas)))),
        }
    }

    fn make_bitmap(&mut self, call: &Call<'_>) -> Result {
        let Some(source) = self.source(call.uint(1))? else { return Ok(()) };
        let mut picture = source.picture(&mut self.painter.stage)?;
        let rect = call.uints::<4>(2).map(|number| i64::from(number.cast_signed()));
        let (size, flips) = (size_at(call, 6)?, call.uint(8) != 0);
        if flips || size != picture.size || rect != [0, 0, size[0].into(), size[1].into()] {
            picture = Rc::new(picture.cut(rect, size, flips));
        }
        let bitmap_is_premultiplied = Some(call.uint(9) != 0);
        self.assets.images.insert(call.uint(0), Source::Image { picture, bitmap_is_premultiplied });
        Ok(())
    }

    /// A pattern keeps a canvas as it is now.
    fn make_pattern(&mut self, call: &Call<'_>) -> Result {
        let source = match self.source(call.uint(1))? {
            Some(Source::Canvas(canvas)) => Source::Canvas(Rc::new(self.painter.copy(&canvas)?)),
            Some(image) => image,
            None => return Ok(()),
        };
        let repetition = call.text();
        let repeats =
            ["repeat-x", "repeat-y"].map(|axis| ["", "repeat", axis].contains(&&*repetition));
        let pattern = Style::Pattern { source, repeats, transform: DAffine2::IDENTITY };
        self.assets.styles.insert(call.uint(0), Rc::new(pattern.into()));
        Ok(())
    }

    fn read(&mut self, call: &Call<'_>) -> Result<Vec<u8>> {
        let (corner, size) =
            ([1, 2].map(|index| call.uint(index).cast_signed().into()), size_at(call, 3)?);
        let Some(canvas) = self.snapshot(call.uint(0), true)? else {
            return Ok(vec![0; 4 * size[0] as usize * size[1] as usize]);
        };
        if let Some(unsupported) = &canvas.unsupported {
            return Err(Refusal::uses(format_args!(
                "{} in pixels that it reads back",
                unsupported.what
            )));
        }
        let pixels = canvas.read(&mut self.painter.stage, corner, size)?.into_flattened();
        // Some engines make a texture of a letter by reading it from a canvas.
        let name =
            Source::Canvas(Rc::new(canvas)).label().map(|text| Name { text, is_file: false });
        self.painter.stage.names.add(&pixels, name);
        Ok(pixels)
    }
}
