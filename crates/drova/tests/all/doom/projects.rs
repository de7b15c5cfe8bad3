//! Several WADs, lists of maps, PK3s, and textures from outside a WAD.

use std::io::{Cursor, Read, Write};
use std::process::Command;

use drova::doom::Wad;
use drova::scene::Texture;
use flate2::{Compression, Crc};

use super::raw::words;
use super::{RawWad, Sketch};
use crate::program::Folder;

/// A ZIP of deflated files, each with an extra field and a comment; and the record of each.
fn zip(files: &[(&[u8], &[u8])]) -> (Vec<u8>, Vec<Vec<u8>>) {
    let (mut records, mut directory) = (Vec::<Vec<u8>>::new(), Vec::new());
    let long = |number: usize| (number as u32).to_le_bytes();
    for &(name, data) in files {
        let (mut packer, mut crc) =
            (flate2::write::DeflateEncoder::new(Vec::new(), Compression::fast()), Crc::new());
        packer.write_all(data).unwrap();
        crc.update(data);
        let packed = packer.finish().unwrap();
        let sizes = [crc.sum() as usize, packed.len(), data.len()].map(long).concat();
        let common = [words(&[20, 0, 8, 0, 33]), sizes, words(&[name.len() as i16, 4])].concat();
        let (offset, extra) = (long(records.concat().len()), b"xy\0\0");
        directory.extend(
            [
                b"PK\x01\x02\x14\0",
                &common[..],
                &words(&[1, 0, 0, 0, 0]),
                &offset,
                name,
                extra,
                b"!",
            ]
            .concat(),
        );
        records.push([b"PK\x03\x04", &common[..], name, extra, &packed].concat());
    }
    let (body, count) = (records.concat(), files.len() as i16);
    let end = [
        b"PK\x05\x06",
        &words(&[0, 0, count, count])[..],
        &long(directory.len()),
        &long(body.len()),
        &[0; 2],
    ];
    ([body, directory, end.concat()].concat(), records)
}

fn holds(bytes: &[u8], part: &[u8]) -> Option<usize> {
    bytes.windows(part.len()).position(|window| window == part)
}

