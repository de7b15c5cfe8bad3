//! The potentially visible sets (PVS) of a compiled level.

mod ambient;
pub(crate) mod cluster_tree;
pub(crate) mod eyes;
mod forecast;
mod groups;
mod parents;
mod sets;
mod slivers;
mod stripped;
mod survey;
mod tree_portals;

use std::sync::Arc;

use drova_formats::quake::Bsp;
use drova_formats::quake::Portals;
use drova_geom::{Bounds, DVec3};
use drova_report::{Diagnostic, Progress};
use drova_vis::{FixedBitSet, Quality};
use rustc_hash::FxHashMap;

pub(crate) use self::forecast::Forecast;
pub(crate) use self::sets::{KeptSets, for_flow};
pub(crate) use self::survey::FacesInView;
pub use self::survey::Survey;
use self::tree_portals::TreePortals;
use crate::{Ambient, Cache, Error, Focus, Game, Level, Liquids};

/// How to work out the visible sets of a compiled level.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct VisOptions<'a> {
    /// How tight they are.
    pub quality: Quality,
    /// The bytes of the `.prt` file. With none, the portals are recovered from the tree.
    pub portal_file: Option<&'a [u8]>,
    /// The bytes of the `.texinfo.json` file, which may silence some faces.
    pub texinfo_file: Option<&'a [u8]>,
    /// For portals that are recovered. With none, the game's custom decides.
    pub liquids: Option<Liquids>,
    /// What is to make no sound.
    pub silent: &'a [Ambient],
    /// Hides clusters that are further apart than this, even in plain view.
    pub max_distance: Option<f64>,
    /// With one, the sets are only a draft, which hides as much as it can from near the eye.
    #[doc(hidden)]
    pub focus: Option<Focus>,
    /// Keeps the sets from one vis for the next.
    #[doc(hidden)]
    pub cache: Option<&'a Cache>,
}

/// A level with new visible sets.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct UpdatedVis {
    /// Its `.bsp` file.
    pub bytes: Vec<u8>,
    /// How much the sets leave in view, unless no leaf can be entered.
    pub survey: Option<Survey>,
    /// What was noticed.
    pub warnings: Vec<Diagnostic>,
}

/// Gives any compiler's level new visible sets and ambient sounds, and leaves all else as it was.
pub fn update_vis(
    file: &[u8],
    options: &VisOptions<'_>,
    progress: Progress<'_>,
) -> Result<UpdatedVis, Error> {
    let mut level = Level::read(file)?;
    level.update_vis(options, progress)?;
    Ok(UpdatedVis { bytes: level.to_bytes(), survey: level.survey(), warnings: Vec::new() })
}

impl Level {
    /// What [`update_vis`] does, in memory. A level that was just compiled uses its own portals.
    #[doc(hidden)]
    pub fn update_vis(
        &mut self,
        options: &VisOptions<'_>,
        progress: Progress<'_>,
    ) -> Result<(), Error> {
        let portals = match &self.portals {
            Some(compiled) => compiled,
            None => &portals(&self.bsp, options, progress.silent())?,
        };
        let mut sets = sets::work_out(self, portals, options, progress)?;
        if let Some(distance) = options.max_distance {
            hide_beyond(distance, portals, &mut Arc::make_mut(&mut sets)[..]);
        }
        let sounds = ambient::sounds(self, options);
        store(&mut self.bsp, portals, sets, &sounds);
        Ok(())
    }

    /// Gives a level that was just compiled the sets that a cache holds, if they fit it.
    pub(crate) fn restore_vis(&mut self, cache: &Cache) {
        if let Some(portals) = &self.portals
            && let Some(sets) = sets::kept(self, portals, cache)
        {
            let sounds = ambient::sounds(self, &VisOptions::default());
            store(&mut self.bsp, portals, sets, &sounds);
        }
    }
}

/// Those of the portal file, and failing that those of the tree.
fn portals(bsp: &Bsp, options: &VisOptions<'_>, progress: Progress<'_>) -> Result<Portals, Error> {
    let verify = |listed| match TreePortals::of(bsp, false, progress) {
        // No compiler lists portals after a leak, so this one was told not to fill the outside.
        Err(Error::Leaks) => Ok(listed),
        cells => cells?.verify(listed),
    };
    let world = bsp.world_leaves();
    let restored = match options.portal_file.map(|file| Portals::read(file, world)).transpose()? {
        Some(listed) if listed.leaves.len() == world => return verify(listed),
        Some(listed) if !listed.portals.is_empty() => stripped::restore(bsp, listed),
        _ => None,
    };
    match restored.map(verify) {
        Some(Ok(listed)) => Ok(listed),
        _ => TreePortals::of(bsp, true, progress)?
            .portals(options.liquids.unwrap_or(Game::of(bsp.format).liquids), progress),
    }
}

/// Gives each leaf the set of its cluster, and the sounds of all the leaves in that.
fn store(bsp: &mut Bsp, portals: &Portals, mut sets: sets::Sets, leaf_sounds: &[u8]) {
    for sliver in slivers::find(bsp, portals) {
        sliver.borrow_sets(&mut Arc::make_mut(&mut sets)[..]);
    }
    let leaves = &portals.leaves;
    let (mut members, mut sounds) = (vec![Vec::new(); sets.len()], vec![0; sets.len()]);
    for ((leaf, &cluster), sound) in leaves.iter().enumerate().zip(leaf_sounds) {
        members[cluster].push(leaf);
        sounds[cluster] |= sound;
    }
    bsp.visibility.clear();
    bsp.leaves.iter_mut().for_each(|leaf| leaf.visibility = None);
    let mut known = FxHashMap::default();
    for (set, cluster) in sets.iter().zip(&members).filter(|(_, cluster)| !cluster.is_empty()) {
        let (offset, heard) = *known.entry(set).or_insert_with(|| {
            let mut row = vec![0; leaves.len().div_ceil(8)];
            for leaf in set.ones().flat_map(|seen| &members[seen]) {
                row[leaf / 8] |= 1 << (leaf % 8);
            }
            (bsp.add_row(&row), set.ones().fold(0, |heard, seen| heard | sounds[seen]))
        });
        for leaf in cluster {
            let leaf = &mut bsp.leaves[leaf + 1];
            (leaf.visibility, leaf.ambient) = (Some(offset), ambient::levels(heard));
        }
    }
}

/// Sight leaves one cluster and enters the other by portals, so the boxes round those are measured.
fn hide_beyond(distance: f64, file: &Portals, sets: &mut [FixedBitSet]) {
    let mut boxes = vec![Bounds::<DVec3>::empty(); file.clusters];
    for portal in &file.portals {
        let bounds = Bounds::around(portal.corners.iter().copied());
        portal.clusters.into_iter().for_each(|at| boxes[at] = boxes[at].union(bounds));
    }
    for (cluster, set) in sets.iter_mut().enumerate() {
        let is_far = |&other: &usize| {
            let [a, b] = [boxes[cluster], boxes[other]];
            other != cluster
                && (a.min - b.max).max(b.min - a.max).max(DVec3::ZERO).length() > distance
        };
        let far: Vec<_> = set.ones().filter(is_far).collect();
        far.into_iter().for_each(|other| set.remove(other));
    }
}
