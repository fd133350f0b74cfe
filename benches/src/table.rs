//! The table of results, in Markdown. Rows are printed as they are measured.

/// What a ratio has to be.
#[derive(Clone, Copy)]
pub enum Target {
    /// The other's figure is at least this many times ours.
    Faster(f64),
    /// Ours is at most this many times the other's.
    AtMost(f64),
    /// The row is there to give a sense of scale.
    None,
}

pub struct Table {
    pub missed: usize,
}

impl Table {
    pub fn begin() -> Self {
        println!("| Work | laige-scene | Beside | Theirs | Ratio | Target |");
        println!("|---|--:|---|--:|--:|---|");
        Self { missed: 0 }
    }

    pub fn times(&mut self, work: &str, beside: &str, figures: [f64; 2], target: Target) {
        self.row(work, beside, figures, "ms", target);
    }

    pub fn row(&mut self, work: &str, beside: &str, figures: [f64; 2], unit: &str, target: Target) {
        let [ours, theirs] = figures;
        let (faster, as_much) = (theirs / ours, ours / theirs);
        let (ratio, goal, met) = match target {
            Target::Faster(1.0) => (format!("{faster:.1}× faster"), "ahead".into(), faster > 1.0),
            Target::Faster(by) => {
                (format!("{faster:.1}× faster"), format!("{by}× faster"), faster >= by)
            }
            Target::AtMost(by) => {
                (format!("{as_much:.2}×"), format!("at most {by}×"), as_much <= by)
            }
            Target::None => (format!("{as_much:.2}×"), "none".into(), true),
        };
        self.missed += usize::from(!met);
        let verdict = if met { "" } else { ": **missed**" };
        let [ours, theirs] = figures.map(|figure| format!("{} {unit}", rounded(figure)));
        println!("| {work} | {ours} | {beside} | {theirs} | {ratio} | {goal}{verdict} |");
    }
}

fn rounded(figure: f64) -> String {
    let places = usize::from(figure < 100.0) + usize::from(figure < 10.0);
    format!("{figure:.places$}")
}
