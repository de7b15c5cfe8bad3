//! The tags and specials that are messages to the node builder.

use drova_formats::doom::nodes::NodeFormat;
use drova_formats::doom::{Level, Linedef, MapFormat, NONE};
use drova_geom::{DVec2, Side};
use drova_report::{Code, Diagnostic};
use drova_tree::walls::WallTree;
use rustc_hash::FxHashSet;

use crate::Options;
use crate::linedefs::{SCROLL, about, is_scroller};
use crate::walls::Walls;

const FIRST_PRECIOUS_TAG: u16 = 900;
const BLOCKS_SIGHT: u16 = 997;
const NO_SEGS: u16 = 998;
const NOT_IN_BLOCKMAP: u16 = 999;

const SCROLL_OTHER: u16 = 1048;
const TURN_DEGREES: u16 = 1080;
const SET_DEGREES: u16 = 1081;
const TURN_BAMS: u16 = 1082;
const SET_BAMS: u16 = 1083;
const NO_BACK_SEG: u16 = 1084;
const NO_FRONT_SEG: u16 = 1085;
const NO_SEG: u16 = 1086;
const NO_SPLIT: u16 = 1087;

/// The original engine scrolls no more lines than this, and each step of speed takes one.
const MAX_SCROLLERS: usize = 64;

/// Reads a map's lines for tricks, or finds none in any.
pub(crate) struct Tricks {
    /// Whether the specials that no game uses count.
    markers: bool,
    /// Whether tags count too, and the speed of an ordinary scroller.
    ordinary: bool,
    spares_tagged: bool,
    /// The tags that specials act on: a teleporter may well use 999.
    in_use: FxHashSet<u16>,
}

impl Tricks {
    /// Other formats give these numbers other meanings.
    pub fn of(level: &Level, options: &Options) -> Self {
        let is_doom = level.format == MapFormat::Doom;
        let markers = is_doom && !options.no_tricks;
        let ordinary = markers && options.tricks;
        let lines = if ordinary { &level.linedefs[..] } else { &[] };
        let acting =
            lines.iter().filter(|own| !matches!(own.special, 0 | SCROLL | TURN_DEGREES..=NO_SPLIT));
        let in_use = acting.map(|linedef| linedef.tag).collect();
        Self { markers, ordinary, spares_tagged: is_doom && options.precious_tags, in_use }
    }

    fn special(&self, linedef: &Linedef) -> u16 {
        if self.markers { linedef.special } else { 0 }
    }

    fn is_message(&self, tag: u16) -> bool {
        self.ordinary && !self.in_use.contains(&tag)
    }

    fn has_tag(&self, linedef: &Linedef, tag: u16) -> bool {
        linedef.tag == tag
            && matches!(linedef.special, 0 | NO_BACK_SEG..=NO_SPLIT)
            && self.is_message(tag)
    }

    pub fn has_seg(&self, linedef: &Linedef, side: Side) -> bool {
        let special = self.special(linedef);
        special != NO_SEG
            && special != [NO_FRONT_SEG, NO_BACK_SEG][side]
            && !self.has_tag(linedef, NO_SEGS)
    }

    pub fn is_precious(&self, linedef: &Linedef) -> bool {
        let is_tagged = || self.spares_tagged || self.is_message(linedef.tag);
        match self.special(linedef) {
            NO_SPLIT => true,
            TURN_DEGREES..=SET_BAMS => false,
            _ => linedef.tag >= FIRST_PRECIOUS_TAG && is_tagged(),
        }
    }

    /// A warning for each line that was marked only to be kept whole, and was split.
    pub fn split_lines(&self, level: &Level, tree: &WallTree, walls: &Walls) -> Vec<Diagnostic> {
        let is_marked =
            |own: &Linedef| matches!(own.special, 0 | NO_SPLIT) && self.is_precious(own);
        let segs = tree.pieces().iter().filter(|seg| is_marked(walls.linedef(level, seg.wall())));
        let mut marked: Vec<_> = segs.map(|seg| (seg.wall(), seg.side())).collect();
        marked.sort_unstable();
        let twice = marked.windows(2).filter(|pair| pair[0] == pair[1]);
        let mut split: Vec<_> = twice.map(|pair| walls.linedefs[pair[0].0] as usize).collect();
        split.dedup();
        let fault = "is marked not to be split, but was; try another --effort or --optimize";
        split.into_iter().map(|number| about(level, number, Code::SplitLine, fault)).collect()
    }

