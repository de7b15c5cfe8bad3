//! What the library promises of a level in memory, and of a compile that is cancelled.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use drova::Progress;
use drova::quake::hints::Study;
use drova::quake::{self, Error, Format, Level, Options, VisOptions};

use super::sketch::entity;
use super::{lump, try_compile};
use crate::explain::{corridor, level_of};

fn nothing(_: &str) -> std::io::Result<Vec<u8>> {
    Err(std::io::ErrorKind::NotFound.into())
}

/// As another compiler might have it: lumps backwards, a comment among the entities, a plane of
/// another type, a model with an origin, two BSPX lumps and a signature.
fn foreign(ours: &[u8]) -> Vec<u8> {
    let mut lumps: Vec<_> = (0..15).map(|place| lump(ours, place).to_vec()).collect();
    lumps[0].splice(..0, *b"// by hand\r\n");
    lumps[1][16] = 5;
    lumps[14][24..28].copy_from_slice(&8_f32.to_le_bytes());
    let mut file = ours[..124].to_vec();
    let words = |numbers: [usize; 2]| numbers.map(|own| (own as u32).to_le_bytes()).concat();
    for (place, lump) in lumps.iter().enumerate().rev() {
        let entry = words([file.len(), lump.len()]);
        file[4 + 8 * place..][..8].copy_from_slice(&entry);
        file.extend(lump);
        file.resize(file.len().next_multiple_of(4), 0);
    }
    let start = file.len() + 8 + 2 * 32;
    let entries = [&[b'A'; 24][..], &words([start, 3]), &[b'B'; 24], &words([start + 4, 4])];
    [&file[..], b"BSPX\x02\0\0\0", &entries.concat(), b"one\0four", b"signed"].concat()
}

#[test]
fn a_level_that_is_read_and_written_is_the_same_bytes() {
    for format in [Format::Bsp29, Format::Bsp2, Format::Bsp30] {
        let file = foreign(&try_compile(corridor(true), format).unwrap().level.to_bytes());
        assert!(Level::read(&file).unwrap().to_bytes() == file, "{format}");
    }
}

#[test]
fn a_build_and_a_study_of_hints_count_the_same_faces_in_view() {
    let map = corridor(true);
    let survey = level_of(&map).survey().unwrap();
    let study = Study::new(map.as_bytes(), &nothing, &Options::default()).unwrap();
    assert_eq!(survey.mean_faces, study.cost().faces_in_view);
    assert!(0.0 < survey.mean_faces && survey.mean_faces < survey.most_faces as f64);
}

#[test]
fn a_compile_that_is_cancelled_at_any_report_gives_no_level() {
    let map = corridor(true) + &entity("light", "\"origin\" \"64 64 64\"\n");
    let mut options = Options::default();
    options.light = Some(Default::default());
    let compile = |cancel_at: usize| {
        let (reports, flag) = (AtomicUsize::new(0), AtomicBool::new(cancel_at == 0));
        let listener =
            |_| _ = flag.fetch_or(reports.fetch_add(1, Relaxed) + 1 == cancel_at, Relaxed);
        let progress = Progress::new(&listener).cancelled_by(&flag);
        let result = quake::compile(map.as_bytes(), &nothing, &options, progress);
        (result, reports.into_inner())
    };
    let (whole, reports) = compile(usize::MAX);
    assert!(whole.is_ok() && reports > 10);
    for cancel_at in 0..reports {
        assert!(matches!(compile(cancel_at).0, Err(Error::Cancelled)), "{cancel_at}");
    }
}

#[test]
fn a_vis_that_is_cancelled_gives_no_level() {
    let (file, flag) = (level_of(&corridor(true)).to_bytes(), AtomicBool::new(false));
    let listener = |_| flag.store(true, Relaxed);
    let progress = Progress::new(&listener).cancelled_by(&flag);
    let result = quake::update_vis(&file, &VisOptions::default(), progress);
    assert!(matches!(result, Err(Error::Cancelled)));
}
