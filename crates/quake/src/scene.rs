//! The world's records to a scene: the build loop, with every choice already made.

use drova_formats::quake::Entity;
use drova_formats::quake::bsp::{Bsp, Format};
use drova_geom::{DVec3, Plane, Side};
use drova_report::Progress;
use drova_scene::{Material, Scene, Start};
use drova_tree::{BuildError, Fragment, Step, Surface, Tree, WorkingSet};

use crate::level::plane;

/// The classes that a player starts at, best first.
const STARTS: [&[u8]; 4] =
    [b"info_player_start", b"info_player_deathmatch", b"info_player_coop", b"info_player_"];

pub(crate) fn of_world(bsp: &Bsp) -> Result<Scene, BuildError> {
    let tree = Tree::build(Replay { bsp, child: bsp.models[0].heads[0] }, Progress::default())?;
    // The last is for a face whose texture is not in the file.
    let names = bsp
        .textures
        .iter()
        .map(|texture| String::from_utf8_lossy(texture.name()))
        .chain(["".into()]);
    let mut scene = Scene::new(tree, names.map(|name| material(&name)).collect());
    scene.start = start(bsp);
    Ok(scene)
}

fn material(texture: &str) -> Material {
    let is_sky = texture.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("sky"));
    if is_sky { Material::Sky } else { Material::stand_in(texture, 1.0) }
}

fn start(bsp: &Bsp) -> Option<Start> {
    let is_a =
        |entity: &Entity, class| entity.get("classname").is_some_and(|own| own.starts_with(class));
    let player = STARTS
        .into_iter()
        .find_map(|class| bsp.entities.iter().find(|entity| is_a(entity, class)))?;
    let eye_height = if bsp.format == Format::Bsp30 { 28.0 } else { 22.0 };
    let yaw =
        player.numbers("angle").map(|[yaw]| yaw).or(player.numbers("angles").map(|[_, yaw]| yaw));
    Some(Start {
        eye: DVec3::from(player.numbers("origin").unwrap_or_default()) + DVec3::Z * eye_height,
        yaw: yaw.unwrap_or(0.0),
    })
}

struct Replay<'a> {
    bsp: &'a Bsp,
    child: i32,
}

impl WorkingSet for Replay<'_> {
    type Partition = Plane<DVec3>;
    type Piece = Fragment;
    type Label = ();
    type Scratch = ();

    fn step(self, (): &mut (), settled: &mut Vec<Fragment>) -> Step<Self> {
        let Self { bsp, child } = self;
        let Ok(node) = usize::try_from(child).map(|node| &bsp.nodes[node]) else {
            return Step::Leaf(());
        };
        // Some compilers leave faces that have shrunk to one edge or two.
        for index in node.faces.clone().filter(|&face| bsp.faces[face].edges.len() >= 3) {
            let face = &bsp.faces[index];
            let corners = bsp.corners(face).rev().map(|at| (at.map(f64::from).into(), true));
            let surface = Surface::new(
                index as u32,
                bsp.texinfo[face.texinfo].texture.min(bsp.textures.len()) as u32,
            );
            settled.push(Fragment::new(
                corners,
                plane(bsp, face.plane).facing(Side::BOTH[usize::from(face.is_back)]),
                surface,
            ));
        }
        Step::Node(plane(bsp, node.plane), node.children.map(|child| Self { bsp, child }))
    }
}
