//! What a caller may choose about loading.

/// How files are loaded.
///
/// ```no_run
/// use laige_scene::{LoadOptions, Scene};
///
/// let options = LoadOptions::default().level("Cave").hide_layer("Collision*");
/// let scene = Scene::load_with("world.ldtk", &options)?;
/// # Ok::<(), laige_scene::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    pub(super) level: Option<String>,
    pub(super) hidden: Vec<String>,
    pub(super) shown: Vec<String>,
    pub(super) tick_rate: Option<f64>,
    pub(super) allow_unsupported: bool,
}

impl LoadOptions {
    /// Picks a level of an LDtk project, in place of its first. A file without levels is refused.
    #[must_use]
    pub fn level(self, name: impl Into<String>) -> Self {
        Self { level: Some(name.into()), ..self }
    }

    /// Leaves out the layers that a glob matches, by name, by path or by a group that holds them.
    /// It may be called again for more.
    #[must_use]
    pub fn hide_layer(mut self, glob: impl Into<String>) -> Self {
        self.hidden.push(glob.into());
        self
    }

    /// Draws only the layers that a glob matches, even if the editor hides them, and no level
    /// background. It may be called again for more. [`hide_layer`](Self::hide_layer) wins.
    #[must_use]
    pub fn show_layer(mut self, glob: impl Into<String>) -> Self {
        self.shown.push(glob.into());
        self
    }

    /// Sets the ticks in a second, in place of 60 or a scene's own: from 0.001 to 1,000,000.
    #[must_use]
    pub fn tick_rate(self, ticks_a_second: f64) -> Self {
        Self { tick_rate: Some(ticks_a_second), ..self }
    }

    /// Makes a feature that changes the picture, and is not supported, a warning and not an error.
    #[must_use]
    pub fn allow_unsupported(self, allow: bool) -> Self {
        Self { allow_unsupported: allow, ..self }
    }
}
