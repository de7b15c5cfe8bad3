//! What every command promises: exit statuses, JSON, and the safety of files.

use drova::doom::demo_wad;

use crate::program::Folder;

#[test]
fn the_demo_draws_a_picture_and_its_suggestions_work() {
    let folder = Folder::new();
    let run = folder.drova("demo .").succeeds();
    let mut png =
        png::Decoder::new(std::io::Cursor::new(folder.read("garden.png"))).read_info().unwrap();
    let mut pixels = vec![0; 1280 * 720 * 3];
    png.next_frame(&mut pixels).unwrap();
    assert!(pixels.chunks(3).collect::<std::collections::HashSet<_>>().len() > 100);
    let suggestions: Vec<_> =
        run.out.lines().filter_map(|line| line.strip_prefix("  drova ")).collect();
    assert!(!suggestions.is_empty());
    for line in suggestions {
        assert!(
            folder.drova(line).succeeds().err.lines().all(|line| line.contains("get placeholders"))
        );
    }
}

#[test]
fn build_and_info_report_the_same_figures() {
    let folder = Folder::with("in.wad", demo_wad());
    let (built, read) = (folder.json("build in.wad -o out.wad"), folder.json("info out.wad"));
    assert_eq!(built["diagnostics"], serde_json::json!([]));
    assert_eq!(built["levels"][0]["name"], "MAP01");
    for key in
        ["polygons", "pieces", "nodes", "leaves", "max_depth", "mean_depth", "neighbour_distance"]
    {
        assert!(built["levels"][0][key].as_f64().unwrap() > 0.0, "{key}");
        assert_eq!(built["levels"][0][key], read["levels"][0][key], "{key}");
    }
}

#[test]
fn culling_visits_fewer_nodes_for_the_same_picture() {
    let folder = Folder::with("in.wad", demo_wad());
    let view = "render in.wad --eye -300,900,90 --look -40,-5 --size 160x100 --no-pvs";
    let culled = folder.json(&format!("{view} -o a.png"));
    let whole = folder.json(&format!("{view} -o b.png --no-cull"));
    assert!(culled["nodes_visited"].as_f64() < whole["nodes_visited"].as_f64());
    assert_eq!(culled["pixels_written"], whole["pixels_written"]);
    let turning = folder.json(&format!("{view} -o c.png --frames 4"));
    assert_ne!(turning["polygons_drawn"], culled["polygons_drawn"]);
    assert!(
        folder.read("a.png") == folder.read("b.png")
            && folder.read("a.png") == folder.read("c.png")
    );
}

#[test]
fn bad_usage_is_exit_2_and_says_what_to_do() {
    let folder = Folder::with("in.wad", demo_wad());
    folder.drova("build in.wad").ends(2, &["-o"]);
    folder.drova("build gone.wad -o out.wad").ends(2, &["gone.wad", "cannot read"]);
    folder.drova("build in.wad -o no/such/folder.wad").ends(2, &["folder.wad", "cannot write"]);
    folder.drova("info in.wad --map E1M1").ends(2, &["E1M1", "MAP01"]);
    folder.drova("render in.wad -o a.png --size 0x9").ends(2, &["0x9"]);
    folder.drova("render in.wad -o a.png --fov 180").ends(2, &["179"]);
    folder.drova("render in.wad -o a.png --eye 1,2,nan").ends(2, &["3 numbers"]);
    folder.drova("render in.wad -o in.wad").ends(2, &[".png"]);
    assert_eq!(folder.file_count(), 1);
}

#[test]
fn a_failure_is_in_the_json() {
    let run = Folder::new().drova("build in.wad --effort none --json");
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&run.out).unwrap()["diagnostics"][0]["code"],
        "usage"
    );
    let run = Folder::with("in.wad", "hello").drova("info in.wad --json");
    let diagnostic =
        &serde_json::from_str::<serde_json::Value>(&run.out).unwrap()["diagnostics"][0];
    assert_eq!(
        [&diagnostic["severity"], &diagnostic["code"], &diagnostic["file"]],
        ["error", "unreadable", "in.wad"]
    );
}

#[test]
fn success_never_prints_the_word_that_editors_take_for_failure() {
    let folder = Folder::with("Terror.wad", crate::doom::faulty_wad("ERROR"));
    for line in [
        "build Terror.wad -o errors.wad",
        "info Terror.wad",
        "info Terror.wad --json",
        "build --help",
    ] {
        let run = folder.drova(line).succeeds();
        assert!(!(run.out + &run.err).to_lowercase().contains("error"), "{line}");
    }
    assert_eq!(folder.json("info Terror.wad")["levels"][0]["name"], "ERROR");
}

#[test]
fn quiet_prints_nothing() {
    let run = Folder::with("in.wad", demo_wad()).drova("build in.wad -o in.wad --quiet").succeeds();
    assert_eq!(run.out + &run.err, "");
}

#[test]
fn completions_and_manual_pages_hold_the_flags_of_the_commands() {
    let folder = Folder::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(folder.drova(&format!("completions {shell}")).succeeds().out.contains("wad-path"));
    }
    assert!(folder.drova("manual").succeeds().out.contains(r"drova\-build(1)"));
    assert!(folder.drova("manual build").succeeds().out.contains(r"wad\-path"));
    folder.drova("manual paint").ends(2, &["name a command"]);
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::with("real.wad", demo_wad());
    std::fs::set_permissions(folder.path("real.wad"), PermissionsExt::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("real.wad", folder.path("link.wad")).unwrap();
    folder.drova("build link.wad -o link.wad").succeeds();
    assert!(folder.path("link.wad").is_symlink() && folder.read("real.wad") != demo_wad());
    assert_eq!(folder.path("real.wad").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
