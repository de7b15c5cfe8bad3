//! What a map's hints do for the faces in view, and where new ones would do more.

mod cells;
mod confirm;
mod detail;
mod estimate;
mod group;
mod place;
mod propose;
mod rectangle;
mod review;
mod search;
mod study;

pub use self::detail::CostlyBrush;
pub(crate) use self::place::for_effort;
pub use self::review::{Hint, Review, Verdict};
pub use self::search::Suggestion;
pub use self::study::{Cost, Study};
