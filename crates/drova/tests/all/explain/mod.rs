//! `drova explain`.

mod browser;
mod command;

use drova::DVec3;
use drova::quake::{self, Level};

use crate::quake::sketch::{block, entity, keys, player, slab, walls};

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

/// Two rooms, one over the other. The upper has pillars. In the lower, a wall keeps two lights from
/// the east half, and has another inside it. An editor numbers the lights from 3, after a group.
fn storeys() -> String {
    let pillar =
        |at: [f64; 2]| block([at[0], at[1], 288.0], [at[0] + 32.0, at[1] + 32.0, 800.0], "a");
    let pillars = [[-128.0, -128.0], [-128.0, 96.0], [96.0, -128.0], [96.0, 96.0]].map(pillar);
    let rooms = [0.0, 544.0].map(|z| walls(DVec3::Z * z).concat());
    let lights =
        [("-128 0 -127", "300"), ("-128 80 -127", "200"), ("0 0 600", "2000"), ("8 0 -127", "300")]
            .map(|(origin, value)| entity("light", &keys(&[("origin", origin), ("light", value)])));
    entity("worldspawn", &(rooms.concat() + &pillars.concat()))
        + &entity("func_group", &block([0.0, -256.0, -256.0], [16.0, 200.0, 256.0], "a"))
        + &player(DVec3::splat(-180.0))
        + &lights.concat()
}

pub fn level_of(map: &str) -> Level {
    let nothing = |_: &str| Err(std::io::ErrorKind::NotFound.into());
    quake::compile(map.as_bytes(), &nothing, &Default::default(), Default::default()).unwrap().level
}
