//! OBJ, glTF, STL and PLY files with those that they name, and `.drova` files.

use drova::mesh::{self, Mesh, Model};
use drova::{DVec3, polygons};
use fastrand::Rng;

use super::{Files, Target, any_search, draw, mutate, one_in};
use crate::mesh::shapes::{block, face, tilted};
use crate::mesh::textures::quarters;
use crate::mesh::{checked, facets, gltf};

pub const OBJ: Target = Target {
    name: "OBJ",
    share: 2,
    seeds: sources,
    damage: |rng, files| match rng.u32(..16) {
        0 => mutate::binary(rng, files.edit("a.png")),
        1 | 2 => mutate::text(rng, files.edit("a.mtl"), MATERIAL_PHRASES),
        _ => mutate::text(rng, files.edit("in.obj"), PHRASES),
    },
    run: build,
    command: "build in.obj -o in.drova",
};

pub const GLTF: Target = Target {
    name: "glTF",
    share: 1,
    seeds: || {
        let (document, buffer) = gltf::everything();
        let text = format!("{document:#}");
        vec![Files([("in.gltf", text.into()), ("a.bin", buffer), ("a.png", quarters(0))].into())]
    },
    damage: |rng, files| match rng.u32(..2) {
        0 => mutate::binary(rng, files.edit("a.bin")),
        _ => mutate::text(rng, files.edit("in.gltf"), &["\"mode\": %,", "\"byteStride\": %,"]),
    },
    run: build,
    command: "build in.gltf -o in.drova",
};

pub const STL: Target = Target {
    name: "STL",
    share: 1,
    seeds: || {
        let files = [facets::text_stl().into(), facets::binary_stl(b"COLOR=red!", [31, 0x8000])];
        files.map(|file| Files([("in.stl", file)].into())).into()
    },
    damage: |rng, files| damage_either_way(rng, files.edit("in.stl"), &["vertex % % %", "solid"]),
    run: build,
    command: "build in.stl -o in.drova",
};

pub const PLY: Target = Target {
    name: "PLY",
    share: 1,
    seeds: || {
        let colours = "property uchar r\nproperty float g\nproperty ushort b\n";
        let skin = "comment TextureFile a.png\nproperty list uchar float texcoord\n";
        let values = ["9 1 9", "0 0 0", "1 0 1", "7 1 7", "6 0 0 1 0 1 1", "0"];
        let strips = facets::text_ply().replace("face", "tristrips");
        let files = [
            facets::ply_with([colours, skin], values).into(),
            strips.into(),
            facets::binary_ply("big", "\n"),
        ];
        files.map(|file| Files([("in.ply", file), ("a.png", quarters(0))].into())).into()
    },
    damage: |rng, files| {
        let phrases =
            ["element vertex %", "element face %", "property float s\nproperty float t", "% % % %"];
        damage_either_way(rng, files.edit("in.ply"), &phrases)
    },
    run: build,
    command: "build in.ply -o in.drova",
};

pub const STORED: Target = Target {
    name: ".drova",
    share: 3,
    seeds: || {
        let mut seeds = sources();
        for files in &mut seeds {
            let (model, mut bytes) = (compile(&mut Rng::with_seed(0), files).unwrap(), Vec::new());
            model.write(&mut bytes).unwrap();
            files.0.insert("in.drova", bytes);
        }
        seeds
    },
    damage: |rng, files| damage_stored(rng, files.edit("in.drova")),
    run: |rng, files| inspect(rng, &files.0["in.drova"], files),
    command: "render in.drova --size 16x12 -o out.png",
};

const PHRASES: &[&str] = &[
    "v % % %",
    "v % % % % % %",
    "vt % %",
    "f % % %",
    "f -1 -3 % -2 %",
    "f 1/% 2/% 3/% 4/%",
    "usemtl glass \\",
];

const MATERIAL_PHRASES: &[&str] =
    &["Kd % % %", "d %", "Tr %", "map_Kd -s % % -o % % a.png", "map_Kd -mm % é.png"];

fn sources() -> Vec<Files> {
    let bent = [[0, 0], [4, 0], [4, 1], [1, 1], [1, 4], [0, 4]];
    let bent = face(bent.map(|[x, y]| [x, y, 0].map(f64::from)));
    let tiled = "v 0 0 -1\nv 2 0 1\nv 2 2 1\nv 0 2 -1\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n\
        usemtl tiles\nf 1/1 2/2 3/3 4/4\nusemtl glass\n";
    let files = |obj: String| {
        let materials = "newmtl glass\nKd 0.1 0.5 1\nd 0.5\nnewmtl tiles\nmap_Kd a.png\n";
        let obj = format!("mtllib a.mtl\n{obj}");
        Files([("in.obj", obj.into()), ("a.mtl", materials.into()), ("a.png", quarters(0))].into())
    };
    [format!("{tiled}{bent}"), block(DVec3::ZERO, tilted()) + &bent].map(files).into()
}

fn read(files: &Files) -> Option<Mesh> {
    let resolver = |name: &str| files.read(name);
    let mut meshes = files.0.iter().filter_map(|(&name, bytes)| match name {
        "in.obj" => Some(Mesh::from_obj(bytes, &resolver)),
        "in.gltf" => Some(Mesh::from_gltf(bytes, &resolver)),
        "in.stl" => Some(Mesh::from_stl(bytes)),
        "in.ply" => Some(Mesh::from_ply(bytes, &resolver)),
        _ => None,
    });
    meshes.next()?.ok()
}

fn compile(rng: &mut Rng, files: &Files) -> Option<Model> {
    let (mesh, mut options) = (read(files)?, polygons::Options::default());
    options.search = any_search(rng);
    Some(checked(&mesh, mesh.compile(&options, Default::default()).ok()?))
}

fn build(rng: &mut Rng, files: &Files) -> Option<()> {
    let model = compile(rng, files)?;
    draw(rng, model.scene())
}

fn damage_either_way(rng: &mut Rng, bytes: &mut Vec<u8>, phrases: &[&str]) {
    if one_in(rng, 2) { mutate::binary(rng, bytes) } else { mutate::text(rng, bytes, phrases) }
}

/// The checksum is mended, or it would catch nearly everything.
fn damage_stored(rng: &mut Rng, bytes: &mut Vec<u8>) {
    let mut sum = flate2::Crc::new();
    bytes.truncate(bytes.len() - size_of_val(&sum.sum()));
    mutate::binary(rng, bytes);
    sum.update(bytes);
    bytes.extend(sum.sum().to_le_bytes());
}

fn inspect(rng: &mut Rng, bytes: &[u8], files: &Files) -> Option<()> {
    if one_in(rng, 4) {
        return mesh::check(bytes, read(files).as_ref()).ok().map(drop);
    }
    let model = Model::read(bytes).ok()?;
    model.scene().tree.figures();
    draw(rng, model.scene())
}
