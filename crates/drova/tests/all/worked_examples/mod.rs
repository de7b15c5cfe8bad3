//! Small scenes whose trees and drawing orders are known.

pub mod column;
mod cycle;
mod figures;
mod inner_room;
