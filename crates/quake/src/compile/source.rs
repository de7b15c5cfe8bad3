//! A map's entities, sorted into the world, the models and the rest.

use drova_formats::quake::bsp::Format;
use drova_formats::quake::map::{self, Block};
use drova_formats::quake::{Entity, Miptex};
use drova_geom::{Bounds, DVec3};
use drova_report::Diagnostic;

use super::brush::Body;
use super::meaning::is_borrower;
use super::paint::Paints;
use super::reader::Reader;
use super::special::Marker;
use super::{Options, Resolver, lighting, meaning, place, wads};
use crate::Error;

/// An entity that shows which side of the walls is the inside.
pub(super) struct Occupant {
    pub origin: DVec3,
    pub class: String,
    pub line: usize,
}

pub(super) struct Model {
    pub body: Body,
    /// Where its own coordinates start.
    pub origin: DVec3,
    /// Its box, as the engine is to have it.
    pub bounds: Bounds<DVec3>,
}

pub(super) struct Source {
    pub format: Format,
    pub entities: Vec<Entity>,
    /// The world is first.
    pub models: Vec<Model>,
    /// How many they were read with, in all.
    pub brushes: usize,
    pub occupants: Vec<Occupant>,
    pub paints: Paints,
    pub textures: Vec<Miptex>,
    /// In full, those of which the level holds only the name.
    pub left_out: Vec<Miptex>,
    pub warnings: Vec<Diagnostic>,
}

impl Source {
    pub fn read(bytes: &[u8], resolver: Resolver<'_>, options: &Options) -> Result<Self, Error> {
        let blocks = map::read(bytes)?;
        let externals = place::read_externals(&blocks, resolver)?;
        let mut blocks = blocks;
        place::import(&mut blocks, &externals)?;
        meaning::put_world_first(&mut blocks)?;
        let mut warnings = Vec::new();
        meaning::apply_layers(&mut blocks, options.omit_layers, &mut warnings);
        meaning::apply_classes(&mut blocks, options);
        let wads = wads::open(&blocks[0], resolver, options, &mut warnings);
        let format = options
            .target
            .unwrap_or_else(|| meaning::guess_format(bytes, wads.first().map(|wad| &wad.file)));
        let world = blocks[0].entity.clone();
        let mut reader = Reader {
            format,
            lit_liquids: options.lit_liquids,
            world,
            paints: Paints::default(),
            warnings,
        };
        for block in blocks.iter_mut().filter(|block| block.entity.get("zhlt_transform").is_some())
        {
            let centre = marked_origin(&mut reader, block).unwrap_or_default();
            place::transform(block, centre);
        }

        let mut in_world: Vec<_> =
            blocks.iter().filter(|block| meaning::is_world(&block.entity)).collect();
        in_world.sort_by_key(|block| meaning::rank(&block.entity));
        let body = reader.body(&in_world, DVec3::ZERO);
        if body.brushes.is_empty() {
            return Err(Error::NoWorld);
        }
        let mut models = vec![Model { bounds: body.bounds(), body, origin: DVec3::ZERO }];
        let (mut entities, mut occupants) = (Vec::new(), Vec::new());
        for (index, block) in blocks.iter().enumerate() {
            meaning::unsupported(&block.entity, options.lit_liquids)
                .for_each(|name| reader.warn_unsupported(name, block.line));
            reader.warnings.extend(meaning::eaten_letters(block));
            let (mut entity, class) = (block.entity.clone(), meaning::class(&block.entity));
            entity.pairs.retain(|(key, _)| !key.starts_with(b"_tb_"));
            if index > 0 && meaning::is_world(&entity) || class == "info_hullshape" {
                if class == "worldspawn" {
                    let message =
                        "this is a second worldspawn; its brushes are used, but not its keys";
                    reader.warn("second-world", message, block.line);
                }
                continue;
            } else if index > 0 && (!block.brushes.is_empty() || is_borrower(&entity)) {
                let pivot = match entity.get("zhlt_usemodel").filter(|_| is_borrower(&entity)) {
                    Some(name) => {
                        if named(&blocks, name).is_none() && !name.eq_ignore_ascii_case(b"null") {
                            let message = "no entity has the name that zhlt_usemodel gives";
                            reader.warn("missing-model", message, block.line);
                        }
                        marked_origin(&mut reader, block)
                    }
                    None => {
                        let (model, pivot) = model(&mut reader, block, &blocks);
                        entity.set(b"model", format!("*{}", models.len()).as_bytes());
                        models.push(model);
                        pivot
                    }
                };
                if let Some(DVec3 { x, y, z }) = pivot {
                    entity.set(b"origin", format!("{x} {y} {z}").as_bytes());
                }
            } else if let Some(origin) = meaning::standpoint(block) {
                occupants.push(Occupant { origin, class, line: block.line });
            }
            reader
                .warnings
                .extend(meaning::inner_quote(&entity).map(|own| own.on_line(block.line)));
            entities.push(entity);
        }
        lend_models(&mut entities);
        if format == Format::Bsp30 {
            let limit = lighting::number_light_styles(&mut entities);
            if limit.is_broken() {
                return Err(Error::Limit { limit, format });
            }
        }
        let Reader { paints, mut warnings, .. } = reader;
        let [textures, left_out] = paints.textures(&wads, format, options, &mut warnings);
        if options.trim_wad_key {
            wads::trim_key(&mut entities[0], &wads, &left_out, options);
        }
        let brushes = models.iter().map(|model| model.body.brushes.len()).sum();
        Ok(Self {
            format,
            entities,
            models,
            brushes,
            occupants,
            paints,
            textures,
            left_out,
            warnings,
        })
    }
}

