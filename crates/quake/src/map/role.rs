//! What a brush does, going by its textures together and by its entity.

use drova_formats::quake::map::{Brush, Side};
use drova_formats::quake::{ContentsCode, Entity};

use super::entities::{class, is_world};
use crate::contents::BrushContents::{self, Empty, Fence, Sky, Solid, VisBlocker};
use crate::contents::DetailLevel::{self, Detail, Illusionary, Structural};
use crate::game::{EVERY_HULL, Game, Marker, TextureKind, matches_any};

/// What a brush does, apart from its shape.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Role {
    pub detail: DetailLevel,
    /// What it puts in hull 0.
    pub contents: BrushContents,
    /// The clipping hulls that it is solid in, as bits by their numbers.
    pub clip_hulls: u8,
    /// Whether its faces are seen from inside too.
    pub is_mirrored: bool,
    /// Whether it keeps its faces within other brushes of its kind.
    pub keeps_faces: bool,
    /// Whether it is detail that a face of the structure may run on under.
    pub spares_faces: bool,
    /// Whether its sides ask for different contents, so that only their order decides.
    pub is_mixed: bool,
    pub line: usize,
}

/// What one side of a brush does.
#[derive(Clone, Copy)]
pub(crate) struct SideRole {
    pub texture: TextureKind,
    pub is_drawn: bool,
    /// Whether it stays where it is in the clipping hulls.
    pub is_bevel: bool,
}

impl Role {
    pub fn is_structural_solid(&self) -> bool {
        (self.detail, self.contents) == (Structural, Solid)
    }

    /// Whether it seals every hull.
    pub fn is_wall_to_all(&self) -> bool {
        self.seals_at(Structural) && self.clip_hulls == EVERY_HULL
    }

    /// Whether it would seal, if all from this level up were structure.
    pub fn seals_at(&self, level: DetailLevel) -> bool {
        self.detail >= level && self.contents.is_barrier()
    }

    /// The role of a brush, and of each of its sides.
    pub fn of(brush: &Brush<'_>, entity: &Entity, game: &Game) -> (Self, Vec<SideRole>) {
        let rules = &game.textures;
        let kinds: Vec<_> = brush.sides.iter().map(|side| rules.kind(&side.texture)).collect();
        let role = Self { line: brush.line, ..Self::of_kinds(&kinds, entity, game) };
        let is_drawn = role.contents != Empty && !entity.flag("zhlt_invisible");
        let is_all_bevels =
            brush.sides.iter().any(|side| matches_any(&side.texture, rules.bevel_brushes));
        let side = |(side, texture): (&Side<'_>, TextureKind)| SideRole {
            texture,
            is_drawn: is_drawn && texture.is_drawn(),
            is_bevel: is_all_bevels || matches_any(&side.texture, rules.bevels),
        };
        (role, brush.sides.iter().zip(kinds).map(side).collect())
    }

