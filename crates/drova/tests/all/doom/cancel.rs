//! Builds that the caller cancels.

use std::io::Cursor;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use drova::Progress;
use drova::doom::{Blockmap, Error, Options, Reject, Wad};

use super::{RawWad, Sketch, options};

fn build(options: &Options, progress: Progress<'_>) -> Result<Vec<u8>, Error> {
    let source = Sketch::islands(&mut fastrand::Rng::with_seed(1), 6).wad().bytes();
    let mut out = Cursor::new(Vec::new());
    Wad::open(Cursor::new(source))?.build(&mut out, options, progress)?;
    Ok(out.into_inner())
}

#[test]
fn a_build_that_is_cancelled_at_its_first_report_fails_in_any_pass() {
    for (keep_nodes, reject) in [(false, Reject::Zero), (true, Reject::Build)] {
        let options = options(|own| (own.keep_nodes, own.reject) = (keep_nodes, reject));
        let flag = AtomicBool::new(false);
        let whole = build(&options, Progress::default().cancelled_by(&flag)).unwrap();
        assert!(whole == build(&options, Progress::default()).unwrap());
        let cancel = |_| flag.store(true, Relaxed);
        let result = build(&options, Progress::new(&cancel).cancelled_by(&flag));
        assert!(matches!(result, Err(ref cause @ Error::Cancelled) if !cause.is_level_fault()));
    }
}

#[test]
fn a_cancelled_blockmap_is_never_written() {
    let options = options(|own| {
        (own.keep_nodes, own.reject, own.blockmap) = (true, Reject::Zero, Blockmap::Build)
    });
    assert!(
        !RawWad::parse(&build(&options, Progress::default()).unwrap()).lump("BLOCKMAP").is_empty()
    );
    let result = build(&options, Progress::default().cancelled_by(&AtomicBool::new(true)));
    assert!(matches!(result, Err(Error::Cancelled)));
}
