//! `drova as TOOL`.

mod brush_list;
mod editors;
mod half_life;
mod nodes;
mod quake;
mod scripts;
mod textures;

use drova::quake::{Contents, Level};

use crate::program::{Folder, Run};
use crate::quake::sketch::room;

const MANUAL: &str = include_str!("../../../../../docs/switching.md");

const TOOLS: [&str; 12] = [
    "zdbsp", "zennode", "zokumbsp", "ajbsp", "elfbsp", "qbsp", "vis", "light", "hlcsg", "hlbsp",
    "hlvis", "hlrad",
];

impl Folder {
    fn tool(&self, line: &str) -> Run {
        self.drova(&format!("as {line}"))
    }

    /// The bytes of `a.bsp` after some lines, which must succeed.
    #[track_caller]
    fn level_after(&self, lines: &str) -> Vec<u8> {
        for line in lines.split(';') {
            self.tool(line).succeeds();
        }
        self.read("a.bsp")
    }

    fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }
}

fn contents(bsp: &[u8], hull: usize, point: [f64; 3]) -> Contents {
    Level::read(bsp).unwrap().hull(0, hull).unwrap().contents_at(point.into())
}

fn faces(bsp: &[u8]) -> usize {
    Level::read(bsp).unwrap().world_faces()
}

fn with_wads(map: String, wads: &str) -> String {
    map.replacen("\"classname\"", &format!("\"wad\" \"{wads}\"\n\"classname\""), 1)
}

#[test]
fn a_flag_that_we_lack_is_refused_by_name_with_the_status_of_the_tool() {
    let folder = Folder::with("a.map", room(""));
    folder.write("a.wad", drova::doom::demo_wad());
    for (line, status, words) in [
        ("zdbsp -gv a.wad", 20, "-v"),
        ("zdbsp --no a.wad", 20, "--no"),
        ("zdbsp a.wad -o", 20, "-o needs a value"),
        ("zennode -rzm a.wad", 2, "-rm"),
        ("zennode a.wad -ot", 2, "-ot"),
        ("zokumbsp -bo=8,8 a.wad", 2, "-bo needs one of"),
        ("ajbsp --xyz a.wad", 3, "--xyz"),
        ("elfbsp -t 6 a.wad", 3, "from 0 to 5"),
        ("qbsp -qbism a", 1, "-qbism"),
        ("qbsp -nooldaxis a", 1, "-nooldaxis"),
        ("qbsp -oldaxis 0 a", 1, "-oldaxis 0"),
        ("qbsp -maxedges 2 a", 1, "3 or more"),
        ("qbsp -nobsp2 a", 1, "-nobsp2"),
        ("hlcsg a -hullfile h.txt", 1, "-hullfile"),
        ("hlcsg a -cliptype round", 1, "one of simple"),
        ("glbsp a.wad", 2, "zdbsp, zennode"),
    ] {
        folder.tool(line).ends(status, &[words]);
    }
    assert!(folder.read("a.wad") == drova::doom::demo_wad());
    assert!(!folder.has("tmp.wad") && !folder.has("a.bsp"));
}

#[test]
fn a_bak_file_is_not_made_its_own_backup() {
    let folder = Folder::with("a.bak", drova::doom::demo_wad());
    folder.tool("ajbsp -b a.bak").ends(3, &["its own backup"]);
    assert!(folder.read("a.bak") == drova::doom::demo_wad());
}

#[test]
fn qbsp_ini_may_start_with_a_byte_order_mark() {
    let folder = Folder::with("a.map", room(""));
    folder.write("qbsp.ini", "\u{feff}-bsp2\r\n");
    folder.tool("qbsp a").succeeds();
    assert!(folder.read("a.bsp").starts_with(b"BSP2"));
}

#[test]
fn the_manual_lists_the_flags_that_each_tool_honours_and_those_that_it_only_accepts() {
    let folder = Folder::new();
    for tool in TOOLS {
        let help = folder.tool(&format!("{tool} --help")).succeeds().out;
        let rows = MANUAL.lines().map(|line| line.split('|').skip(1).collect::<Vec<_>>());
        let rows: Vec<_> =
            rows.filter(|row| row.len() == 5 && row[0].contains(&format!("`{tool}`"))).collect();
        for (column, heading) in [(1, "Honoured: "), (2, "Only accepted: ")] {
            let mut flags: Vec<_> = help
                .lines()
                .find_map(|line| line.strip_prefix(heading))
                .unwrap()
                .split(' ')
                .collect();
            let mut listed: Vec<_> =
                rows.iter().flat_map(|row| row[column].split(['`', ' '])).collect();
            // Long names are left to the help.
            for list in [&mut flags, &mut listed] {
                list.retain(|word| word.starts_with('-'));
                list.sort_unstable();
            }
            flags.retain(|flag| !flag.starts_with("--") || listed.contains(flag));
            assert_eq!(listed, flags, "{tool}");
        }
    }
}
