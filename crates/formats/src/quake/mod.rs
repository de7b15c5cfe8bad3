//! The files of Quake and Half-Life.

pub mod bsp;
mod entities;

pub use entities::Entity;
