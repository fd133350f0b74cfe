//! Showing a composed surface: in the window, or through a texture.

use std::sync::Mutex;

use super::decode::Pixel;
use super::follower::is_following;
use super::mirrors::with_mirrors;
use crate::geometry::{Place, Rect};
use crate::protocol::Paint;
use crate::sdl::abi::{Surface, Texture};
use crate::sdl::canvas::Image;
use crate::sdl::sources;
use crate::session::locked;

/// Draws these rectangles of the window's surface on the screen, or all of it. The rest of the screen
/// stays as it was, as on an X11 desktop.
pub(crate) fn present(surface: Surface, rects: Option<&[Rect]>) {
    /// What the screen shows.
    static SHOWN: Mutex<Vec<Pixel>> = Mutex::new(Vec::new());
    with_mirrors(|mirrors, canvas| {
        let Some(mirror) = surface.fields().and_then(|_| mirrors.synced(canvas, surface, None))
        else {
            return canvas.writer.unsupported("a window surface that cannot be read");
        };
        let whole = mirror.bounds;
        let mut rects =
            Vec::from_iter(rects.unwrap_or(&[whole]).iter().map(|it| it.intersection(whole)));
        rects.retain(|rect| !rect.is_empty());
        let is_up_to_date = locked(&SHOWN, |shown| {
            if shown.len() != whole.area() {
                *shown = vec![[0, 0, 0, 255]; whole.area()];
            }
            for rect in &rects {
                for y in rect.y..rect.y + rect.h {
                    let start = (y * whole.w + rect.x) as usize;
                    shown[start..][..rect.w as usize].copy_from_slice(mirror.row(*rect, y));
                }
            }
            shown.as_flattened() == mirror.pixels().as_flattened()
        });
        let key = mirror.declare(canvas);
        canvas.writer.target(None);
        canvas.writer.clip(None);
        if is_up_to_date {
            // One draw gives the same picture, and explanations then meet each sprite once.
            canvas.writer.clear([0, 0, 0, 255]);
            rects = vec![whole];
        }
        for rect in rects {
            canvas.writer.draw(key, rect, Place::of(rect.to_float()), 0, Paint::COPY);
        }
    });
}

/// Follows the filling of a whole texture with these pixels, if they are a composed surface's, and says
/// whether they were. `holder` is the surface that they came from, where that is known.
pub(crate) fn upload(
    texture: Texture,
    holder: Option<Surface>,
    rgba: &[u8],
    shows_alpha: bool,
) -> bool {
    let upload = || {
        with_mirrors(|mirrors, canvas| {
            let (surface, image) = (holder.or(mirrors.last_target)?, Image::Texture(texture));
            if !mirrors.is_composed(surface) || canvas.get(&image)?.size != surface.fields()?.size {
                return None;
            }
            let mirror = mirrors.synced(canvas, surface, None)?;
            let mask = if shows_alpha { u32::MAX } else { 0x00ff_ffff };
            let differs =
                |(a, b): (&Pixel, &Pixel)| (u32::from_le_bytes(*a) ^ u32::from_le_bytes(*b)) & mask;
            if mirror.pixels().iter().zip(rgba.as_chunks().0).map(differs).fold(0, |a, b| a | b)
                != 0
            {
                return None;
            }
            let (key, whole) = (mirror.declare(canvas), mirror.bounds);
            canvas.target_image(&image)?;
            let target = canvas.key(&image)?;
            canvas.add_to_late_name(target, &sources::of_surface(surface));
            canvas.writer.clip(None);
            canvas.writer.clear([0; 4]);
            canvas.writer.draw(key, whole, Place::of(whole.to_float()), 0, Paint::COPY);
            Some(())
        })
    };
    is_following() && upload().is_some()
}
