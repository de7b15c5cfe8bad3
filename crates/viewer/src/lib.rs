//! The viewer without its window: keys and time in, frames out, and the rebuild after a save.
//!
//! Internal to `drova`, which alone is stable.

mod hud;
mod level;
mod overlay;
mod rebuild;
mod viewer;

pub use self::level::Level;
pub use self::rebuild::{Host, Rebuilder, SharedEye, Update};
pub use self::viewer::{Key, Viewer};
