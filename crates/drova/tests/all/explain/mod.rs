//! `drova explain`.

mod browser;
mod command;

use drova::DVec3;
use drova::quake::{self, Level};

use crate::quake::sketch::{block, entity, player, slab};

/// Would end a script, a title or an attribute, and start elements of its own.
const MARKUP: &str = "</script></title><img src=x>'\"&amp;<!--";

/// An L, 128 wide and high, whose arms run 768 east and north. A hint may cross both at the corner.
pub fn corridor(is_hinted: bool) -> String {
    let shell = DVec3::AXES.into_iter().flat_map(|axis| {
        let (low, high) = (DVec3::splat(-16.0), DVec3::new(784.0, 784.0, 144.0));
        [(low, high - high * axis), (low + high * axis, high)]
    });
    let rock = shell.chain([(DVec3::new(128.0, 128.0, 0.0), DVec3::new(768.0, 768.0, 128.0))]);
    let brushes: String = rock.map(|(low, high)| block(low.into(), high.into(), "brick")).collect();
    let half = [DVec3::new(4.0, 4.0, 0.0), DVec3::new(-160.0, 160.0, 0.0), DVec3::Z * 64.0];
    let hint = slab(DVec3::new(140.0, 140.0, 64.0), half, "hintskip").replacen("skip", "", 1);
    entity("worldspawn", &(brushes + if is_hinted { &hint } else { "" }))
        + &player(DVec3::new(64.0, 64.0, 24.0))
}

pub fn level_of(map: &str) -> Level {
    let nothing = |_: &str| Err(std::io::ErrorKind::NotFound.into());
    quake::compile(map.as_bytes(), &nothing, &Default::default(), Default::default()).unwrap().level
}
