//! What a texture's name asks for.
//!
//! Names are matched against lower-case patterns, in any case. A `%` stands for any letters.

use crate::BrushContents;

/// The clipping hulls, as bits by their numbers.
pub(crate) const EVERY_HULL: u8 = 0b1110;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextureKind {
    Plain(BrushContents),
    /// Drawn, with no lightmap.
    Unlit(BrushContents),
    NoDraw(BrushContents),
    /// Not drawn, and it overrules the other sides on what the brush holds.
    Contents(BrushContents),
    /// Not drawn, and with no say in what the brush holds.
    Null,
    /// Ignored, like the sides of a hint brush that are not its hint.
    Skip,
    Hint,
    /// Solid in these clipping hulls alone.
    Clip(u8),
    /// Solid in hull 0 alone.
    NoClip,
    /// The brush only marks a place.
    Marker(Marker),
}

impl TextureKind {
    pub fn is_drawn(self) -> bool {
        matches!(self, Self::Plain(_) | Self::Unlit(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marker {
    Origin,
    Bounds,
    /// The part of a map to compile or to leave out.
    Region,
}

/// What makes an ambient sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ambient {
    /// Water.
    Water,
    /// Slime, which sounds like water.
    Slime,
    /// The wind.
    Sky,
    /// Lava.
    Lava,
}

#[derive(Clone)]
pub(crate) struct TextureRules {
    /// The first that matches is the one. Any other texture is plain and solid.
    pub kinds: &'static [(&'static str, TextureKind)],
    /// The kinds that decide what a brush holds whatever its other sides say, the strongest first.
    pub overruling: &'static [fn(TextureKind) -> bool],
    /// Whether the first side decides when the sides still disagree, as the game's maps rely on.
    pub first_side_decides: bool,
    /// Those that keep their side, or their whole brush, from growing in the clipping hulls.
    pub bevels: &'static [&'static str],
    pub bevel_brushes: &'static [&'static str],
    /// For a new hint brush: that of the hint, and that of its other sides.
    pub hint_brush: [&'static str; 2],
    /// Those that are heard, and their channels.
    pub ambient: &'static [(&'static str, Ambient, u8)],
    /// The first letters that make the engine take a name for a frame.
    pub frame_marks: &'static [u8],
    /// Whether the sky is drawn from its texture, and not from pictures outside the level.
    pub sky_is_textured: bool,
    /// Those to which the original engine gives no lightmap, by their names alone.
    pub never_lit: &'static [&'static str],
    /// Whether it gives none to any other face that is flagged special.
    pub heeds_special_flag: bool,
    /// Those whose faces no leaf marks, so that they cast shadows and are never drawn.
    pub unmarked: &'static [&'static str],
}

impl TextureRules {
    pub fn kind(&self, name: &[u8]) -> TextureKind {
        let matches = matcher(name);
        let known = self.kinds.iter().find(|(pattern, _)| matches(pattern));
        known.map_or(TextureKind::Plain(BrushContents::Solid), |&(_, kind)| kind)
    }
}

pub(crate) fn matches_any(name: &[u8], patterns: &[&str]) -> bool {
    patterns.iter().copied().any(matcher(name))
}

fn matcher(name: &[u8]) -> impl Fn(&str) -> bool {
    // Nearly every name fails at its first letter.
    let first = name.first().map(u8::to_ascii_lowercase);
    move |pattern| [first, Some(b'%')].contains(&pattern.bytes().next()) && matches(name, pattern)
}

#[cold]
fn matches(name: &[u8], pattern: &str) -> bool {
    let Some((start, end)) = pattern.split_once('%') else {
        return name.eq_ignore_ascii_case(pattern.as_bytes());
    };
    name.len() >= start.len() + end.len()
        && name[..start.len()].eq_ignore_ascii_case(start.as_bytes())
        && name[name.len() - end.len()..].eq_ignore_ascii_case(end.as_bytes())
}