    /// A warning for the first line that asks for a seg angle, if `format` holds none.
    pub fn lost_angle(&self, level: &Level, format: NodeFormat) -> Option<Diagnostic> {
        let is_lost = |own| !format.has_angles() && self.angle(own, Side::Front, 0).is_some();
        let fault = format!("asks for a seg angle, which {format} nodes do not hold");
        Some(about(level, level.linedefs.iter().position(is_lost)?, Code::LostAngle, &fault))
    }

    pub fn blocks_sight(&self, linedef: &Linedef) -> bool {
        self.has_tag(linedef, BLOCKS_SIGHT)
    }

    pub fn is_in_blockmap(&self, linedef: &Linedef) -> bool {
        !self.has_tag(linedef, NOT_IN_BLOCKMAP)
    }

    /// The angle of a seg, in 65,536ths of a turn, if it is not to be its `own`.
    pub fn angle(&self, linedef: &Linedef, side: Side, own: u16) -> Option<u16> {
        let degrees = || ((i64::from(linedef.tag as i16) << 16) / 360) as u16;
        let (from, by) = match self.special(linedef) {
            TURN_DEGREES => (own, degrees()),
            TURN_BAMS => (own, linedef.tag),
            SET_DEGREES => ([0, 0x8000][side], degrees()),
            SET_BAMS => ([0, 0x8000][side], linedef.tag),
            _ => return None,
        };
        Some(from.wrapping_add(by))
    }

    /// A wall scrolls faster for each further line that scrolls its sidedef. Such lines have no length.
    pub fn add_scrollers(&self, level: &mut Level, warnings: &mut Vec<Diagnostic>) {
        let mut requests = self.scroll_requests(level);
        for (number, count) in &mut requests {
            let sidedef = level.linedefs[*number].sidedefs[0];
            let present =
                level.linedefs.iter().filter(|own| is_scroller(own) && own.sidedefs[0] == sidedef);
            *count = count.saturating_sub(present.count());
        }
        requests.retain(|&(_, count)| count > 0);
        let Some(&(first, _)) = requests.first() else { return };
        let scrolling = level.linedefs.iter().filter(|own| own.special == SCROLL).count();
        if scrolling + requests.iter().map(|request| request.1).sum::<usize>() > MAX_SCROLLERS {
            let fault = format!(
                "is not made to scroll faster, as the game stops past {MAX_SCROLLERS} scrollers"
            );
            return warnings.push(about(level, first, Code::FastScroller, &fault));
        }
        for (number, count) in requests {
            let own = level.linedefs[number];
            let fault = format!(
                "scrolls faster, by {count} lines added after the last; delete them to slow it"
            );
            warnings.push(about(level, number, Code::FastScroller, &fault));
            let (vertices, sidedefs) = ([own.vertices[0]; 2], [own.sidedefs[0], NONE]);
            let scroller = Linedef { vertices, sidedefs, flags: 0, special: SCROLL, tag: 0 };
            level.linedefs.extend(std::iter::repeat_n(scroller, count));
        }
    }

    /// Each line that is to scroll faster, and how many more scrollers it needs.
    fn scroll_requests(&self, level: &Level) -> Vec<(usize, usize)> {
        let tagged = || level.linedefs.iter().enumerate().filter(|(_, own)| own.tag != 0);
        let asking: Vec<_> = tagged()
            .filter(|(_, own)| matches!(self.special(own), SCROLL | SCROLL_OTHER))
            .take(MAX_SCROLLERS)
            .collect();
        let request = |(number, own): (usize, &Linedef)| {
            if own.special == SCROLL {
                // A tag that a sector has too was left by an editor, and asks for nothing.
                let is_speed = self.is_message(own.tag)
                    && level.sectors.iter().all(|sector| sector.tag != own.tag);
                return is_speed.then_some((number, usize::from(own.tag - 1)));
            }
            let start = |linedef| DVec2::from(level.points_of(linedef)[0]);
            let others = tagged().filter(|&(at, other)| at != number && other.tag == own.tag);
            let nearest =
                others.min_by_key(|(_, other)| start(other).distance(start(own)).to_bits());
            Some((nearest?.0, usize::from(own.tag % 100)))
        };
        asking.into_iter().filter_map(request).collect()
    }
}
