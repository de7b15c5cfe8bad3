//! Checks any compiler's level. Each hull is cut into its cells again, in floating point, and those
//! are laid against the brushes of the map.

mod authored;
mod brush_list;
mod contents;
mod entities;
mod fault;
mod hulls;
mod miptex;
mod shapes;
mod sight;
mod source;
mod structure;
mod textures;
mod walls;

use drova_formats::quake::bsp::{self, Bsp, Format};
use drova_geom::DVec3;
use drova_report::{Code, Diagnostic, Limit};

use self::contents::Volumes;
use self::hulls::{Cells, OpenCell};
use self::source::ModelSource;
use crate::face_index::Faces;
use crate::tolerance::SEAL;
use crate::{BrushList, Error, Game, Hull, Resolver, limits};
use rayon::prelude::*;

/// What [`check`] holds a level to.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct CheckOptions<'a> {
    /// The bytes of its `.map` file. With none, the level is only checked against itself.
    pub source: Option<&'a [u8]>,
    /// For any map that the source imports.
    pub resolver: Option<Resolver<'a>>,
    /// Whether it was compiled without the layers that are marked as omitted from export, as it is
    /// by default.
    pub omit_layers: bool,
    /// The format whose engines must load it. With none, that is its own.
    pub target: Option<Format>,
    /// The width of the gaps that its compile was to shut, as in [`crate::Options`].
    pub seal: f64,
}

impl Default for CheckOptions<'_> {
    fn default() -> Self {
        Self { source: None, resolver: None, omit_layers: true, target: None, seal: SEAL }
    }
}

/// The faults of the bytes of a `.bsp` file, as errors, and its blemishes, as warnings.
///
/// It fails only if the file has no known header, or the source cannot be read.
pub fn check(file: &[u8], options: &CheckOptions<'_>) -> Result<Vec<Diagnostic>, Error> {
    let misshapen = |cause| Diagnostic::error(Code::Structure, cause);
    let bsp = match Bsp::read(file) {
        Err(cause @ bsp::Error::NotABsp) => return Err(cause.into()),
        Err(cause) => return Ok(vec![misshapen(cause)]),
        Ok(bsp) => bsp,
    };
    let source = options.source.map(|map| source::parse(map, &bsp, options)).transpose()?;
    let mut found: Vec<_> = bsp.engine_faults().into_iter().map(misshapen).collect();
    let lists = bsp.brush_list().unwrap_or_else(|cause| {
        found.push(misshapen(cause));
        None
    });
    // A brush list can take the place of the clipping hulls.
    let is_list_alone = lists.is_some() && bsp.clipnodes.is_empty();
    let hulls = if is_list_alone { 1 } else { Game::of(bsp.format).hulls() };
    found.extend(structure::check(&bsp, hulls));
    // The passes below follow the trees and trust the planes.
    if !found.is_empty() {
        return Ok(found);
    }
    found.extend(options.target.and_then(|target| foreign_format(bsp.format, target)));
    found.extend(broken_limits(&bsp, options.target.unwrap_or(bsp.format)));
    found.extend(entities::check(&bsp));
    found.extend(miptex::check(&bsp));
    let sources =
        source.map_or(Vec::new(), |map| source::models(&map, &bsp, options.seal, &mut found));
    let models = (0..bsp.models.len()).into_par_iter().with_max_len(1);
    found.par_extend(models.flat_map_iter(|model| {
        let list = lists.as_ref().map(|lists| BrushList::read(&lists[model]));
        check_model(&bsp, model, hulls, list.as_ref(), sources.get(model))
    }));
    Ok(found)
}

fn foreign_format(format: Format, target: Format) -> Option<Diagnostic> {
    let is_read = format == target || Game::wider_than(format) == Some(target);
    let message = format_args!("it is {format}, which an engine for {target} cannot load");
    (!is_read).then(|| Diagnostic::error(Code::Limit, message))
}

fn broken_limits(bsp: &Bsp, format: Format) -> impl Iterator<Item = Diagnostic> {
    let hard = limits::of(bsp, format).into_iter().filter(Limit::is_broken);
    let soft = limits::of_engine(bsp).into_iter().filter(Limit::is_broken);
    let too_many = |limit| format!("it has {limit} in the original engine");
    let soft = soft.map(move |limit| Diagnostic::warning(Code::EngineLimit, too_many(limit)));
    hard.map(move |limit| Diagnostic::error(Code::Limit, format!("it has {limit} for {format}")))
        .chain(soft)
}

fn check_model(
    bsp: &Bsp,
    model: usize,
    hulls: usize,
    list: Option<&BrushList>,
    source: Option<&ModelSource>,
) -> Vec<Diagnostic> {
    let faces = Faces::of(bsp, model);
    let mut found = check_faces(bsp, &faces, source);
    let drawn = Hull::new(bsp, model, 0).expect("the structure is sound");
    let mut cells = Cells::new(drawn, source.map_or(faces.bounds, |source| source.bounds));
    let mut open: Vec<_> = cells.by_ref().collect();
    found.extend(cells.unfinished(0));
    if model == 0 {
        hulls::mark_rooms(drawn, &mut open);
    }
    if let Some((list, source)) = list.zip(source) {
        found.extend(brush_list::check(list, model, source));
    }
    let hulls = (0..hulls).into_par_iter().with_max_len(1);
    found.par_extend(hulls.flat_map_iter(|number| match (number, source) {
        (0, _) => check_drawn(drawn, &open, &faces, source),
        (_, Some(source)) => {
            let hull = Hull::new(bsp, model, number).expect("the structure is sound");
            let volumes = Volumes::new(source, hull, number);
            let mut cells = Cells::new(hull, source.bounds);
            let found = [volumes.check(&mut cells), volumes.filled_rooms(drawn, &open)];
            found.into_iter().flatten().chain(cells.unfinished(number)).collect()
        }
        (_, None) => Vec::new(),
    }));
    for fault in found.iter_mut().filter(|_| model > 0) {
        fault.message.insert_str(0, &format!("model {model}: "));
        // A model that turns has coordinates of its own.
        let origin = source.map_or(DVec3::ZERO, |source| source.origin);
        fault.position = fault.position.map(|place| (DVec3::from(place) + origin).into());
    }
    found
}

fn check_faces(bsp: &Bsp, faces: &Faces, source: Option<&ModelSource>) -> Vec<Diagnostic> {
    let of_face = |face| {
        shapes::misshapen(bsp, face)
            .or_else(|| textures::check(bsp, face, source?))
            .or_else(|| shapes::oversized(bsp, face))
    };
    let mut found: Vec<_> = faces.all.par_iter().filter_map(of_face).collect();
    found.extend(shapes::against_nodes(bsp, faces));
    if source.map_or(faces.model == 0, |source| !source.has_own_box) {
        found.extend(shapes::outside_model(bsp, faces));
    }
    found
}

fn check_drawn(
    hull: Hull<'_>,
    open: &[OpenCell],
    faces: &Faces,
    source: Option<&ModelSource>,
) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    if faces.model == 0 {
        found.extend(hulls::leak(open));
        found.extend(sight::check(hull, open, faces));
    }
    found.extend(source.iter().flat_map(|source| Volumes::new(source, hull, 0).check(open)));
    found.extend(walls::check(hull, open, faces, source));
    found
}
