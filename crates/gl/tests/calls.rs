//! What needs no driver. The command's tests hold each kind of call to Mesa's picture.

use laige_gl::{Call, Machine, Memory, Name, Names, Refusal};
use laige_recording::line::Line;

const COLOR_BUFFER_BIT: u32 = 0x4000;
const LIGHTING: u32 = 0x0b50;
const NEAREST: u32 = 0x2600;
const RGB: u32 = 0x1907;
const RGBA: u32 = 0x1908;
const TEXTURE_2D: u32 = 0x0de1;
const TEXTURE_LOD_BIAS: u32 = 0x8501;
const TEXTURE_MIN_FILTER: u32 = 0x2801;
const UNSIGNED_BYTE: u32 = 0x1401;

/// The game's memory, whose addresses are its indices.
#[derive(Default)]
struct Bytes(Vec<u8>);

impl Memory for Bytes {
    fn read(&mut self, address: u64, length: usize) -> Option<Vec<u8>> {
        Some(self.0.get(address as usize..)?.get(..length)?.into())
    }

    fn write(&mut self, address: u64, bytes: &[u8]) {
        self.0.iter_mut().skip(address as usize).zip(bytes).for_each(|(old, new)| *old = *new);
    }

    fn write_pack_buffer(&mut self, _: u64, _: &[u8]) {}
}

struct Nameless;

impl Names for Nameless {
    fn name(&mut self, _: [u32; 2], _: &[u8]) -> Option<Name> {
        None
    }
}

/// Calls as text, parted by semicolons: each is a name and its numbers.
fn calls(text: &str) -> Vec<Call<'static>> {
    let call = |text: &str| {
        let mut words = text.split_whitespace();
        let name = words.next().unwrap().to_owned().into();
        Call { name, numbers: words.map(|it| it.parse().unwrap()).collect(), bytes: vec![].into() }
    };
    text.split(';').map(call).collect()
}

/// Runs calls with a 4×4 window current, and gives the tick's lines and the game's memory.
fn run(text: &str) -> Result<(Vec<Line>, Vec<u8>), Refusal> {
    let (mut machine, mut memory) = (Machine::new(Box::new(Nameless)), Bytes((0..=255).collect()));
    for call in calls(&format!("makeCurrent 1 0 1; window 4 4 0 1 1; {text}; swap")) {
        machine.call(&call, &mut memory)?;
    }
    Ok((machine.end_tick()?.lines, memory.0))
}

fn upload(name: u32) -> String {
    let (target, rgba, byte) = (TEXTURE_2D, RGBA, UNSIGNED_BYTE);
    let filter = format!("glTexParameteri {target} {} {}", TEXTURE_MIN_FILTER, NEAREST);
    format!(
        "glBindTexture {target} {name}; {filter}; glTexImage2D {target} 0 {rgba} 2 2 0 {rgba} {byte} 8"
    )
}

#[test]
fn art_enters_the_recording_only_when_it_is_drawn_and_leaves_when_it_is_deleted() {
    let draw = format!("glEnable {}; glRectf -1 -1 1 1", TEXTURE_2D);
    let (lines, _) =
        run(&format!("{}; {}; {draw}; glDeleteTextures 2 1 2", upload(1), upload(2))).unwrap();
    let count = |is_kind: fn(&Line) -> bool| lines.iter().filter(|line| is_kind(line)).count();
    assert_eq!(count(|line| matches!(line, Line::Texture { name: None, .. })), 1);
    assert_eq!(count(|line| matches!(line, Line::Free(_))), 1);
}

#[test]
fn a_setting_of_minus_zero_hashes_as_zero() {
    let hashes = |zero: &str| {
        let settings = format!(
            "glTexParameterf {TEXTURE_2D} {TEXTURE_LOD_BIAS} {zero}; glDepthRange {zero} 1"
        );
        let draw = format!("glEnable {TEXTURE_2D}; glRectf -1 -1 1 1");
        let (lines, _) = run(&format!("{}; {settings}; {draw}", upload(1))).unwrap();
        let hashes = |line| match line {
            Line::Mesh(mesh) => Some([mesh.call.hash(), mesh.textures[0].sampler.hash(0)]),
            _ => None,
        };
        lines.into_iter().find_map(hashes).unwrap()
    };
    assert_eq!(hashes("-0"), hashes("0"));
    assert_ne!(hashes("0.5"), hashes("0"));
}

#[test]
fn a_read_past_the_window_leaves_those_bytes_alone() {
    let (clear, rgb, byte) = (COLOR_BUFFER_BIT, RGB, UNSIGNED_BYTE);
    let text =
        format!("glClearColor 1 0.2 0 1; glClear {clear}; glReadPixels -1 3 2 2 {rgb} {byte} 16");
    assert_eq!(run(&text).unwrap().1[16..26], [16, 17, 18, 255, 51, 0, 22, 23, 24, 25]);
}

