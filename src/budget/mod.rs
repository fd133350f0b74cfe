//! Limits on what a scene may cost, and measuring scenes against them.
//!
//! ```no_run
//! use laige_scene::Renderer;
//! use laige_scene::budget::{Budget, Meter};
//!
//! let mut meter = Meter::new().with_renderer(Renderer::cpu());
//! for budget in Budget::load_all("budgets.json")? {
//!     let reading = meter.measure(&budget.load_scene()?, budget.metric())?;
//!     assert!(reading.value() <= budget.max(), "{} at tick {}", budget.name(), reading.tick());
//! }
//! # Ok::<(), laige_scene::Error>(())
//! ```

mod file;
mod meter;
mod metric;

pub use file::Budget;
pub use meter::{Meter, Reading};
pub use metric::Metric;
