//! Hooks that follow names from files and texts, through streams and surfaces, to textures.
//!
//! They only look on. Arguments that they do not read are passed along as `usize`.

use crate::names::{self, Lineage};
use crate::sdl::abi::{self, Renderer, Stream, Surface, Texture};
use crate::sdl::gate::wants_draw_call;
use crate::sdl::surfaces::{self, created};
use crate::sdl::{software, sources, uploads};
use crate::text::Text;

/// The file behind a stream. One that the game made itself wraps the image that it opened last.
fn source(stream: Stream) -> Lineage {
    let opened = names::take_opened();
    sources::take_stream(stream).unwrap_or(opened)
}

/// The name for what was loaded from a path. The loader's own opening of it must name nothing more.
fn loaded(path: Text) -> Lineage {
    names::take_opened();
    Lineage::of_file(&path.to_text())
}

/// The name for the text that SDL_ttf was given.
fn rendered(text: Text, length: usize) -> Lineage {
    let bytes = abi::text_argument(&text, length);
    Lineage::of_text(&String::from_utf8_lossy(bytes))
}

hooks! {
    real if wants_draw_call;

    fn SDL_RWFromFile | SDL_IOFromFile(path: Text, mode: Text) -> Stream {
        let stream = real(path, mode);
        if stream != Stream::NULL {
            sources::name_stream(stream, Lineage::of_file(&path.to_text()));
        }
        stream
    }

    fn SDL_RWclose | SDL_CloseIO | SDL_FreeRW(stream: Stream) -> usize {
        sources::take_stream(stream);
        real(stream)
    }

    fn SDL_RWFromMem | SDL_RWFromConstMem | SDL_IOFromMem | SDL_IOFromConstMem
        | SDL_AllocRW | SDL_OpenIO(a: usize, b: usize) -> Stream {
        let stream = real(a, b);
        // A stream that SDL closed for the game may have had this address.
        sources::take_stream(stream);
        stream
    }

    fn PHYSFS_openRead(path: Text) -> usize {
        let file = real(path);
        if file != 0 && names::is_image(path.bytes()) {
            names::opened(Lineage::of(path.to_text().trim_start_matches('/')));
        }
        file
    }

    fn IMG_Load | SDL_LoadBMP | SDL_LoadPNG | SDL_LoadSurface(path: Text) -> Surface {
        created(software::unfollowed(|| real(path)), loaded(path))
    }

    fn IMG_Load_RW | IMG_LoadTyped_RW | IMG_LoadPNG_RW | IMG_LoadJPG_RW | SDL_LoadBMP_RW
        | IMG_Load_IO | IMG_LoadTyped_IO | IMG_LoadPNG_IO | IMG_LoadJPG_IO | SDL_LoadBMP_IO
        | SDL_LoadPNG_IO | SDL_LoadSurface_IO(stream: Stream, a: usize, b: usize) -> Surface {
        let lineage = source(stream);
        created(software::unfollowed(|| real(stream, a, b)), lineage)
    }

    fn IMG_LoadTexture(renderer: Renderer, path: Text) -> Texture {
        uploads::named(real(renderer, path), loaded(path))
    }

    fn IMG_LoadTexture_RW | IMG_LoadTextureTyped_RW | IMG_LoadTexture_IO | IMG_LoadTextureTyped_IO(
        renderer: Renderer, stream: Stream, a: usize, b: usize,
    ) -> Texture {
        let lineage = source(stream);
        uploads::named(real(renderer, stream, a, b), lineage)
    }

    fn TTF_RenderText_Solid | TTF_RenderText_Shaded | TTF_RenderText_Blended | TTF_RenderText_LCD
        | TTF_RenderUTF8_Solid | TTF_RenderUTF8_Shaded | TTF_RenderUTF8_Blended | TTF_RenderUTF8_LCD
        | TTF_RenderText_Solid_Wrapped | TTF_RenderText_Shaded_Wrapped
        | TTF_RenderText_Blended_Wrapped | TTF_RenderText_LCD_Wrapped
        | TTF_RenderUTF8_Solid_Wrapped | TTF_RenderUTF8_Shaded_Wrapped
        | TTF_RenderUTF8_Blended_Wrapped | TTF_RenderUTF8_LCD_Wrapped(
        font: usize, text: Text, length: usize, a: usize, b: usize, c: usize,
    ) -> Surface {
        created(software::unfollowed(|| real(font, text, length, a, b, c)), rendered(text, length))
    }

    fn TTF_RenderUNICODE_Solid | TTF_RenderUNICODE_Shaded | TTF_RenderUNICODE_Blended
        | TTF_RenderUNICODE_Blended_Wrapped(
        font: usize, text: *const u16, a: usize, b: usize,
    ) -> Surface {
        let mut units = Vec::new();
        // SAFETY: The text ends with a zero, and no unit after that is read.
        while let Some(&unit @ 1..) = unsafe { text.wrapping_add(units.len()).as_ref() } {
            units.push(unit);
        }
        created(software::unfollowed(|| real(font, text, a, b)), Lineage::of_text(&String::from_utf16_lossy(&units)))
    }

    fn TTF_RenderGlyph_Solid | TTF_RenderGlyph_Shaded | TTF_RenderGlyph_Blended
        | TTF_RenderGlyph32_Solid | TTF_RenderGlyph32_Shaded | TTF_RenderGlyph32_Blended(
        font: usize, glyph: u32, a: usize, b: usize,
    ) -> Surface {
        let text = char::from_u32(glyph).unwrap_or(char::REPLACEMENT_CHARACTER).to_string();
        created(software::unfollowed(|| real(font, glyph, a, b)), Lineage::of_text(&text))
    }

    fn SDL_ConvertSurface | SDL_ConvertSurfaceFormat | SDL_ConvertSurfaceAndColorspace
        | SDL_DuplicateSurface | SDL_ScaleSurface(
        from: Surface, a: usize, b: usize, c: usize, d: usize,
    ) -> Surface {
        surfaces::derived(from, || real(from, a, b, c, d))
    }

    fn SDL_RotateSurface(from: Surface, degrees: f32) -> Surface {
        surfaces::derived(from, || real(from, degrees))
    }

    fn SDL_CreateRGBSurfaceFrom | SDL_CreateRGBSurfaceWithFormatFrom | SDL_CreateSurfaceFrom(
        a: usize, b: usize, c: usize, d: usize, e: usize, f: usize, g: usize, h: usize, i: usize,
    ) -> Surface {
        let surface = real(a, b, c, d, e, f, g, h, i);
        let lineage = surface.fields().map(|fields| sources::of_pixels(fields.pixels));
        created(surface, lineage.unwrap_or_default())
    }

    fn SDL_CreateRGBSurface | SDL_CreateRGBSurfaceWithFormat | SDL_CreateSurface(
        a: usize, b: usize, c: usize, d: usize, e: usize, f: usize, g: usize, h: usize,
    ) -> Surface {
        created(real(a, b, c, d, e, f, g, h), Lineage::default())
    }

    fn SDL_FreeSurface | SDL_DestroySurface(surface: Surface) -> () {
        surfaces::freeing(surface);
        real(surface);
    }
}