#[test]
fn a_clear_washes_out_what_was_not_followed() {
    let lit = format!("glEnable {}; glRectf -1 -1 1 1", LIGHTING);
    let is_unsupported =
        |text: &str| run(text).unwrap().0.iter().any(|it| matches!(it, Line::Unsupported(_)));
    assert!(is_unsupported(&lit));
    assert!(!is_unsupported(&format!("{lit}; glClear {}", COLOR_BUFFER_BIT)));
    let read = format!("{lit}; glReadPixels 0 0 1 1 {} {} 8", RGBA, UNSIGNED_BYTE);
    assert!(run(&read).unwrap_err().to_string().contains("lighting in pixels that it reads back"));
}

#[test]
fn a_frame_that_is_drawn_over_whole_drops_the_last_one() {
    let clears = |draw: &str| {
        let (lines, _) = run(&format!("swap; {draw}")).unwrap();
        lines.iter().filter(|line| matches!(line, Line::Clear(_))).count()
    };
    let partly = clears("glRectf -1 -1 1 0.5");
    assert_eq!(clears("glRectf -1 -1 1 1"), partly + 1);
    assert_eq!(clears("glEnable 3042; glBlendFunc 1 1; glRectf -1 -1 1 1"), partly);
}

#[test]
fn a_list_that_calls_itself_many_times_is_refused() {
    let text =
        format!("glNewList 1 4864; {}glEndList; glCallList 1", "glCallList 1; ".repeat(70_000));
    assert!(run(&text).unwrap_err().to_string().contains("commands of display lists"));
}

#[test]
fn a_stream_holds_names_numbers_and_bytes() {
    let stream =
        [&[1, 0, 0, 0, b'a', 8, 0, 0, 0][..], &2.5_f64.to_le_bytes(), &[1, 0, 0, 0, 7]].concat();
    let expected = Call { name: "a".into(), numbers: vec![2.5], bytes: vec![7].into() };
    assert_eq!(Call::read(&mut &stream[..], Vec::new()), Some(expected));
    assert!(
        (0..stream.len()).all(|length| Call::read(&mut &stream[..length], Vec::new()).is_none())
    );
}

/// A game of some of everything, for the next test and the fuzzer to start from.
const GAME: &str = "createContext 1 0; makeCurrent 1 0 1; window 8 8 1 1 1 0 4; glPixelStorei 3314 4; \
    glBindTexture 3553 1; glTexImage2D 3553 0 6408 4 4 0 6408 5121 8; glGenerateMipmap 3553; \
    glTexSubImage2D 3553 0 1 1 2 2 6407 33635 8; glTexParameteri 3553 10241 9987; glEnable 3553; \
    glBindBuffer 34962 1; glBufferData 34962 256 0; glVertexPointer 2 5122 0 4; glEnableClientState 32884; \
    glColorPointer 4 36255 8 0; glEnableClientState 32886; glBindBuffer 34963 1; glDrawArraysInstanced 4 1 3 1; \
    glNewList 1 4865; glDrawElementsInstancedBaseVertex 5 4 5123 2 1 1; glPushAttrib 1048575; \
    glRotatef 30 0 0 1; glEnable 2929; glBegin 7; glColor3ub 1 2 3; glVertex2f 0 0; glVertex2f 1 0; \
    glVertex2f 1 1; glVertex2f 0 1; glEnd; glPopAttrib; glEndList; glCallList 1; glBindTexture 3553 2; \
    glTexStorage2D 3553 2 34842 4 4; glCopyTexSubImage2D 3553 0 1 1 2 2 3 3; glBindFramebuffer 36009 1; \
    glFramebufferTexture2D 36009 36064 3553 2 0; glScissor 1 1 2 2; glEnable 3089; glClear 17664; \
    glBlitFramebuffer 9 0 -1 4 0 0 4 4 16384 9729; glGetTexImage 3553 0 6408 5126 8; \
    glReadPixels -1 1 4 4 6407 5121 8; glDeleteTextures 2 1 2; glDeleteBuffers 1 1; swap; endFrame";

#[test]
fn calls_that_no_driver_would_accept_never_panic() {
    let (game, mut random) = (calls(GAME), fastrand::Rng::with_seed(1));
    let odd = [
        0.0,
        1.0,
        -1.0,
        3.0,
        0.5,
        255.0,
        2e9,
        -2e9,
        4_294_967_295.0,
        1e19,
        f64::NAN,
        f64::INFINITY,
    ];
    let numbers =
        Vec::from_iter(game.iter().flat_map(|call| call.numbers.clone()).chain(odd.repeat(20)));
    for changes in (0..2_000).map(|round| round % 8) {
        let mut game = game.clone();
        for _ in 0..changes {
            let [a, b] = [(); 2].map(|()| random.usize(..game.len()));
            match random.choice(&mut game[a].numbers) {
                Some(number) if random.u8(..4) > 0 => *number = *random.choice(&numbers).unwrap(),
                _ => game.swap(a, b),
            }
        }
        let (mut machine, mut memory) = (Machine::new(Box::new(Nameless)), Bytes(vec![60; 4_096]));
        let result = game.iter().try_for_each(|call| machine.call(call, &mut memory));
        let result = result.and_then(|()| machine.end_tick());
        assert!(changes > 0 || result.is_ok(), "{:?}", result.err());
    }
}