fn built_names(folder: &Folder, arguments: &str) -> String {
    let report = folder.json(&format!("build {arguments}"));
    let levels = report["levels"].as_array().unwrap().iter();
    levels.map(|level| level["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn maps_are_chosen_by_lists_and_ranges() {
    let maps =
        ["MAP09", "MAP01", "MAP10", "MAP100", "E1M9", "E2M1", "A-B"].into_iter().flat_map(|name| {
            let mut map = Sketch::room(64).wad();
            map.0[0].0 = name.into();
            map.0
        });
    let folder = Folder::with("in.wad", RawWad(maps.collect()).bytes());
    for (list, names) in [
        ("map01,MAP04-MAP11", "MAP09 MAP01 MAP10"),
        ("MAP10-MAP120", "MAP10 MAP100"),
        ("E1M8-E2M2,A-B", "E1M9 E2M1 A-B"),
    ] {
        assert_eq!(built_names(&folder, &format!("in.wad -o out.wad --map {list}")), names);
        folder.drova(&format!("check out.wad --source in.wad --map {list}")).succeeds();
    }
    folder
        .drova("check out.wad --map MAP01-MAP09,E1M9")
        .ends(1, &["MAP01: it has no nodes", "MAP09: it has no nodes"]);
    folder.drova("build in.wad -o out.wad --map MAP01,MAP02-MAP08").ends(2, &["MAP02-MAP08"]);
}

#[test]
fn a_range_whose_ends_start_with_different_letters_is_refused() {
    let folder = Folder::with("in.wad", Sketch::room(64).wad().bytes());
    folder.drova("build in.wad -o out.wad --map MAP01-07").ends(2, &["MAP01-07", "MAP04-MAP07"]);
    assert_eq!(built_names(&folder, "in.wad -o out.wad --map map01-MAP07"), "MAP01");
}

#[test]
fn an_output_that_ends_in_a_separator_is_a_folder() {
    let folder = Folder::with("in.wad", Sketch::room(64).wad().bytes());
    folder.drova("build in.wad -o built/").succeeds();
    assert!(folder.path("built/in.wad").is_file());
}

#[test]
fn of_several_wads_one_that_fails_keeps_its_old_output_and_stops_no_other() {
    let folder = Folder::with("b.wad", b"PWAD and no more");
    std::fs::create_dir(folder.path("out")).unwrap();
    folder.write("out/b.wad", b"old");
    ["a.wad", "c.wad"]
        .into_iter()
        .for_each(|name| folder.write(name, Sketch::room(64).wad().bytes()));
    folder.drova("build a.wad b.wad c.wad -o out").ends(2, &["b.wad"]);
    assert_eq!(folder.read("out/b.wad"), b"old");
    folder.drova("check out/a.wad").succeeds();
    folder.drova("check out/c.wad").succeeds();
}

fn project() -> (Vec<u8>, Vec<Vec<u8>>) {
    let map = Sketch::platforms(2, 40).wad().bytes();
    zip(&[
        (b"caf\x82.txt", b"a name in an old code page"),
        (b"maps/Hall.WAD", &map),
        (b"Maps\\map02.wad", &map),
        (b"maps/._map02.wad", b"left by macOS"),
        (b"old/map03.wad", &map),
        (b"old/map03.wad", b"the same name again"),
    ])
}

#[test]
fn the_maps_of_a_pk3_are_built_and_every_other_entry_is_kept_byte_for_byte() {
    let (bytes, records) = project();
    let folder = Folder::with("in.pk3", bytes);
    for (flags, names, changed) in
        [("--map hall", "HALL", &[1][..]), ("--gl", "HALL MAP02", &[1, 2])]
    {
        assert_eq!(built_names(&folder, &format!("in.pk3 -o out.pk3 --check {flags}")), names);
        let built = folder.read("out.pk3");
        for (number, record) in records.iter().enumerate() {
            assert_eq!(holds(&built, record).is_none(), changed.contains(&number), "{number}");
        }
    }
    let (built, mut inner) = (folder.read("out.pk3"), Vec::new());
    let data = &built[holds(&built, b"maps/Hall.WAD").unwrap() + 13..];
    flate2::read::DeflateDecoder::new(data).read_to_end(&mut inner).unwrap();
    assert!(RawWad::parse(&inner).names().contains("BLOCKMAP GL_MAP01 GL_VERT"));
    folder.drova("render out.pk3 --map MAP02 -o view.png --size 8x8").succeeds();
    folder.drova("build in.pk3 -o out.wad").ends(2, &[".pk3"]);
}

#[test]
fn each_map_of_a_pk3_is_built_whatever_its_file_is_called() {
    let names = ["map01", "scripts", "château", "castle_level1", "castle_level2"]
        .map(|name| format!("maps/{name}.wad"));
    let maps = [1, 2, 3, 4, 5].map(|rows| Sketch::platforms(rows, 40).wad().bytes());
    let files = names.iter().zip(&maps).map(|(name, map)| (name.as_bytes(), &map[..]));
    let folder = Folder::with("in.pk3", zip(&Vec::from_iter(files)).0);
    let report = folder.json("build in.pk3 -o out.pk3 --check");
    let levels = report["levels"].as_array().unwrap();
    assert_eq!(levels.len(), 5);
    assert_eq!(levels[1]["name"], "SCRIPTS");
    assert_ne!(levels[3], levels[4]);
}

#[test]
#[ignore = "needs Python"]
fn another_reader_finds_a_built_pk3_sound() {
    let folder = Folder::with("in.pk3", project().0);
    folder.drova("build in.pk3 -o in.pk3").succeeds();
    let script = "import zipfile; z = zipfile.ZipFile('in.pk3'); print([len(z.read(i)) > 0 for i in z.infolist()])";
    let run = folder.run(Command::new("/usr/bin/python3").args(["-c", script])).succeeds();
    assert_eq!(run.out.matches("True").count(), 6);
}

#[test]
fn a_bad_pk3_is_refused_with_the_entry_at_fault() {
    let map = Sketch::room(64).wad().bytes();
    let sound = zip(&[(b"maps/a.wad", &map)]).0;
    let directory = holds(&sound, b"PK\x01\x02").unwrap();
    let with = |at: usize, bytes: &[u8]| [&sound[..at], bytes, &sound[at + bytes.len()..]].concat();
    for (bytes, words) in [
        (sound[..sound.len() - 30].to_vec(), "cut short"),
        (with(directory + 8, &[1]), "maps/a.wad is encrypted"),
        (with(directory + 10, &[14]), "maps/a.wad is not packed with Deflate"),
        (with(directory + 16, b"CRC!"), "maps/a.wad is damaged"),
        (with(directory + 27, &[0x20]), "maps/a.wad unpacks to more than 256 MiB"),
        (with(sound.len() - 12, &[0xFF; 2]), "65,534 entries"),
        (zip(&[(b"maps/a.wad", b"text")]).0, "maps/a.wad: this is not a Doom WAD"),
        (zip(&[(b"a.txt", b"text")]).0, "holds no map"),
    ] {
        let folder = Folder::with("in.pk3", bytes);
        folder.drova("build in.pk3 -o out.pk3").ends(2, &[words]);
        assert_eq!(folder.file_count(), 1);
    }
}

fn png(colour: [u8; 3]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 2);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&colour.repeat(4)).unwrap();
    bytes
}

