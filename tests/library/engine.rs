//! The engine's contract: its checks in their order, its animations, and its lack of allocation.

use TileMapError as E;
use laige_scene::engine::*;

const SHEET: SheetLayout = SheetLayout::new([16, 16], 8, 8);
const MAX: u32 = u32::MAX;

fn filled(config: TileMapConfig, tile: impl Fn(u32) -> Tile) -> TileMap {
    let mut map = TileMap::new(config).unwrap();
    map.rebuild(
        &(0..config.size[0] * config.size[1]).map(|index| Some(tile(index))).collect::<Vec<_>>(),
    )
    .unwrap();
    map
}

fn declared(map: &TileMap) -> Vec<Quad> {
    let mut batcher = Batcher::new(256);
    map.declare(&mut batcher, &DeclareOptions::default()).unwrap();
    batcher.build().quads().collect()
}

fn one_layer(layer: ParallaxLayer) -> ParallaxLayers {
    let mut layers = ParallaxLayers::new(2);
    layers.set(0, layer).unwrap();
    layers
}

#[test]
fn uv_checks_come_in_order_and_never_overflow() {
    let uv = |layout: SheetLayout, index, atlas| layout.frame_uv(index, atlas).map(drop);
    assert_eq!(uv(SheetLayout::new([0, 1], 1, 1), 9, [0, 0]), Err(UvError::ZeroExtent));
    assert_eq!(uv(SHEET, 64, [0, 1]), Err(UvError::AtlasSize));
    assert_eq!(uv(SHEET, 64, [1, 1]), Err(UvError::FrameIndex));
    assert_eq!(uv(SHEET, 63, [128, 127]), Err(UvError::DoesNotFit));
    assert_eq!(uv(SHEET, 63, [128, 128]), Ok(()));
    assert_eq!(uv(SHEET.with_border(3), 63, [131, 131]), Ok(()));
    let vast = SheetLayout::new([MAX, MAX], MAX, MAX).with_spacing(MAX).with_border(MAX);
    assert_eq!(uv(vast, vast.frame_count() - 1, [1 << 24; 2]), Err(UvError::DoesNotFit));
    assert_eq!(
        uv(SheetLayout::new([1 << 16, 1], MAX, 1), 1 << 16, [1 << 24; 2]),
        Err(UvError::DoesNotFit)
    );
}

#[test]
fn random_tight_sheets_follow_the_formula() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..2_000 {
        let [width, height, columns, rows] = [64, 64, 12, 12].map(|most| random.u32(1..=most));
        let (spacing, border) = (random.u32(..5), random.u32(..9));
        let layout = SheetLayout::new([width, height], columns, rows)
            .with_spacing(spacing)
            .with_border(border);
        let size = [(columns, width), (rows, height)]
            .map(|(n, side)| 2 * border + n * side + (n - 1) * spacing);
        assert_eq!(layout.tight_size(), Some(size));
        let uv = |index: u32| layout.frame_uv(index.into(), size).unwrap();
        let texels = |fraction: f32, axis: usize| (fraction * size[axis] as f32).round() as u32;
        for index in 0..columns * rows {
            let (x, y) = (
                border + index % columns * (width + spacing),
                border + index / columns * (height + spacing),
            );
            let edges = [(x, 0), (y, 1), (x + width, 0), (y + height, 1)];
            let frame = uv(index);
            assert_eq!(frame.to_array(), edges.map(|(edge, axis)| edge as f32 / size[axis] as f32));
            assert!(frame.u1 > frame.u0 && frame.v1 > frame.v0);
            if (index + 1) % columns != 0 {
                assert_eq!(texels(uv(index + 1).u0, 0), texels(frame.u1, 0) + spacing);
            }
            if index + columns < columns * rows {
                assert_eq!(texels(uv(index + columns).v0, 1), texels(frame.v1, 1) + spacing);
            }
        }
    }
}

#[test]
fn a_batcher_sorts_stably_groups_ascending_and_keeps_quads_untouched() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut quads: Vec<Quad> = (0..3_000)
        .map(|index| {
            let group = Group::new(
                MAX - random.u32(..3),
                random.u32(..2),
                [Blend::Alpha, Blend::Additive][random.usize(..2)],
            );
            let key = DepthKey::from_bits(random.u32(..) & 0x8030_0007);
            Quad::new(WorldPos::new(index.into(), -1.5), key, group)
                .with_frame(index as u64, Uv { u0: random.f32(), ..Uv::FULL })
        })
        .collect();
    let mut batcher = Batcher::new(3_000);
    quads.iter().for_each(|&quad| batcher.add(quad).unwrap());
    let batch = batcher.build();
    quads.sort_by_key(|quad| quad.key);
    assert_eq!(batch.quads().collect::<Vec<_>>(), quads);
    quads.sort_by_key(|quad| {
        (quad.group.atlas, quad.group.material, quad.group.blend == Blend::Additive)
    });
    assert_eq!(batch.groups().flat_map(|(_, quads)| quads).collect::<Vec<_>>(), quads);
    assert_eq!(batch.groups().count(), 12);
}

