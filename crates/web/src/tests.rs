//! Streams of calls that no browser would send. What real pages draw is held against Chromium's own
//! pictures by the command's tests.

use laige_gl::{Name, Names};

use crate::{Host, Page};

struct Nothing;

impl Host for Nothing {
    fn read(&mut self, _: &str) -> Option<Vec<u8>> {
        None
    }

    fn name(&mut self, _: &[u8], _: [u32; 2], _: &[u8]) -> Option<Name> {
        None
    }
}

impl Names for Nothing {
    fn name(&mut self, _: [u32; 2], _: &[u8]) -> Option<Name> {
        None
    }
}

/// A call, after the one that defines its name.
fn call(name: &str, numbers: &[f64], bytes: &[u8]) -> Vec<u8> {
    let mut stream = Vec::new();
    for (name, numbers, bytes) in [(0, &[1.0][..], name.as_bytes()), (1, numbers, bytes)] {
        stream.extend(
            [name, numbers.len(), bytes.len()].map(|it| (it as u32).to_le_bytes()).concat(),
        );
        stream.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        stream.extend(bytes);
        stream.resize(stream.len().next_multiple_of(4), 0);
    }
    stream
}

#[test]
fn a_stream_that_is_cut_short_or_lacks_a_name_is_refused() {
    let stream = call("page.error", &[1.0], b"thrown");
    let run = |stream| Page::new(Box::new(Nothing), Box::new(Nothing), [16; 2], true).run(stream);
    let second = 12 + 8 + 12;
    assert!(run(&stream).is_ok() && run(&stream[second..]).is_err());
    assert!((1..stream.len()).all(|end| end == second || run(&stream[..end]).is_err()));
}

#[test]
fn any_numbers_give_a_picture_or_a_refusal() {
    const NAMES: &str = "save restore reset translate scale rotate transform setTransform beginPath \
        moveTo lineTo rect roundRect arc arcTo ellipse bezierCurveTo closePath addPath endPath beginPath2D \
        svg fill fill stroke stroke clip fillRect fillRect strokeRect clearRect drawImage drawImage \
        putImageData fillText strokeText measureText lineWidth setLineDash lineDashOffset shadowBlur \
        shadowColor shadowOffsetX globalAlpha globalCompositeOperation fillStyle strokeStyle font \
        page.gradient page.stop page.pattern page.patternTransform page.bitmap page.layers page.forget";
    const TEXTS: [&str; 8] =
        ["", "#f008", "hue", "source-in", "M1 1a9 9 0 1 0 5 5", "9px a", "1e30px a", "evenodd"];
    const NUMBERS: [f64; 12] = [0.0, 1.0, 1.0, 2.0, 3.0, 3.0, -1.0, 0.3, 7.5, 1e-300, 1e300, -4e9];
    let (names, mut read) = (Vec::from_iter(NAMES.split_whitespace()), 0);
    for seed in 0..300 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut page = Page::new(Box::new(Nothing), Box::new(Nothing), [16; 2], true);
        let canvas = call("page.canvas", &[1.0, 16.0, 12.0], b"");
        let image = call("page.pixels", &[2.0, 2.0, 1.0], &[200; 8]);
        page.run(&[canvas, image, call("page.select", &[1.0], b"")].concat()).unwrap();
        for _ in 0..60 {
            let numbers =
                Vec::from_iter((0..random.usize(..10)).map(|_| random.choice(NUMBERS).unwrap()));
            let (name, text) = (random.choice(&names).unwrap(), random.choice(TEXTS).unwrap());
            let _ = page.run(&call(name, &numbers, text.as_bytes()));
        }
        let _ = page.end_tick();
        let pixels = page.run(&call("page.read", &[1.0, 0.0, 0.0, 16.0, 12.0], b""));
        read += usize::from(pixels.is_ok_and(|it| it.unwrap().iter().any(|&byte| byte != 0)));
    }
    assert!(read > 50, "only {read} runs drew anything");
}