/// The middle of an entity's origin brushes.
fn marked_origin(reader: &mut Reader, block: &Block<'_>) -> Option<DVec3> {
    reader.marked(block, Marker::Origin).map(|bounds| (bounds.centre() * 8.0).round() / 8.0 + 0.0)
}

fn named<'a>(blocks: &'a [Block<'_>], name: &[u8]) -> Option<&'a Entity> {
    blocks.iter().map(|block| &block.entity).find(|other| other.get("targetname") == Some(name))
}

/// The model of a brush entity, and its origin if that is not simply the one written.
fn model(reader: &mut Reader, block: &Block<'_>, blocks: &[Block<'_>]) -> (Model, Option<DVec3>) {
    let rotates = meaning::class(&block.entity).starts_with("rotate_");
    let pivot = marked_origin(reader, block).or_else(|| {
        let target = named(blocks, block.entity.get("target").filter(|_| rotates)?)?;
        target.numbers("origin").map(DVec3::from)
    });
    let origin = pivot.unwrap_or_default();
    let body = reader.body(&[block], origin);
    if body.brushes.is_empty() {
        let message = "the entity has no brush but origin brushes or skipped ones, so it is empty";
        reader.warn("bad-brush", message, block.line);
    }
    let written = block
        .entity
        .numbers("zhlt_minsmaxs")
        .map(|[a, b, c, d, e, f]| Bounds::around([DVec3::new(a, b, c), DVec3::new(d, e, f)]));
    let bounds = match written.or_else(|| reader.marked(block, Marker::Bounds)) {
        Some(Bounds { min, max }) => Bounds { min: min - origin, max: max - origin },
        None if rotates => {
            let Bounds { min, max } = body.bounds();
            Bounds::around([DVec3::ZERO]).grown(min.abs().max(max.abs()).length())
        }
        None => body.bounds(),
    };
    (Model { body, origin, bounds }, pivot)
}

/// Gives each entity with a `zhlt_usemodel` the model of the one that it names.
fn lend_models(entities: &mut Vec<Entity>) {
    let borrowers: Vec<_> = entities.extract_if(1.., |entity| is_borrower(entity)).collect();
    // The engine must have met a model in its own entity first.
    for mut borrower in borrowers {
        let name = borrower.get("zhlt_usemodel");
        let lender = entities.iter().find(|other| other.get("targetname") == name);
        borrower.set(b"model", lender.and_then(|lender| lender.get("model")).unwrap_or_default());
        entities.push(borrower);
    }
}
