//! Whether a brush entity is drawn, and how.

use drova_formats::quake::Entity;
use drova_scene::Blend;

use crate::Level;

/// The starts of the classes whose models the game does not draw.
const UNSEEN: [&[u8]; 7] = [
    b"trigger_",
    b"func_ladder",
    b"func_monsterclip",
    b"func_friction",
    b"func_buyzone",
    b"func_bomb_target",
    b"env_bubbles",
];

impl Level {
    /// How the model of the entity with a number is drawn, if it is.
    #[doc(hidden)]
    pub fn blend_of(&self, entity: usize) -> Option<Blend> {
        blend(self.bsp.entities.get(entity)?)
    }
}

/// Whether its class is one that only marks out a space.
pub(crate) fn is_unseen(entity: &Entity) -> bool {
    UNSEEN.iter().any(|start| entity.class().starts_with(start))
}

/// By Half-Life's `rendermode`, or the `alpha` of Quake's ports.
pub(crate) fn blend(entity: &Entity) -> Option<Blend> {
    let number = |key| entity.number(key).unwrap_or(0.0) as f32;
    let (amount, alpha) = ((number("renderamt") / 255.0).clamp(0.0, 1.0), number("alpha"));
    match number("rendermode") as u8 {
        _ if is_unseen(entity) => None,
        0 if alpha > 0.0 && alpha < 1.0 => Some(Blend::Translucent(alpha)),
        0 => Some(Blend::Solid),
        _ if amount == 0.0 => None,
        3 | 5 => Some(Blend::Additive(amount)),
        1 | 2 if amount < 1.0 => Some(Blend::Translucent(amount)),
        _ => Some(Blend::Solid),
    }
}
