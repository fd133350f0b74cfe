//! Encoding PNG.

use std::io::{self, Write};

use super::Image;

pub(super) fn encode(image: &Image, out: &mut dyn Write) -> io::Result<()> {
    let [width, height] = image.size();
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.as_rgba())?;
    Ok(writer.finish()?)
}
