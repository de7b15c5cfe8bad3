//! What a compiler has to say, as plain values. The caller decides how to show them.
//!
//! Internal to `drova`, which alone is stable.

mod code;
mod diagnostic;
mod limit;
mod progress;

pub use code::Code;
pub use diagnostic::{Diagnostic, Severity};
pub use limit::Limit;
pub use progress::{Cancelled, Progress};
