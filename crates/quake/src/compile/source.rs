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
use super::{Options, Resolver, guess, layers, lighting, meaning, place, values, wads};
use crate::Error;
use crate::check::lacks_model;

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
        let mut blocks = map::read(bytes)?;
        let mut found = Vec::new();
        if options.omit_layers {
            layers::omit(&mut blocks);
        } else {
            found.extend(layers::compiled_anyway(&blocks));
        }
        let externals = place::read_externals(&blocks, resolver)?;
        place::import(&mut blocks, &externals, options.omit_layers)?;
        found.extend(meaning::put_world_first(&mut blocks)?);
        meaning::apply_classes(&mut blocks, options);
        let wads = wads::open(&blocks[0], resolver, options, &mut found);
        let format = options.target.map_or_else(|| guess::format(bytes, &blocks, &wads), Ok)?;
        // The key is trimmed by the names that the WADs were opened by.
        let wad_names = blocks[0].entity.wads();
        found.extend(blocks.iter_mut().filter_map(values::ship));
        let world = blocks[0].entity.clone();
        let mut reader = Reader {
            format,
            lit_liquids: options.lit_liquids,
            world,
            paints: Paints::default(),
            stand_in: options.stand_in,
            found,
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
            return Err(refusal(&reader.found).unwrap_or(Error::NoWorld));
        }
        let mut models = vec![Model { bounds: body.bounds(), body, origin: DVec3::ZERO }];
        let (mut entities, mut occupants) = (Vec::new(), Vec::new());
        for (index, block) in blocks.iter().enumerate() {
            if let Some(key) = meaning::custom_hull(&block.entity) {
                let message =
                    format!("`{key}` asks for hulls of other shapes, which are not built");
                reader.fault("unsupported", message, block.line);
            }
            let (mut entity, class) = (block.entity.clone(), meaning::class(&block.entity));
            if index > 0 && meaning::is_world(&entity) || class == "info_hullshape" {
                continue;
            } else if index > 0 && (!block.brushes.is_empty() || is_borrower(&entity)) {
                let pivot = match entity.get("zhlt_usemodel").filter(|_| is_borrower(&entity)) {
                    Some(name) => {
                        let lends = |Block { entity, .. }: &Block<'_>| {
                            entity.get("targetname") == Some(name)
                                && !(is_borrower(entity) || meaning::is_world(entity))
                        };
                        if !blocks.iter().any(lends) && !name.eq_ignore_ascii_case(b"null") {
                            let message = format!(
                                "zhlt_usemodel names `{}`, but no entity of that name has a model of its own",
                                name.escape_ascii()
                            );
                            reader.fault("missing-model", message, block.line);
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
            entities.push(entity);
        }
        lend_models(&mut entities);
        if let Some(lost) = entities.iter().find(|entity| lacks_model(entity, models.len()))
            && let Some(block) =
                blocks.iter().find(|own| own.entity.get("model") == lost.get("model"))
        {
            let message = "`model` names a brush model that the level does not have";
            reader.fault("missing-model", message, block.line);
        }
        if format == Format::Bsp30 {
            let limit = lighting::number_light_styles(&mut entities);
            if limit.is_broken() {
                return Err(Error::Limit { limit, format });
            }
        }
        let Reader { paints, mut found, .. } = reader;
        let [textures, left_out] = paints.textures(&wads, format, options, &mut found);
        if let Some(error) = refusal(&found) {
            return Err(error);
        }
        if options.trim_wad_key {
            wads::trim_key(&mut entities[0], wad_names, &wads, &left_out, options);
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
            warnings: found,
        })
    }
}

fn refusal(found: &[Diagnostic]) -> Option<Error> {
    found.iter().find(|own| own.is_fault()).map(|fault| Error::Source(fault.clone().into()))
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
