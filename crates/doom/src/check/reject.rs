//! REJECT against straight lines across the map. Heights play no part, as they may change.

use drova_formats::doom::reject_size;
use drova_geom::{DVec2, Side};
use drova_report::{Code, Diagnostic};
use rayon::prelude::*;

use super::line_map::{Crossing, LineMap, fault};
use crate::Target;
use crate::tolerance::RAY_CLEARANCE;

/// A map gets about this many rays, shared among its linedefs within these bounds.
const RAYS: usize = 200_000;
const RAYS_PER_LINE: [usize; 2] = [4, 64];

/// A ray is followed through at most this many sectors, as it is tested for each pair of them.
const MAX_SECTORS: usize = 128;

/// Two sectors that see each other, and a place in each where they do.
type SightLine = ([u32; 2], [DVec2; 2]);

pub(super) fn check(drawn: &LineMap<'_>, reject: &[u8], target: Option<Target>) -> Vec<Diagnostic> {
    let count = drawn.level.sectors.len();
    let (size, needed) = (reject.len(), reject_size(count));
    // Ports take an empty table for one of zeros.
    if size < needed && (size > 0 || target == Some(Target::Vanilla)) {
        let message = format!("REJECT has {size} bytes where its sectors need {needed}");
        return vec![Diagnostic::error(Code::RejectSize, message)];
    } else if reject.iter().all(|&byte| byte == 0) {
        return Vec::new();
    }
    let is_rejected = |from: u32, to: u32| {
        let bit = from as usize * count + to as usize;
        reject[bit / 8] >> (bit % 8) & 1 == 1
    };
    let rays = (RAYS / drawn.lines.len().max(1)).clamp(RAYS_PER_LINE[0], RAYS_PER_LINE[1]);
    let lines = drawn.lines.par_iter().enumerate().filter(|(_, line)| !line.is_ambiguous);
    let found = lines.map_init(Default::default, |(scratch, passed), (number, line)| {
        let mut rng = fastrand::Rng::with_seed(number as u64);
        let sides = Side::BOTH.into_iter().filter(|&side| line.is_drawn[side]);
        sides.cycle().take(rays).find_map(|side| {
            let origin = line.point(side, DVec2::new(rng.f64() * line.length(), RAY_CLEARANCE));
            let direction = (DVec2::new(rng.f64(), rng.f64()) - 0.5).try_normalize()?;
            follow(drawn, origin, direction, scratch, passed);
            let mut pairs = passed.iter().flat_map(|from| passed.iter().map(move |to| (from, to)));
            let (from, to) = pairs.find(|(from, to)| is_rejected(from.0, to.0))?;
            Some(([from.0, to.0], [from.1, to.1]))
        })
    });
    let mut found: Vec<SightLine> = found.flatten_iter().collect();
    found.sort_by_key(|line| line.0);
    found.dedup_by_key(|line| line.0);
    let describe = |([from, to], [eye, seen]): SightLine| {
        let DVec2 { x, y } = seen;
        let message = format!(
            "REJECT hides sector {to} from sector {from}, which sees it at ({x:.1} {y:.1})"
        );
        fault(Code::Hidden, eye, message)
    };
    found.into_iter().map(describe).collect()
}

pub(super) fn as_kept(mut fault: Diagnostic) -> Diagnostic {
    fault.message += "; the table is the source's own, and --reject build would replace it";
    fault.into_warning()
}

/// Lists the sectors that a ray passes, with a point in each, for as long as the lines agree on them.
fn follow(
    drawn: &LineMap<'_>,
    origin: DVec2,
    direction: DVec2,
    scratch: &mut Vec<Crossing>,
    passed: &mut Vec<(u32, DVec2)>,
) {
    let (mut entry, mut entered) = (0.0, None);
    passed.clear();
    let crossings = drawn.crossings(origin, direction, scratch);
    for Crossing { distance, line, side } in crossings.take(MAX_SECTORS) {
        let line = &drawn.lines[line];
        let Some(sector) = line.sectors[side] else { break };
        if line.is_ambiguous || entered.is_some_and(|entered| entered != sector) {
            break;
        }
        passed.push((sector, origin + direction * f64::midpoint(entry, distance)));
        if !line.lets_sight_through {
            break;
        }
        (entry, entered) = (distance, line.sectors[!side]);
    }
}