#[test]
fn a_full_or_built_batcher_refuses_and_drops_nothing() {
    let quad = Quad::new(WorldPos::default(), DepthKey::default(), Group::default());
    let (map, options) = (filled(TileMapConfig::new([2, 1]), Tile::new), DeclareOptions::default());
    let mut batcher = Batcher::new(2);
    batcher.add(quad).unwrap();
    assert_eq!(map.declare(&mut batcher, &options), Err(E::Batch(BatchError::Full)));
    assert_eq!([batcher.add(quad), batcher.add(quad)], [Ok(()), Err(BatchError::Full)]);
    assert_eq!(batcher.build().quads().len(), 2);
    assert_eq!(batcher.add(quad), Err(BatchError::Built));
    assert_eq!(map.declare(&mut batcher, &options), Err(E::Batch(BatchError::Built)));
    batcher.begin();
    assert_eq!((map.declare(&mut batcher, &options), batcher.len()), (Ok(()), 2));
}

#[test]
fn making_a_map_checks_in_order() {
    for (slots, size, layer, origin, expected) in [
        (0, [0, 0], 999, [-40_000, 0], Err(E::MaxAnimations)),
        (257, [1, 1], 0, [0, 0], Err(E::MaxAnimations)),
        (1, [0, 1], 999, [-40_000, 0], Err(E::Size)),
        (256, [1, 0], 0, [0, 0], Err(E::Size)),
        (8, [1, 1], 512, [-40_000, 0], Err(E::DepthLayer)),
        (8, [1, 1], -513, [0, 0], Err(E::DepthLayer)),
        (8, [1, 1], 0, [-32_768, 0], Err(E::CellRange)),
        (8, [1, 2], 0, [0, 32_766], Err(E::CellRange)),
        (8, [MAX, MAX], 0, [i32::MAX, 1], Err(E::CellRange)),
        (1, [1, 1], 511, [-32_767, 32_766], Ok(())),
        (256, [65_534, 1], -512, [-32_767, 0], Ok(())),
    ] {
        let config = TileMapConfig::new(size)
            .with_max_animations(slots)
            .with_depth_layer(layer)
            .with_origin(origin);
        assert_eq!(TileMap::new(config).map(drop), expected, "{config:?}");
    }
    assert_eq!(TileMapConfig::new([1, 1]).max_animations, 8);
}

#[test]
fn setting_a_tile_checks_in_order_and_a_refusal_changes_nothing() {
    let mut map = filled(TileMapConfig::new([2, 2]).with_origin([-1, 5]), |_| Tile::new(1));
    for (cell, height, animation, expected) in [
        ([-2, 5], 9_999, 9, Err(E::Position)),
        ([1, 5], 0, 0, Err(E::Position)),
        ([0, 7], 0, 0, Err(E::Position)),
        ([i32::MAX, i32::MIN], 0, 0, Err(E::Position)),
        ([0, 6], 2_048, 9, Err(E::Height)),
        ([0, 6], -2_048, 0, Err(E::Height)),
        ([0, 6], i32::MIN, 0, Err(E::Height)),
        ([0, 6], 0, 9, Err(E::AnimationId)),
        ([0, 6], 2_047, 8, Ok(())),
        ([-1, 5], -2_047, 0, Ok(())),
    ] {
        let (before, tile) =
            (map.tile(cell), Tile::new(2).with_height(height).with_animation(animation));
        assert_eq!(map.set_tile(cell, Some(tile)), expected);
        assert_eq!(map.tile(cell), expected.map_or(before, |()| Some(tile)));
    }
}

#[test]
fn rebuilding_is_all_or_nothing_and_ends_as_setting_does() {
    let config = TileMapConfig::new([3, 1]);
    let mut rebuilt = filled(config, Tile::new);
    let before = declared(&rebuilt);
    assert_eq!(rebuilt.rebuild(&[None; 2]), Err(E::Length));
    assert_eq!(rebuilt.rebuild(&[None; 4]), Err(E::Length));
    assert_eq!(
        rebuilt.rebuild(&[None, None, Some(Tile::new(0).with_height(2_048))]),
        Err(E::Height)
    );
    assert_eq!(declared(&rebuilt), before);

    let (tiles, mut set) = (
        [Some(Tile::new(4).with_height(3)), None, Some(Tile::new(5))],
        TileMap::new(config).unwrap(),
    );
    rebuilt.rebuild(&tiles).unwrap();
    (0..3).for_each(|x| set.set_tile([x, 0], tiles[x as usize]).unwrap());
    assert_eq!(declared(&rebuilt), declared(&set));
    assert_eq!(declared(&set).len(), 2);
}

