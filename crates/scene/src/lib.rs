//! A compiled level in neutral form. Front ends make scenes; the renderer knows nothing else.
//!
//! Internal to `drova`, which alone is stable.

mod material;
mod placeholder;
#[cfg(feature = "build")]
mod scene;
#[cfg(feature = "build")]
mod sets;
mod shape;
#[cfg(feature = "build")]
pub mod srgb;
#[cfg(feature = "build")]
mod sweep;
mod texture;
mod tolerance;
mod walker;

pub use self::material::{Blend, Light, Material, Skin, Sky};
#[cfg(feature = "build")]
pub use self::scene::{Scene, Setting, Start};
#[cfg(feature = "build")]
pub use self::sets::{InSight, VisibleSets};
pub use self::shape::{Shape, nearest_on, sweep_sphere};
#[cfg(feature = "build")]
pub use self::sweep::{Collider, sweep};
pub use self::texture::Texture;
pub use self::walker::{Impact, Trace, Walker};
