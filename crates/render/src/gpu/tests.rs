//! The bound on one dispatch, and what `Backend::Auto` does about a device that fails.

use super::Gpu;
use super::plan::{BIN, Dispatch, Strip};
use crate::device::Device;
use crate::probe::{Variant, frame, recorded};
use crate::tests::adapters;
use crate::{Adapter, Renderer};

fn lose_device(renderer: &Renderer) {
    let Device::Gpu(gpu) = &renderer.device else { panic!("{renderer} has no device") };
    gpu.lose_device();
}

#[test]
fn a_dispatch_ends_once_it_has_its_share_of_work() {
    let mut renderer = Renderer::cpu();
    renderer.picture_of(&frame(Variant::Dividing).unwrap()).unwrap();
    let list = renderer.compositor.list;
    let numbering = super::pages::Pages::new(1 << 10).hold(&list);
    let [width, height] = list.size.map(|side| side as usize);
    let strip = Strip { rows: 0..height, bins: [width.div_ceil(BIN), height.div_ceil(BIN)] };
    let mut totals = Vec::new();
    for most in [1 << 20, 160] {
        let (mut total, mut has_divided) = (0, false);
        let check = |dispatch: &mut Dispatch| {
            let entries = &dispatch.bins[strip.bins[0] * strip.bins[1] + 1..];
            let quads = entries.iter().map(|entry| entry & 0xfffff);
            let last = quads.clone().max();
            let before_last = quads.filter(|&quad| Some(quad) != last).count();
            assert!(before_last * if dispatch.variant.divide { 8 } else { 1 } < most);
            total += entries.len();
            has_divided |= dispatch.variant.divide;
            Ok::<(), ()>(())
        };
        Dispatch::within(most).each(&list, &numbering, &strip, check).unwrap();
        assert!(has_divided, "the probe must take every path through the shader");
        totals.push(total);
    }
    assert!(totals[0] == totals[1] && totals[0] > 3 * 160, "{totals:?}");
}

#[test]
fn many_small_dispatches_give_the_same_bytes() {
    for adapter in adapters() {
        let mut gpu = Gpu::open(&adapter).unwrap();
        gpu.dispatch = Dispatch::within(64);
        assert!(Renderer::on(Device::Gpu(Box::new(gpu))).draws_the_probe().unwrap(), "{adapter}");
    }
}

#[test]
fn auto_goes_on_with_the_built_in_renderer_when_its_device_is_lost() {
    let Some(adapter) = adapters().into_iter().next() else { return };
    let first = Renderer::first_that_passes(std::slice::from_ref(&adapter), &Adapter::renderer);
    assert!(first.adapter().is_some() && first.warnings().is_empty());
    let second = first.try_clone().unwrap();
    let frames = [frame(Variant::Untinted), recorded(Variant::Untinted)].map(Result::unwrap);
    for (mut renderer, frame) in [first, second].into_iter().zip(frames) {
        lose_device(&renderer);
        assert!(
            renderer.picture_of(&frame).unwrap() == Renderer::cpu().picture_of(&frame).unwrap()
        );
        let [warning] = renderer.warnings() else { panic!("{:?}", renderer.warnings()) };
        assert!(renderer.adapter().is_none() && warning.message().contains(adapter.name()));
    }
}

#[test]
fn auto_passes_over_an_adapter_that_fails_the_probe() {
    let Some(adapter) = adapters().into_iter().next() else { return };
    let open_and_lose = |adapter: &Adapter| adapter.renderer().inspect(lose_device);
    let renderer = Renderer::first_that_passes(&[adapter], &open_and_lose);
    assert!(renderer.adapter().is_none() && renderer.warnings().len() == 1);
}

#[test]
fn a_panic_becomes_its_message() {
    let cause = "lost";
    assert_eq!(super::panics::catch::<()>(|| panic!("it is {cause}")), Err("it is lost".into()));
    assert_eq!(super::panics::catch(|| 1), Ok(1));
}