#[test]
fn setting_an_animation_checks_in_order() {
    let (none, wide) = (SheetLayout::new([0, 1], 1, 1), |width| SheetLayout::new([width, 1], 2, 1));
    for (id, frames, ticks, layout, expected) in [
        (0, 0, 0, none, Err(E::AnimationId)),
        (9, 1, 1, SHEET, Err(E::AnimationId)),
        (1, 0, 0, none, Err(E::FrameCount)),
        (1, 65, 1, SHEET, Err(E::FrameCount)),
        (1, 2, 0, none, Err(E::FrameTicks)),
        (1, 2, 1, none, Err(E::ZeroExtent)),
        (1, 3, 1, wide(MAX), Err(E::FramesPastLayout)),
        (1, 2, 1, wide(1 << 23).with_spacing(1), Err(E::SheetSize)),
        (1, 2, 1, wide(1 << 31), Err(E::SheetSize)),
        (
            1,
            1,
            1,
            SheetLayout::new([MAX; 2], MAX, MAX).with_spacing(MAX).with_border(MAX),
            Err(E::SheetSize),
        ),
        (1, 2, 1, wide(1 << 23), Ok(())),
        (8, 64, MAX, SHEET, Ok(())),
    ] {
        let mut map = TileMap::new(TileMapConfig::new([1, 1])).unwrap();
        assert_eq!(map.set_animation(id, frames, ticks, layout), expected);
        assert_eq!(map.animation_frame(id).is_some(), expected.is_ok());
    }
}

#[test]
fn two_animations_run_on_their_own_and_setting_one_resets_its_phase() {
    let mut map = filled(TileMapConfig::new([3, 1]), |index| {
        Tile::new(0).with_animation([1, 2, 1][index as usize])
    });
    map.set_animation(1, 4, 2, SHEET).unwrap();
    map.set_animation(2, 3, 5, SHEET).unwrap();
    let (start, frames) = (declared(&map), |map: &TileMap| {
        declared(map).iter().map(|quad| quad.frame).collect::<Vec<_>>()
    });
    for tick in 0..120 {
        assert_eq!(frames(&map), [tick / 2 % 4, tick / 5 % 3, tick / 2 % 4]);
        assert_eq!(Ok(declared(&map)[1].uv), SHEET.frame_uv(tick / 5 % 3, [128, 128]));
        map.advance();
    }
    assert_eq!(declared(&map), start);
    (0..7).for_each(|_| map.advance());
    assert_eq!(map.set_animation(1, 0, 2, SHEET), Err(E::FrameCount));
    assert_eq!(frames(&map), [3, 1, 3]);
    map.set_animation(1, 4, 2, SHEET).unwrap();
    map.advance();
    assert_eq!(frames(&map), [0, 1, 0]);
}

#[test]
fn static_tiles_carry_the_options_unless_they_have_a_frame() {
    let (shared, own) = (Uv { u1: 0.5, ..Uv::FULL }, Uv { v1: 0.25, ..Uv::FULL });
    let mut map = filled(TileMapConfig::new([2, 1]), |index| {
        [Tile::new(3), Tile::new(4).with_frame(9, own)][index as usize]
    });
    let (mut batcher, options) = (Batcher::new(4), DeclareOptions::new(shared, 6, Blend::Additive));
    map.declare(&mut batcher, &options).unwrap();
    map.set_tile([1, 0], Some(Tile::new(0).with_animation(2))).unwrap();
    assert_eq!(map.declare(&mut batcher, &options), Err(E::UnsetSlot(2)));
    let quads: Vec<_> = batcher
        .build()
        .quads()
        .map(|quad| (quad.position, quad.frame, quad.uv, quad.group))
        .collect();
    let group = |atlas| Group::new(atlas, 6, Blend::Additive);
    assert_eq!(
        quads,
        [
            (WorldPos::new(0.5, 0.5), 0, shared, group(3)),
            (WorldPos::new(1.5, 0.5), 9, own, group(4))
        ]
    );
}

