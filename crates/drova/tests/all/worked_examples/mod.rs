//! Small scenes whose trees and drawing orders are known.

mod column;
mod cycle;
mod inner_room;
