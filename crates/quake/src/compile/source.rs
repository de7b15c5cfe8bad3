//! What a map's entities, keys and special textures mean.

use drova_formats::quake::bsp::{Format, Texinfo};
use drova_formats::quake::map::{self, Block};
use drova_formats::quake::{Entity, Miptex, TextureWad};
use drova_geom::{Bounds, DVec3, GridPlane, Side};
use drova_report::Diagnostic;
use drova_tree::solids::{PlaneId, Planes};

use super::brush::{Body, Brush, Finish, Role};
use super::meaning::{self, Special};
use super::paint::{self, Paints};
use super::{Embed, Options, Resolver};
use crate::Error;

/// A plane's point this near the grid was meant to be on it.
const NEAR_GRID: f64 = 1e-3;

/// The most sides of one brush. Shaping it takes time that grows with their square.
const MAX_SIDES: usize = 1024;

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
    /// Whether its box must hold it however it is turned.
    pub rotates: bool,
}

pub(super) struct Source {
    pub format: Format,
    pub entities: Vec<Entity>,
    /// The world is first.
    pub models: Vec<Model>,
    pub occupants: Vec<Occupant>,
    pub texinfo: Vec<Texinfo>,
    pub textures: Vec<Miptex>,
    /// In full, those of which the level holds only the name.
    pub left_out: Vec<Miptex>,
    pub warnings: Vec<Diagnostic>,
}

impl Source {
    pub fn read(bytes: &[u8], resolver: Resolver<'_>, options: &Options) -> Result<Self, Error> {
        let mut blocks = map::read(bytes)?;
        let world = blocks
            .iter()
            .position(|block| meaning::class(&block.entity) == "worldspawn")
            .ok_or(Error::NoWorld)?;
        blocks[..=world].rotate_right(1);
        let mut warnings = Vec::new();
        meaning::apply_layers(&mut blocks, options.omit_layers, &mut warnings);
        let wads = open_wads(&blocks[0], resolver, &options.embed_textures, &mut warnings);
        let format = options
            .target
            .unwrap_or_else(|| meaning::guess_format(bytes, wads.first().map(|(wad, _)| wad)));
        let mut reader = Reader { format, paints: Paints::default(), warnings };

        let in_world: Vec<_> =
            blocks.iter().filter(|block| meaning::is_world(&block.entity)).collect();
        let mut models = vec![Model {
            body: reader.body(&in_world, DVec3::ZERO),
            origin: DVec3::ZERO,
            rotates: false,
        }];
        if models[0].body.brushes.is_empty() {
            return Err(Error::NoWorld);
        }
        let (mut entities, mut occupants) = (Vec::new(), Vec::new());
        for (index, block) in blocks.iter().enumerate() {
            meaning::note_unsupported(block, &mut reader.warnings);
            reader.warnings.extend(meaning::eaten_letters(block));
            let (mut entity, class) = (block.entity.clone(), meaning::class(&block.entity));
            entity.pairs.retain(|(key, _)| !key.starts_with(b"_tb_"));
            if meaning::is_world(&entity) && index > 0 {
                continue;
            } else if index > 0 && !block.brushes.is_empty() {
                let pivot = reader.pivot(block, &blocks);
                if let Some(DVec3 { x, y, z }) = pivot {
                    entity.set(b"origin", format!("{x} {y} {z}").as_bytes());
                }
                entity.set(b"model", format!("*{}", models.len()).as_bytes());
                models.push(Model {
                    body: reader.body(&[block], pivot.unwrap_or_default()),
                    origin: pivot.unwrap_or_default(),
                    rotates: class.starts_with("rotate_"),
                });
                if models.last().is_some_and(|model| model.body.brushes.is_empty()) {
                    reader.warnings.push(Diagnostic::warning("bad-brush", "the entity has no brush but origin brushes or skipped ones, so it is empty").on_line(block.line));
                }
            } else if let Some(origin) = entity.numbers("origin").map(DVec3::from)
                && (origin != DVec3::ZERO || class.starts_with("info_player"))
                && !entity.flag("_nofill")
                && index > 0
            {
                occupants.push(Occupant { origin, class, line: block.line });
            }
            entities.push(entity);
        }
        if format == Format::Bsp30 {
            let limit = meaning::number_light_styles(&mut entities);
            if limit.is_broken() {
                return Err(Error::Limit { limit, format });
            }
        }
        let Reader { paints, mut warnings, .. } = reader;
        let [textures, left_out] = paints.textures(&wads, format, &mut warnings);
        Ok(Self {
            format,
            entities,
            models,
            occupants,
            texinfo: paints.texinfo,
            textures,
            left_out,
            warnings,
        })
    }
}

