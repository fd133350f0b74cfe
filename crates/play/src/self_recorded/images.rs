//! Putting the images that a recording names into it.
//!
//! A game gives absolute paths, which must not reach a golden, and an image that it wrote itself is gone
//! with its scratch folder.

use std::io::{BufRead, Write};
use std::path::Path;

use laige_core::error::Problem;
use laige_core::io::files::tidy;
use laige_core::picture::Image;
use laige_core::text::slashed;
use laige_recording::line::{Key, Line};
use serde::Deserialize;
use serde_json::Value;

use crate::failure::Failure;
use crate::lines;
use crate::sandbox::Sandbox;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ImageLine {
    texture: Value,
    name: Option<String>,
    image: String,
}

/// Copies the first `count` lines. Each keeps its number, and a wrong one is left for the reader.
pub(super) fn copy_with_images(
    text: impl BufRead,
    count: u64,
    out: &mut impl Write,
    sandbox: &Sandbox<'_>,
) -> Result<(), Failure> {
    for (line, number) in text.split(b'\n').zip(1..=count) {
        let line = line?;
        let names_image = memchr::memmem::find(&line, br#""image""#).is_some();
        match names_image.then(|| with_texels(&line, sandbox)).flatten() {
            Some(Ok(whole)) => write!(out, "{whole}")?,
            Some(Err(why)) => {
                return Err(Problem::new(format!("line {number} of its recording: {why}")).into());
            }
            None => out.write_all(&line)?,
        }
        out.write_all(b"\n")?;
    }
    Ok(())
}

/// The line with texels in the place of its image, if it is a sound line that names one.
fn with_texels(line: &[u8], sandbox: &Sandbox<'_>) -> Option<Result<Line, String>> {
    let ImageLine { texture, name, image: written } = serde_json::from_slice(line).ok()?;
    let key = match texture {
        Value::String(text) => Key::Text(text.into()),
        Value::Number(number) => Key::Number(
            number
                .as_i128()
                .or(number.as_f64().filter(|it| it.fract() == 0.0).map(|it| it as i128))?,
        ),
        _ => return None,
    };
    let written = written.replace('\\', "/");
    let path = sandbox.scratch.path().join(&written);
    let shown = portable_name(Path::new(&written), &sandbox.project);
    let image = Image::open(sandbox.real_path(&path));
    let texels = image.and_then(|image| lines::texels(image.size(), image.as_rgba()));
    Some(match texels {
        Ok(texels) => Ok(Line::Texture { key, name: Some(name.unwrap_or(shown).into()), texels }),
        Err(error) => Err(format!("cannot load {shown}: {}", error.problems()[0].message())),
    })
}

/// The path from the project's folder, or the name alone of a file that lies elsewhere.
fn portable_name(path: &Path, project: &Path) -> String {
    let path = tidy(path);
    let roots = [tidy(project), project.canonicalize().unwrap_or(project.into())];
    match roots.iter().find_map(|root| path.strip_prefix(root).ok()) {
        Some(within) => slashed(within),
        None if path.is_relative() => slashed(&path),
        None => path.file_name().unwrap_or_default().to_string_lossy().into(),
    }
}
