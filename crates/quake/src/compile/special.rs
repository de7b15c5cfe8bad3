//! What each game makes of a texture's name.

use drova_formats::quake::bsp::Format;

use super::medium::Fill;

/// The clipping hulls, as bits by their numbers.
pub(super) const EVERY_HULL: u8 = 0b1110;

/// What a texture's name asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Special {
    Plain(Fill),
    /// Drawn, with no lightmap.
    Unlit(Fill),
    /// Not drawn.
    Unseen(Fill),
    /// Not drawn, and it overrules the other sides on what the brush holds.
    Contents(Fill),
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Marker {
    Origin,
    Bounds,
    /// The part of a map to compile or to leave out.
    Region,
}

/// SDHLT goes by the start of a name, and the first here that fits is the one.
const HALF_LIFE: &[(&str, Special)] = &[
    ("hintskip", Special::Skip),
    ("hint", Special::Hint),
    ("splitface", Special::Hint),
    ("skip", Special::Contents(Fill::Empty)),
    ("contentempty", Special::Contents(Fill::Empty)),
    ("contentsolid", Special::Contents(Fill::Solid)),
    ("contentwater", Special::Contents(Fill::Water)),
    ("contentsky", Special::Contents(Fill::Sky)),
    ("noclip", Special::NoClip),
    ("nullnoclip", Special::NoClip),
    ("null", Special::Null),
    ("bevel", Special::Null),
    ("solidhint", Special::Null),
    ("aaatrigger", Special::Null),
    ("cliphull1", Special::Clip(1 << 1)),
    ("cliphull2", Special::Clip(1 << 2)),
    ("cliphull3", Special::Clip(1 << 3)),
    ("clip", Special::Clip(EVERY_HULL)),
    ("origin", Special::Marker(Marker::Origin)),
    ("boundingbox", Special::Marker(Marker::Bounds)),
    ("sky", Special::Unlit(Fill::Sky)),
    ("env_sky", Special::Unlit(Fill::Sky)),
    ("translucent", Special::Plain(Fill::Translucent)),
    ("@", Special::Plain(Fill::Translucent)),
    ("!lava", Special::Unlit(Fill::Lava)),
    ("!slime", Special::Unlit(Fill::Slime)),
    ("!cur_0", Special::Unlit(Fill::Current(0))),
    ("!cur_90", Special::Unlit(Fill::Current(1))),
    ("!cur_180", Special::Unlit(Fill::Current(2))),
    ("!cur_270", Special::Unlit(Fill::Current(3))),
    ("!cur_up", Special::Unlit(Fill::Current(4))),
    ("!cur_dwn", Special::Unlit(Fill::Current(5))),
    ("!", Special::Unlit(Fill::Water)),
];

impl Special {
    pub fn of(name: &[u8], format: Format) -> Self {
        if format == Format::Bsp30 {
            let known = HALF_LIFE.iter().find(|(start, _)| starts_with(name, start));
            return known.map_or(Self::Plain(Fill::Solid), |&(_, special)| special);
        }
        let liquid = |rest: &[u8]| match rest {
            _ if rest.starts_with(b"lava") => Fill::Lava,
            _ if rest.starts_with(b"slime") => Fill::Slime,
            _ => Fill::Water,
        };
        match &name.to_ascii_lowercase()[..] {
            b"hint" => Self::Hint,
            b"hintskip" => Self::Skip,
            b"skip" | b"null" | b"bevel" => Self::Null,
            b"clip" => Self::Clip(EVERY_HULL),
            b"origin" => Self::Marker(Marker::Origin),
            b"region" | b"antiregion" => Self::Marker(Marker::Region),
            b"trigger" => Self::Unlit(Fill::Solid),
            [b'*', rest @ ..] if rest.ends_with(b"skip") => Self::Unseen(liquid(rest)),
            [b'*', rest @ ..] => Self::Unlit(liquid(rest)),
            [b's', b'k', b'y', ..] => Self::Unlit(Fill::Sky),
            _ => Self::Plain(Fill::Solid),
        }
    }

    pub fn is_drawn(self) -> bool {
        matches!(self, Self::Plain(_) | Self::Unlit(_))
    }
}

/// Whether a side stays where it is in the clipping hulls.
pub(super) fn is_bevel(name: &[u8], format: Format) -> bool {
    match format {
        Format::Bsp30 => starts_with(name, "bevel") || starts_with(name, "clipbevel"),
        _ => name.eq_ignore_ascii_case(b"bevel"),
    }
}

/// Whether it makes every side of its brush stay so.
pub(super) fn is_bevel_brush(name: &[u8], format: Format) -> bool {
    format == Format::Bsp30
        && (starts_with(name, "bevelbrush") || starts_with(name, "clipbevelbrush"))
}

pub(super) fn starts_with(name: &[u8], start: &str) -> bool {
    name.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start.as_bytes()))
}