#[test]
fn parallax_layers_are_checked() {
    let (layer, mut layers) =
        (ParallaxLayer::new(ParallaxSource::TileMap, -2), ParallaxLayers::new(1));
    assert_eq!(layers.set(1, layer), Err(ParallaxError::Id));
    for bad in [[f64::NAN, 0.0], [0.0, f64::INFINITY]] {
        for wrong in [layer.with_factor(bad), layer.with_center(bad), layer.with_offset(bad)] {
            assert_eq!(layers.set(0, wrong), Err(ParallaxError::NotFinite));
        }
    }
    assert_eq!(
        layers.set(0, ParallaxLayer::new(ParallaxSource::Image, 512)),
        Err(ParallaxError::DepthLayer)
    );
    assert_eq!(layers.get(0), None);

    let map = filled(TileMapConfig::new([1, 1]).with_depth_layer(-2), Tile::new);
    for (layer, id, built, expected, added) in [
        (layer, 0, true, Err(E::Batch(BatchError::Built)), 0),
        (layer, 1, false, Err(E::UnsetLayer), 0),
        (ParallaxLayer::new(ParallaxSource::Image, 0), 0, false, Err(E::LayerSource), 0),
        (ParallaxLayer::new(ParallaxSource::TileMap, -1), 0, false, Err(E::LayerDepth), 0),
        (layer.with_enabled(false), 0, false, Ok(()), 0),
        (layer.with_offset([f64::MAX, f64::MIN]), 0, false, Ok(()), 1),
    ] {
        let mut batcher = Batcher::new(1);
        if built {
            batcher.build();
        }
        let result = map.declare_under(
            &mut batcher,
            &DeclareOptions::default(),
            &one_layer(layer),
            id,
            WorldPos::default(),
        );
        assert_eq!((result, batcher.len()), (expected, added));
    }
}

#[test]
fn parallax_tiles_are_keyed_at_their_moved_centres() {
    let layer = ParallaxLayer::new(ParallaxSource::TileMap, ParallaxLayer::BACKGROUND);
    let layers =
        one_layer(layer.with_factor([0.25; 2]).with_center([4.0; 2]).with_offset([1.0, 2.0]));
    for math in [KeyMath::Fixed, KeyMath::Float] {
        let config = TileMapConfig::new([4, 4]).with_depth_layer(-2).with_key_math(math);
        let map = filled(config, |index| Tile::new(index).with_height(index as i32 % 4));
        for camera in [
            WorldPos::new(10.0, 6.0),
            WorldPos::new(-3.125, 0.0),
            WorldPos::new(30_000.5, 29_000.25),
        ] {
            let mut batcher = Batcher::new(16);
            map.declare_under(&mut batcher, &DeclareOptions::default(), &layers, 0, camera)
                .unwrap();
            let quads: Vec<Quad> = batcher.build().groups().flat_map(|(_, quads)| quads).collect();
            let [dx, dy] = layers.get(0).unwrap().world_offset(camera);
            for (quad, index) in quads.iter().zip(0..) {
                let (x, y) = (f64::from(index % 4) + 0.5 + dx, f64::from(index / 4) + 0.5 + dy);
                let key = match math {
                    KeyMath::Float => DepthKey::float([x as f32, y as f32], index % 4, -2),
                    _ => DepthKey::fixed(WorldPos::new(x, y), index % 4, -2),
                };
                assert_eq!((quad.position, quad.key), (WorldPos::new(x, y), key));
            }
            if camera == WorldPos::new(10.0, 6.0) {
                assert_eq!(
                    [quads[0].key.to_bits(), quads[4].key.to_bits()],
                    [0x7FA0_0060, 0x7FA0_0070]
                );
            }
        }
    }
}

#[test]
fn uv_conversions_allocate_nothing() {
    let counted = allocation_counter::measure(|| {
        (0..1_000).for_each(|index| {
            assert!(std::hint::black_box(SHEET).frame_uv(index % 64, [128, 128]).is_ok())
        });
    });
    assert_eq!(counted.count_total, 0);
    assert_eq!(allocation_counter::measure(|| drop(std::hint::black_box(vec![1]))).count_total, 1);
}

#[test]
fn frames_allocate_nothing() {
    let tile = |index| Tile::new(index % 5).with_height(index as i32 % 7).with_animation(index % 2);
    let mut maps = [(16, 0), (8, -2)]
        .map(|(side, layer)| filled(TileMapConfig::new([side; 2]).with_depth_layer(layer), tile));
    maps.iter_mut().for_each(|map| map.set_animation(1, 4, 3, SHEET).unwrap());
    let layers = one_layer(ParallaxLayer::new(ParallaxSource::TileMap, -2).with_factor([0.5; 2]));
    let (mut batcher, options) = (Batcher::new(320), DeclareOptions::default());
    let counted = allocation_counter::measure(|| {
        for tick in 0..1_000 {
            maps.iter_mut().for_each(TileMap::advance);
            batcher.begin();
            maps[0].declare(&mut batcher, &options).unwrap();
            maps[1]
                .declare_under(&mut batcher, &options, &layers, 0, WorldPos::new(tick.into(), 0.0))
                .unwrap();
            assert_eq!(
                batcher.build().groups().map(|(_, quads)| quads.count()).sum::<usize>(),
                320
            );
        }
    });
    assert_eq!(counted.count_total, 0);
}
