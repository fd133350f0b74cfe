//! Pictures through the encoder, and back through an independent decoder.

use fastrand::Rng;

use super::huffman::codes;
use crate::picture::Image;

fn encoded(image: &Image) -> Vec<u8> {
    let mut bytes = Vec::new();
    image.write_png(&mut bytes).unwrap();
    bytes
}

fn decoded(bytes: &[u8]) -> Vec<u8> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.ignore_checksums(false);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    reader.finish().unwrap();
    pixels
}

fn picture(size: [u32; 2], mut pixel: impl FnMut(u32, u32) -> u32) -> Image {
    let places = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| (x, y)));
    Image { size, pixels: places.map(|(x, y)| pixel(x, y).to_le()).collect() }
}

fn scrambled(x: u32, y: u32) -> u32 {
    xxhash_rust::xxh3::xxh3_64([x, y].map(u32::to_le_bytes).as_flattened()) as u32
}

/// Eight kinds of tile, each of noise, so that only whole tiles repeat.
fn tile_map(size: [u32; 2]) -> Image {
    picture(size, |x, y| scrambled(x % 32 + scrambled(x / 32, y / 32) % 8 * 32, y % 32))
}

#[test]
fn every_kind_of_picture_comes_back_whole() {
    let random = &mut Rng::with_seed(1);
    let edges =
        [[1, 1], [1, 9], [3, 1], [65, 2], [8_191, 3], [8_192, 3], [16_384, 9], [1, 140_000]];
    let others: Vec<_> = (0..24).map(|_| [random.u32(1..700), random.u32(1..300)]).collect();
    for size in edges.into_iter().chain(others) {
        let zoom = random.u32(1..70);
        let kinds = [
            picture(size, |_, _| 0),
            picture(size, scrambled),
            picture(size, |x, y| scrambled(x / zoom, y / zoom)),
            picture(size, |x, y| scrambled(x, y).trailing_zeros()),
            picture(size, |x, y| x * 0x0102 + scrambled(0, y) / 2),
            picture(size, |x, y| y * 0x0102 + scrambled(x, 0) / 2),
            tile_map(size),
        ];
        for (kind, image) in kinds.iter().enumerate() {
            assert!(decoded(&encoded(image)) == image.as_rgba(), "kind {kind} at {size:?}");
        }
    }
}

#[test]
fn the_bytes_are_the_same_on_any_machine_and_any_number_of_threads() {
    let image = tile_map([1_000, 700]);
    for threads in [1, 2, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut bytes = pool.install(|| encoded(&image));
        let mark = Vec::from_iter(bytes.drain(33..65));
        assert_eq!(&mark[4..28], b"tEXtSoftware\0laige-scene");
        assert_eq!(crc32fast::hash(&bytes), 616_583_572);
    }
}

#[test]
fn a_tile_map_costs_little_more_than_its_distinct_tiles() {
    let distinct = 8 * 32 * 4 * 256;
    assert!(encoded(&tile_map([4_096, 256])).len() < distinct * 3 / 2);
}

#[test]
fn a_picture_with_no_pixels_is_refused() {
    assert!(Image::default().write_png(Vec::new()).is_err());
}

#[test]
fn codes_are_complete_and_within_their_limit() {
    let doubling: [u32; 24] = std::array::from_fn(|symbol| 1 << symbol);
    let single: [u32; 24] = std::array::from_fn(|symbol| (symbol == 5).into());
    for counts in [doubling, single, [0; 24]] {
        let used = codes(&counts, 7).into_iter().filter(|code| code.length > 0);
        assert_eq!(used.map(|code| 1 << (7 - code.length)).sum::<u32>(), 1 << 7);
    }
}

#[test]
fn a_png_of_ours_is_known_by_its_mark() {
    let (folder, image) = (tempfile::tempdir().unwrap(), picture([9, 7], scrambled));
    let [ours, theirs] = ["ours.png", "theirs.png"].map(|name| folder.path().join(name));
    image.save_png(&ours).unwrap();
    image::save_buffer(&theirs, image.as_rgba(), 9, 7, image::ColorType::Rgba8).unwrap();
    let older =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/version-1/goldens/level.tmx/000000.png");
    let files = [&*ours, &theirs, older.as_ref()];
    assert_eq!(files.map(super::is_ours), [true, false, false]);
    assert_eq!(files.map(super::is_unmarked), [false, false, true]);
}
