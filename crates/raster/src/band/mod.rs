//! Drawing the triangles that reach one band of rows.
//!
//! A triangle that comes to a tinted texture is drawn along its rows, in `spans`, or in `floats` if
//! that is what its texels are. Any other is cut into `blocks`, which go through the machine.

mod blocks;
mod floats;
mod rows;
mod spans;

use laige_shader::Error;

pub(crate) use rows::{Band, Rows};

use self::blocks::Blocks;
use crate::encoding::Encoding;
use crate::prepared::Prepared;
use crate::wide::Stretch;

impl Band<'_> {
    pub(crate) fn draw(&mut self, jobs: &[Prepared<'_>]) -> Result<(), Error> {
        let (mut blocks, mut stretch) = (Blocks::default(), Stretch::default());
        let (top, bottom) = (self.rows.start, self.rows.end);
        for job in jobs.iter().filter(|job| job.rows.start < bottom && job.rows.end > top) {
            for triangle in job.triangles.iter().filter(|it| it.min.y < bottom && it.max.y > top) {
                if !blocks.can_take(triangle) {
                    blocks.draw(self, job)?;
                }
                let rows = triangle.min.y.max(top)..triangle.max.y.min(bottom);
                let Some(tint) = &job.shadings[triangle.shading].tint else {
                    blocks.add(triangle, rows);
                    continue;
                };
                let encoding = |sampler: u32| job.job.textures[sampler as usize].sampler.encoding;
                match tint.texture.filter(|it| encoding(it.sampler) == Encoding::Float) {
                    Some(sample) => floats::draw(self, job, (tint, sample), triangle, rows),
                    None => spans::draw(self, job, tint, triangle, rows, &mut stretch),
                }
            }
            blocks.draw(self, job)?;
        }
        Ok(())
    }
}
