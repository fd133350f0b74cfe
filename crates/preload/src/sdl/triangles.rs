//! The draws that a quad cannot say: other shapes, gradients, filtering, parts of texels and custom blends.

use super::abi::{self, Texture};
use super::canvas::Image;
use super::mesh::{self, Vertex};
use super::painter::Painter;
use super::{blend, uploads};
use crate::geometry::{FRect, Place};
use crate::protocol::{self, Mesh};

impl Painter<'_> {
    /// Draws triangles in the game's coordinates, whose `texel`s are fractions of the texture's size.
    pub(crate) fn triangles(&mut self, texture: Texture, vertices: Option<Vec<Vertex>>) {
        let Some(vertices) = vertices else { return self.is_doubtful = true };
        let size = match texture {
            Texture::NULL => FRect::default(),
            _ => match self.source(texture, None) {
                Some(whole) => whole,
                None => return,
            },
        };
        let in_texels = |&vertex: &Vertex| {
            let [u, v] = vertex.texel;
            Vertex {
                texel: if size.w > 0.0 { [u * size.w, v * size.h] } else { [0.0; 2] },
                ..vertex
            }
        };
        let is_inside = size.w == 0.0
            || vertices.iter().flat_map(|it| it.texel).all(|it| (0.0..=1.0).contains(&it));
        match mesh::quads(&Vec::from_iter(vertices.iter().map(in_texels))).filter(|_| is_inside) {
            Some(quads) => {
                for quad in quads {
                    self.quad(texture, quad.src.to_float(), quad.place, 0, quad.color);
                }
            }
            None => {
                let view = self.view;
                let placed =
                    vertices.iter().map(|&it| Vertex { position: view.point(it.position), ..it });
                self.mesh(texture, placed, abi::repeats(self.renderer, !is_inside));
            }
        }
    }

    /// Draws a quad, which is in the target's pixels already, as two triangles.
    pub(super) fn mesh_quad(
        &mut self,
        texture: Texture,
        src: FRect,
        place: Place,
        flip: u32,
        color: [u8; 4],
    ) {
        let size = self.canvas.get(&Image::Texture(texture)).map_or([1; 2], |texels| texels.size);
        let Place { o, a, b } = place;
        let corner = |[across, down]: [f32; 2]| {
            let flipped = |part: f32, bit| if flip & bit == 0 { part } else { 1.0 - part };
            let texel = [src.x + flipped(across, 1) * src.w, src.y + flipped(down, 2) * src.h];
            Vertex {
                position: [0, 1].map(|axis| o[axis] + across * a[axis] + down * b[axis]),
                color,
                texel: [0, 1].map(|axis| texel[axis] / size[axis] as f32),
            }
        };
        let corners = [[0., 0.], [1., 0.], [1., 1.], [0., 0.], [1., 1.], [0., 1.]];
        self.mesh(texture, corners.map(corner), [false; 2]);
    }

    fn mesh(
        &mut self,
        texture: Texture,
        vertices: impl IntoIterator<Item = Vertex>,
        repeats: [bool; 2],
    ) {
        let is_textured = texture != Texture::NULL;
        self.canvas.count_draw();
        self.set_clip();
        let mut source = None;
        if is_textured {
            uploads::apply_palette(self.canvas, texture);
            let Some(key) = self.canvas.source(&Image::Texture(texture)) else { return };
            source = Some(key);
        }
        let scale = abi::color_scale(self.renderer);
        let vertex = |Vertex { position, color, texel }| {
            let [r, g, b, a] = color.map(|level| f32::from(level) / 255.0);
            let uv = if is_textured { texel } else { [0.0; 2] };
            protocol::Vertex { position, color: [r * scale, g * scale, b * scale, a], uv }
        };
        let mesh = Mesh {
            source,
            vertices: vertices.into_iter().map(vertex).collect(),
            size: self.size.map(i32::cast_unsigned),
            is_linear: is_textured && abi::is_linear(texture),
            repeats,
            blend: blend::composed(self.blend_mode(texture)),
            writes_alpha: self.keeps_alpha,
        };
        self.canvas.writer.mesh(mesh);
    }
}
