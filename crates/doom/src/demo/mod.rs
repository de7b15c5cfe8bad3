//! The built-in level: a walled garden with a fountain, two colonnades and a temple.

mod drawing;

use std::io::{self, Cursor};

use drova_formats::doom::Level;
use drova_formats::wad::{Name, PWAD, Writer};

use self::drawing::{Area, Drawing, Style, rectangle, ring};

const LAWN: Style =
    Style { floor: 0, ceiling: 288, ground: "GRASS1", roof: "F_SKY1", wall: "BRICK7", light: 240 };
const PAVING: Style = Style { ground: "FLAT1", wall: "STUCCO", light: 255, ..LAWN };

/// A WAD that holds the built-in level as MAP01, with no nodes. It uses Doom II's texture names.
pub fn demo_wad() -> Vec<u8> {
    let mut map = Drawing::default();
    let wall = Style { floor: 160, ceiling: 168, ..PAVING };
    let wall = map.area(None, &rectangle([0, 1000], [932, 1532]), wall);
    let lawn = map.area(Some(wall), &rectangle([0, 1000], [900, 1500]), LAWN);
    terrace(&mut map, lawn);
    court(&mut map, lawn);
    for side in [-1, 1] {
        colonnade(&mut map, lawn, side * 720);
        for y in [330, 610, 890, 1170] {
            cypress(&mut map, lawn, [side * 470, y]);
        }
    }
    temple(&mut map, lawn);
    write(&map.level).expect("writing to memory cannot fail")
}

/// `count` steps of 16 units, on a rectangle by its centre and half its size. Each is narrower all round.
fn stairs(
    map: &mut Drawing,
    mut below: Area,
    area: [[i32; 2]; 2],
    count: i32,
    style: Style,
) -> Area {
    let [centre, half] = area;
    for step in 0..count {
        let style = Style { floor: below.style.floor + 16, ..style };
        below = map.area(Some(below), &rectangle(centre, half.map(|half| half - 24 * step)), style);
    }
    below
}

fn terrace(map: &mut Drawing, lawn: Area) {
    stairs(map, lawn, [[0, -270], [320, 190]], 7, PAVING);
    map.player_start([0, -232], 90);
}

fn court(map: &mut Drawing, lawn: Area) {
    let paving = Style { floor: 4, light: 232, ..PAVING };
    let paving = map.area(Some(lawn), &rectangle([0, 640], [370, 690]), paving);
    let mut basin = paving;
    for (radius, rim, sides) in [(270, 24, 24), (130, 52, 16), (60, 84, 12)] {
        let edge = Style { floor: rim, wall: "BRICK7", ..PAVING };
        let edge = map.area(Some(basin), &ring([0, 430], radius, sides), edge);
        let water = Style { floor: rim - 6, ground: "FWATER1", ..PAVING };
        basin = map.area(Some(edge), &ring([0, 430], radius * 9 / 10 - 4, sides), water);
    }
    map.area(Some(basin), &ring([0, 430], 12, 8), Style { floor: 124, ..PAVING });
}

fn colonnade(map: &mut Drawing, lawn: Area, x: i32) {
    let shade =
        Style { floor: 16, ceiling: 224, roof: "CEIL5_2", wall: "BRICK7", light: 168, ..PAVING };
    let walk = map.area(Some(lawn), &rectangle([x, 700], [130, 760]), shade);
    for y in (0..=1400).step_by(175) {
        column(map, walk, [x - x.signum() * 90, y], 20);
    }
}

/// A round column with a square base and capital.
fn column(map: &mut Drawing, around: Area, centre: [i32; 2], radius: i32) {
    let Style { floor, ceiling, .. } = around.style;
    let (floor, ceiling) = (floor + 14, ceiling - 14);
    let ends = Style { floor, ceiling, wall: "STUCCO", light: 255, ..around.style };
    let ends = map.area(Some(around), &rectangle(centre, [radius + 8; 2]), ends);
    map.column(ends, &ring(centre, radius, 12), "STUCCO");
}

fn cypress(map: &mut Drawing, lawn: Area, centre: [i32; 2]) {
    let mut below =
        map.area(Some(lawn), &ring(centre, 48, 8), Style { floor: 20, ground: "FLAT10", ..LAWN });
    for (radius, floor) in [(38, 90), (30, 140), (21, 180), (12, 212), (5, 236)] {
        let leaves = Style { floor, wall: "ZIMMER7", light: 176, ..LAWN };
        below = map.area(Some(below), &ring(centre, radius, 8), leaves);
    }
}

fn temple(map: &mut Drawing, lawn: Area) {
    let centre = [0, 1980];
    let open = Style { ceiling: 640, ..PAVING };
    let grounds =
        map.area(Some(lawn), &rectangle(centre, [800, 500]), Style { ceiling: 640, ..LAWN });
    let platform = stairs(map, grounds, [centre, [780, 480]], 9, open);
    let porch =
        Style { ceiling: 540, roof: "CEIL5_2", wall: "BRICK7", light: 150, ..platform.style };
    let porch = map.area(Some(platform), &rectangle(centre, [560, 260]), porch);
    for x in [-500, -310, -120, 120, 310, 500] {
        column(map, porch, [x, 1780], 36);
    }
    map.column(porch, &rectangle([0, 2140], [520, 60]), "BRICK7");
    let glow = Style { floor: 168, light: 255, ..porch.style };
    let glow = map.area(Some(porch), &ring([0, 1980], 80, 8), glow);
    map.column(glow, &ring([0, 1980], 40, 8), "LITE5");
}

fn write(level: &Level) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut writer = Writer::new(Cursor::new(&mut bytes), PWAD)?;
    let lumps = [("MAP01", Vec::new())].into_iter().chain(level.to_lumps());
    let directory = lumps.map(|(name, data)| writer.put(Name::new(name), &data));
    let directory = directory.collect::<Result<Vec<_>, _>>()?;
    writer.finish(&directory)?;
    Ok(bytes)
}
