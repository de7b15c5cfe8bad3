//! Which files may be replaced.

use drova::doom::demo_wad;

use super::{files, textured_mesh};
use crate::mesh::textures::quarters;
use crate::program::Folder;
use crate::quake::leaks::slit;
use crate::quake::sketch::{entity, room};

#[test]
fn a_resource_is_never_the_output() {
    let folder = textured_mesh("../art/skin.png");
    folder.drova("render model/a.obj -o art/skin.png").ends(2, &["skin.png", "level itself uses"]);
    assert!(folder.read("art/skin.png") == quarters(255));
    folder.write("model/a.mtl", "newmtl a\r\nmap_Bump -bm 2 ../art/skin.png\r\n");
    folder.drova("render model/a.obj -o art/skin.png").ends(2, &["level itself uses"]);

    let keys = "\"_external_map\" \"part.map\"\n\"_external_map_classname\" \"func_wall\"\n";
    folder.write("a.map", room("") + &entity("misc_external_map", keys));
    folder.write("part.map", slit(0.0));
    folder.drova("hints a.map --suggest --tries 0 -o part.map").ends(2, &["level itself uses"]);
    assert!(folder.read("part.map") == slit(0.0).as_bytes());
}

#[test]
fn a_level_is_not_written_under_the_name_of_a_side_file() {
    let folder = Folder::with("a.map", room(""));
    for name in ["z.prt", "z.PTS", "z.err", "z.png"] {
        folder.drova(&format!("build a.map -o {name}")).ends(2, &["end its name in .bsp"]);
    }
    folder.drova("as qbsp -logfile a.map a").ends(1, &["end its name in .log"]);
    assert_eq!(folder.file_count(), 1);
}

#[test]
fn a_read_only_file_stays_and_so_do_the_rest_of_the_run() {
    let folder = Folder::with("in.wad", demo_wad());
    folder.write("a.map", room(""));
    ["a.bsp", "a.prt"].iter().for_each(|name| folder.write(name, "old"));
    for name in ["in.wad", "a.prt"] {
        let mut permissions = folder.path(name).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(folder.path(name), permissions).unwrap();
    }
    let old = files(&folder);
    folder.drova("build in.wad -o in.wad").ends(2, &["in.wad", "read-only"]);
    let run = folder.drova("build a.map");
    run.ends(2, &["a.prt", "read-only"]);
    assert!(run.out.is_empty() && files(&folder) == old);
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_to_a_new_file_but_not_to_the_source_or_another_output() {
    let folder = Folder::with("a.map", room(""));
    for (link, target) in [("new.bsp", "real.bsp"), ("source.bsp", "a.map"), ("b.prt", "b.bsp")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    folder.drova("build a.map -o source.bsp").ends(2, &["no .map file"]);
    folder.drova("build a.map -o b.bsp").ends(2, &["the same file"]);
    folder.drova("build a.map -o real.bsp").succeeds();
    folder.drova("build a.map -o new.bsp").succeeds();
    assert!(!folder.path("real.prt").exists() && folder.path("new.prt").exists());
    std::fs::remove_file(folder.path("real.bsp")).unwrap();
    folder.drova("build a.map -o new.bsp").succeeds();
    assert!(folder.path("new.bsp").is_symlink() && folder.path("real.bsp").is_file());
    assert!(folder.read("a.map") == room("").as_bytes() && !folder.path("b.bsp").exists());
}

#[test]
fn the_demo_keeps_a_file_that_was_edited() {
    let folder = Folder::new();
    folder.drova("demo .").succeeds();
    let fresh = files(&folder);
    for name in fresh.keys() {
        folder.write(name, "mine");
        assert!(folder.drova("demo .").succeeds().out.contains(&format!("{name}, as it differs")));
        assert_eq!(folder.read(name), b"mine");
        std::fs::remove_file(folder.path(name)).unwrap();
    }
    folder.drova("demo .").succeeds();
    assert!(files(&folder) == fresh);
}

#[test]
fn each_of_several_levels_is_built_or_fails_on_its_own() {
    let folder = Folder::with("leaky.map", slit(8.0));
    folder.write("a.map", room(""));
    folder.write("in.wad", demo_wad());
    let run = folder.drova("build a.map leaky.map in.wad -o out --json");
    run.ends(1, &["leaky.map", "error[leak]"]);
    let output: serde_json::Value = serde_json::from_str(&run.out).unwrap();
    let names = output["levels"].as_array().unwrap().iter().map(|level| &level["name"]);
    assert!(names.eq(["a", "MAP01"]));
    let written = ["a.bsp", "leaky.bsp", "leaky.pts", "in.wad"];
    assert_eq!(
        written.map(|name| folder.path("out").join(name).exists()),
        [true, false, true, true]
    );
    folder.drova("build a.map other/a.map -o out").ends(2, &["would both be"]);
    folder.drova("build a.map leaky.map -o both.bsp").ends(2, &["names a folder"]);
}

#[cfg(target_os = "linux")]
#[test]
fn results_that_cannot_be_printed_are_a_failure() {
    let folder = Folder::with("a.map", room(""));
    for line in ["build a.map", "info a.bsp --json", "check a.bsp", "--help", "manual"] {
        let mut drova = std::process::Command::new(env!("CARGO_BIN_EXE_drova"));
        drova.args(line.split(' ')).stdout(std::fs::File::create("/dev/full").unwrap());
        folder.run(&mut drova).ends(2, &["standard output"]);
    }
}