/// Each WAD that can be read, and whether its textures are to be embedded.
fn open_wads(
    world: &Block<'_>,
    resolver: Resolver<'_>,
    embed: &Embed,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<(TextureWad, bool)> {
    let list = String::from_utf8_lossy(
        world.entity.get("_wad").or(world.entity.get("wad")).unwrap_or_default(),
    );
    let open = |name: &str| {
        let wad = resolver(name)
            .map_err(|cause| cause.to_string())
            .and_then(|bytes| TextureWad::new(bytes).ok_or("it is no WAD2 or WAD3".into()));
        let is_embedded = match embed {
            Embed::None => false,
            Embed::All => true,
            Embed::Wad(part) => name.to_lowercase().contains(&part.to_lowercase()),
        };
        wad.map(|wad| (wad, is_embedded))
            .map_err(|cause| {
                warnings.push(
                    Diagnostic::warning("missing-wad", format!("cannot read {name}: {cause}"))
                        .on_line(world.line),
                )
            })
            .ok()
    };
    list.split(';').map(str::trim).filter(|name| !name.is_empty()).filter_map(open).collect()
}

struct Reader {
    format: Format,
    paints: Paints,
    warnings: Vec<Diagnostic>,
}

impl Reader {
    /// The middle of an entity's origin brushes or, for one that rotates, the origin of its target.
    fn pivot(&mut self, block: &Block<'_>, blocks: &[Block<'_>]) -> Option<DVec3> {
        let mut scratch = Body::new();
        let format = self.format;
        let marks = block.brushes.iter().filter(|brush| meaning::is_origin(brush));
        let boxes = marks.filter_map(|brush| {
            let role = meaning::role(brush, &block.entity, format);
            Some(self.brush(&mut scratch, brush, role, DVec3::ZERO, false)?.bounds)
        });
        let marked =
            boxes.reduce(Bounds::union).map(|bounds| (bounds.centre() * 8.0).round() / 8.0 + 0.0);
        marked.or_else(|| {
            let name = block
                .entity
                .get("target")
                .filter(|_| meaning::class(&block.entity).starts_with("rotate_"))?;
            let target =
                blocks.iter().find(|other| other.entity.get("targetname") == Some(name))?;
            target.entity.numbers("origin").map(DVec3::from)
        })
    }

    fn body(&mut self, blocks: &[&Block<'_>], origin: DVec3) -> Body {
        let mut body = Body::new();
        let blocks = || blocks.iter().filter(|block| !block.entity.flag("_omitbrushes"));
        // Exact planes go in first, so that the others are welded to them.
        for side in blocks().flat_map(|block| &block.brushes).flat_map(|brush| &brush.sides) {
            exact_plane(side, origin).map(|plane| body.planes.add(plane));
        }
        for block in blocks() {
            for brush in block.brushes.iter().filter(|brush| !meaning::is_origin(brush)) {
                let role = meaning::role(brush, &block.entity, self.format);
                let shaped = self.brush(
                    &mut body,
                    brush,
                    role,
                    origin,
                    !block.entity.flag("zhlt_invisible"),
                );
                body.brushes.extend(shaped);
            }
        }
        body
    }

    fn brush(
        &mut self,
        body: &mut Body,
        brush: &map::Brush<'_>,
        role: Role,
        origin: DVec3,
        is_drawn: bool,
    ) -> Option<Brush> {
        let mut sides = Vec::with_capacity(brush.sides.len());
        for side in brush.sides.iter().filter(|_| brush.sides.len() <= MAX_SIDES) {
            let Some((plane, outside)) = add_plane(&mut body.planes, side, origin) else {
                self.warnings.push(
                    Diagnostic::warning(
                        "bad-side",
                        "the side's three points make no plane, so it is skipped",
                    )
                    .on_line(side.line),
                );
                continue;
            };
            let name = side.texture.to_ascii_lowercase();
            let finish = match Special::of(&name, self.format) {
                Special::Hint => Finish::Hint,
                special if !is_drawn || !special.is_drawn() || role.fill == Default::default() => {
                    Finish::Hidden
                }
                special => {
                    let axes =
                        paint::axes(&side.projection, body.planes.unit(plane).normal, origin)
                            .unwrap_or_else(|plain| {
                                self.warnings.push(
                                    Diagnostic::warning(
                                        "bad-texture-axes",
                                        "the side's texture axes make no sense, so they are reset",
                                    )
                                    .on_line(side.line),
                                );
                                plain
                            });
                    Finish::Drawn(self.paints.add(&name, axes, special != Special::Plain))
                }
            };
            sides.push((plane, outside, finish));
        }
        let is_closed = |brush: &Brush| {
            brush.bounds.min.abs().max(brush.bounds.max.abs()).max_element() <= Body::RANGE
        };
        let shaped = body.shape(&sides, role).filter(is_closed);
        if shaped.is_none() {
            let message = format!(
                "the brush is open, has no volume, has over {MAX_SIDES} sides or reaches beyond {}, so it is skipped",
                Body::RANGE
            );
            let mut warning = Diagnostic::warning("bad-brush", message).on_line(brush.line);
            warning.position = brush
                .sides
                .first()
                .map(|side| side.points[0])
                .filter(|point| DVec3::from(*point).is_finite());
            self.warnings.push(warning);
        }
        shaped
    }
}

/// A side's points, anticlockwise, if they are in range.
fn points(side: &map::Side<'_>, origin: DVec3) -> Option<[DVec3; 3]> {
    let points = [0, 2, 1].map(|at| DVec3::from(side.points[at]) - origin);
    points.iter().all(|point| point.abs().cmple(DVec3::splat(1e6)).all()).then_some(points)
}

fn exact_plane(side: &map::Side<'_>, origin: DVec3) -> Option<GridPlane> {
    let points = points(side, origin)
        .filter(|points| points.iter().all(|point| point.abs_diff_eq(point.round(), NEAR_GRID)))?;
    GridPlane::through(points.map(|point| point.round().as_ivec3()))
}

fn add_plane(planes: &mut Planes, side: &map::Side<'_>, origin: DVec3) -> Option<(PlaneId, Side)> {
    if let Some(plane) = exact_plane(side, origin) {
        return Some(planes.add(plane));
    }
    let [a, b, c] = points(side, origin)?;
    Some(planes.add_near((a + b + c) / 3.0, (b - a).cross(c - a).try_normalize()?))
}
