//! Following the calls that write on surfaces.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::blit::{Blit, Source};
use super::decode::{Decoder, Reader};
use super::mirrors::with_mirrors;
use crate::geometry::Rect;
use crate::names::Lineage;
use crate::sdl::abi::Surface;
use crate::sdl::sources;
use crate::session::{inside, is_game_thread};

static IS_STARTED: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// Whether this thread is within a call that is followed as a whole.
    static IS_NESTED: Cell<bool> = const { Cell::new(false) };
}

/// Notes that the game may compose on the CPU. Until then, surfaces only pass their names on.
pub(crate) fn start() {
    IS_STARTED.store(true, Relaxed);
}

/// Whether calls become draws now. Those of other threads never do, since they have no fixed order.
pub(crate) fn is_following() -> bool {
    IS_STARTED.load(Relaxed) && is_game_thread()
}

/// Makes a call without following those that it makes.
pub(crate) fn unfollowed<T>(call: impl FnOnce() -> T) -> T {
    let was_nested = IS_NESTED.replace(true);
    let result = call();
    IS_NESTED.set(was_nested);
    result
}

/// Forgets a surface that is freed, or whose address a new one has.
pub(crate) fn forget(surface: Surface) {
    if IS_STARTED.load(Relaxed) {
        with_mirrors(|mirrors, canvas| mirrors.remove(canvas, surface));
    }
}

pub(crate) fn note_lock(surface: Surface) {
    with_mirrors(|mirrors, _| mirrors.all.get_mut(&surface).map(|it| it.was_locked = true));
}

/// Makes the call that does `blit`, and records what it did.
pub(crate) fn follow<T>(blit: Option<Blit>, call: impl FnOnce() -> T) -> T {
    let Some(blit) = blit.filter(|_| !IS_NESTED.get()) else { return unfollowed(call) };
    let blit = inside(|| on_owners(blit));
    if blit.area().is_empty() || blit.src.is_empty() {
        return unfollowed(call);
    }
    let is_ready =
        is_following() && with_mirrors(|mirrors, canvas| mirrors.prepare(canvas, &blit)).is_some();
    let result = unfollowed(call);
    let is_lettering = pass_name_on(&blit);
    if is_lettering {
        // The surface becomes one text, and not a target with a draw for each letter.
        forget(blit.to);
    } else if is_ready {
        with_mirrors(|mirrors, canvas| mirrors.finish(canvas, &blit, &[0]));
    }
    result
}

/// Follows a call that has made `to` from all of `from`. If `from` is art, so is the result. If it is
/// composed, and was copied, scaled or flipped, its parts keep their names.
pub(crate) fn derived(from: Surface, to: Surface) {
    let Some(blit) = Blit::stretch(from, None, to, None).filter(|_| !IS_NESTED.get()) else {
        return;
    };
    let blit = inside(|| on_owners(blit));
    let Source::Surface(from) = blit.from else { return };
    if from == blit.to || blit.area().is_empty() || blit.src.is_empty() {
        return;
    }
    pass_name_on(&blit);
    if !is_following() {
        return;
    }
    with_mirrors(|mirrors, canvas| {
        if mirrors.is_composed(from) || mirrors.all.contains_key(&blit.to) {
            mirrors.prepare(canvas, &blit)?;
            mirrors.finish(canvas, &blit, &[0, 1, 2, 3])?;
        }
        Some(())
    });
}

/// Makes a call that draws on a surface by its own means, and gives the pixels that changed this name.
/// `call` also gives the rectangle that holds them.
pub(crate) fn drawing<T>(
    surface: Surface,
    name: Lineage,
    call: impl FnOnce() -> (T, Option<Rect>),
) -> T {
    let (surface, [x, y]) = inside(|| sources::owner(surface));
    if is_following() {
        with_mirrors(|mirrors, canvas| {
            let mirror = mirrors.get(canvas, surface, &Reader::of(surface)?)?;
            mirror.is_composed |= mirror.color.is_some();
            Some(())
        });
    }
    let (result, rect) = call();
    sources::add_name(surface, &name);
    if let (true, Some(rect)) = (is_following(), rect) {
        with_mirrors(|mirrors, canvas| {
            let reader = Reader::of(surface)?;
            let mirror = mirrors.get(canvas, surface, &reader)?;
            let boxes = mirror.changes(&reader, rect.moved([x, y]).intersection(mirror.bounds));
            let bounds = boxes.into_iter().reduce(Rect::union)?;
            mirror.target(canvas, mirror.bounds, &name);
            mirror.patch(canvas, &reader, &[bounds], &name.name()?);
            Some(())
        });
    }
    result
}

/// The same blit, between the surfaces that own the pixels if either is a cut of another.
fn on_owners(mut blit: Blit) -> Blit {
    if let Source::Surface(cut) = blit.from
        && let (owner, corner) = sources::owner(cut)
        && (owner == cut || Decoder::of(owner) == Decoder::of(cut))
    {
        (blit.from, blit.src) = (Source::Surface(owner), blit.src.moved(corner));
    }
    let (to, corner) = sources::owner(blit.to);
    let bounds = to.fields().map(|fields| Rect::of_size(fields.size)).unwrap_or_default();
    Blit {
        to,
        dst: blit.dst.moved(corner),
        clip: blit.clip.moved(corner).intersection(bounds),
        ..blit
    }
}

/// Gives the source's name to the destination, and says whether that now holds only a run of letters.
fn pass_name_on(blit: &Blit) -> bool {
    if blit.covers() {
        sources::rename(blit.to, Lineage::default());
    }
    let Source::Surface(from) = blit.from else { return false };
    let name = sources::of_surface(from);
    if let Some(letter) = name.letter()
        && inside(|| Decoder::of(blit.to)).is_some_and(|to| to.has_alpha() || to.has_key())
        && sources::add_letter(blit.to, letter, blit.dst)
    {
        return true;
    }
    sources::add_name(blit.to, &name);
    false
}