/// The colours of each texture of a room.
fn colours(resource: &[u8]) -> Vec<Vec<u32>> {
    let wad = Wad::open(Cursor::new(Sketch::room(64).wad().bytes())).unwrap();
    let textures = wad.map_at(0).unwrap().scene(&[resource]).unwrap().textures;
    let colours =
        |texture: &Texture| texture.picture().iter().map(|texel| texel & 0xFF_FFFF).collect();
    textures.iter().map(colours).collect()
}

#[test]
fn png_textures_come_from_a_pk3_or_a_folder() {
    let files =
        [("textures/stone/startan2.png", png([1, 2, 3])), ("Flats/FLOOR0_1.PNG", png([4, 5, 6]))];
    let pk3 = zip(&files.each_ref().map(|(name, data)| (name.as_bytes(), &data[..]))).0;
    let found = colours(&pk3);
    assert!(found.contains(&vec![0x01_0203; 4]) && found.contains(&vec![0x04_0506; 4]));

    let folder = Folder::with("in.wad", Sketch::room(64).wad().bytes());
    folder.write("art.pk3", pk3);
    for (name, data) in files {
        let path = folder.path("art").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, data).unwrap();
    }
    let [packed, loose] = ["art.pk3", "art"].map(|resource| {
        let run =
            folder.drova(&format!("render in.wad --resource {resource} -o view.png --size 16x16"));
        assert_eq!(run.succeeds().err, "");
        folder.read("view.png")
    });
    assert!(packed == loose);
}

#[test]
fn a_lone_patch_is_not_moved_up_and_strifes_short_records_are_read() {
    let with_record = |rest: &[i16]| {
        let mut wad = RawWad(Vec::new()).with_textures();
        *wad.lump_mut("PLAYPAL") = (0..=255).flat_map(|colour| [0, 0, colour]).collect();
        wad.lump_mut("TEXTURE1").splice(24.., words(rest));
        colours(&wad.bytes())
    };
    let plain = with_record(&[0, 0, 1, 0, 0, 0, 0, 0]);
    assert!(plain.iter().any(|own| own.len() == 8 && (1..=4).all(|colour| own.contains(&colour))));
    assert_eq!(with_record(&[0, 0, 1, 0, -2, 0, 0, 0]), plain);
    assert_ne!(with_record(&[0, 0, 1, 0, 2, 0, 0, 0]), plain);
    assert_eq!(with_record(&[1, 0, 0, 0]), plain);
}