    fn of_kinds(kinds: &[TextureKind], entity: &Entity, game: &Game) -> Self {
        let mut claims = kinds.iter().copied().filter_map(claim);
        let mut rules = game.textures.overruling.iter();
        let overruling = rules.find_map(|rule| kinds.iter().copied().find(|&kind| rule(kind)));
        let (first, is_hollow) = (claims.next(), overruling == Some(TextureKind::Contents(Empty)));
        let is_ignored = kinds.contains(&TextureKind::Hint)
            || kinds.iter().all(|&kind| kind == TextureKind::Skip)
            || is_hollow && first.is_none();
        let strongest = overruling.and_then(claim).or(first).unwrap_or((Solid, EVERY_HULL));
        let (mut contents, mut clip_hulls) = if is_ignored { (Empty, 0) } else { strongest };

        let (class, mirrors) = (class(entity), entity.flag("_mirrorinside"));
        if !is_world(entity) && game.entities.models_are_solid && contents != Empty {
            (contents, clip_hulls) = (Solid, EVERY_HULL);
        }
        let keeps_faces = entity.flag("_noclipfaces");
        // Faces within a brush entity, or that look into it, need its inside to be seen through.
        if !is_world(entity) && contents == Solid && !is_hollow && (mirrors || keeps_faces) {
            contents = Fence;
        }
        let is_detail = match (class.as_str(), game.entities.detail_key) {
            ("func_detail" | "func_group", Some(key)) => entity.flag(key),
            _ => class.starts_with("func_detail"),
        };
        let mut detail = if is_detail { Detail } else { Structural };
        match class.as_str() {
            _ if is_hollow && contents != Empty => {
                (detail, contents, clip_hulls) = (Illusionary, Solid, 0)
            }
            "func_detail_illusionary" => {
                (detail, clip_hulls) = (if contents == Solid { Illusionary } else { Detail }, 0)
            }
            "func_illusionary_visblocker" if contents != Empty => {
                (contents, clip_hulls) = (VisBlocker, 0)
            }
            "func_detail_fence" if contents == Solid => contents = Fence,
            _ => {}
        }
        if contents == Sky {
            detail = Structural;
        }
        let hulls = entity.number("_hulls").map(|mask| mask as u8).filter(|&mask| mask != 0);
        if !is_world(entity) && hulls.is_some_and(|hulls| hulls & 1 == 0) {
            contents = Empty;
        }
        if entity.flag("zhlt_noclip") || kinds.contains(&TextureKind::NoClip) {
            clip_hulls = 0;
        }
        Self {
            detail,
            contents,
            clip_hulls: clip_hulls & hulls.unwrap_or(!0),
            is_mirrored: mirrors
                || contents.is_liquid() && entity.number("_mirrorinside").is_none(),
            keeps_faces,
            spares_faces: detail == Detail && spares_faces(entity, game),
            is_mixed: overruling.is_none()
                && first.is_some_and(|first| claims.any(|other| other.0 != first.0)),
            line: 0,
        }
    }
}

/// Quake's detail splits the faces that it touches, unless it is a wall. Half-Life's does only if it
/// is told to chop down to the world's level.
fn spares_faces(entity: &Entity, game: &Game) -> bool {
    let number = |key| entity.number(key).unwrap_or(0.0);
    class(entity) == "func_detail_wall"
        || game.entities.detail_key.is_some_and(|level| number("zhlt_chopdown") < number(level))
}

/// What a side would have its brush hold, and the clipping hulls that it would be solid in.
fn claim(kind: TextureKind) -> Option<(BrushContents, u8)> {
    use TextureKind::{Clip, Contents, NoDraw, Plain, Unlit};
    match kind {
        Contents(Empty) => None,
        Plain(contents) | Unlit(contents) | NoDraw(contents) | Contents(contents) => {
            Some((contents, if contents.is_liquid() { 0 } else { EVERY_HULL }))
        }
        Clip(hulls) => Some((Empty, hulls)),
        _ => None,
    }
}

/// What a brush marks, if that is all that it does.
pub(crate) fn marker(brush: &Brush<'_>, game: &Game) -> Option<Marker> {
    let mut kinds = brush.sides.iter().map(|side| game.textures.kind(&side.texture));
    let first = kinds.next()?;
    let TextureKind::Marker(marker) = first else { return None };
    kinds.all(|kind| kind == first).then_some(marker)
}

/// What a brush of a map is in the list, unless it is left out. As in ericw-tools, those of a brush
/// entity are all solid or clip.
pub(crate) fn listed_contents(role: &Role, is_in_world: bool) -> Option<ContentsCode> {
    let stops_movers = role.clip_hulls != 0;
    match role.contents {
        _ if role.detail == DetailLevel::Illusionary => None,
        BrushContents::Empty => stops_movers.then_some(ContentsCode::CLIP),
        BrushContents::VisBlocker | BrushContents::Translucent => None,
        contents if !contents.is_liquid() && !stops_movers => None,
        _ if !is_in_world => Some(ContentsCode::SOLID),
        BrushContents::Current(_) => Some(ContentsCode::WATER),
        contents => Some(contents.code()),
    }
}
