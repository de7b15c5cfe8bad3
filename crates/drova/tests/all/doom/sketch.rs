//! Tiny maps, drawn line by line.

use super::RawWad;

/// No sidedef, or no sector.
pub const NONE: i32 = -1;

/// Sidedef `n` faces sector `n`, so sidedefs are shared throughout.
#[derive(Default)]
pub struct Sketch {
    /// The ends, and the sectors in front and behind.
    pub lines: Vec<([[i32; 2]; 2], [i32; 2])>,
}

impl Sketch {
    /// Sector 0, from `-half` to `half` each way.
    pub fn room(half: i32) -> Self {
        let mut map = Self::default();
        map.square([0, 0], half, [0, NONE]);
        map
    }

    pub fn line(&mut self, from: [i32; 2], to: [i32; 2], sectors: [i32; 2]) {
        self.lines.push(([from, to], sectors));
    }

    /// Corners that run clockwise have the front inside.
    pub fn outline(&mut self, corners: &[[i32; 2]], sectors: [i32; 2]) {
        for (index, &corner) in corners.iter().enumerate() {
            self.line(corner, corners[(index + 1) % corners.len()], sectors);
        }
    }

    pub fn square(&mut self, [x, y]: [i32; 2], half: i32, sectors: [i32; 2]) {
        let corners = [[-1, -1], [-1, 1], [1, 1], [1, -1]];
        self.outline(&corners.map(|[right, up]| [x + right * half, y + up * half]), sectors);
    }

    /// Rows of square platforms in one room: eight segs each.
    pub fn platforms(rows: i32, spacing: i32) -> Self {
        let mut map = Self::room(rows * spacing / 2 + spacing);
        for place in 0..rows * rows {
            map.square([place % rows, place / rows].map(|at| (at - rows / 2) * spacing), 2, [1, 0]);
        }
        map
    }

    /// Skewed islands in one room. Every third is solid, and the others are sectors.
    pub fn islands(rng: &mut fastrand::Rng, rows: i32) -> Self {
        let (mut map, mut sector) = (Self::room(rows * 200 + 100), 0);
        for island in 0..rows * rows {
            let [x, y] = [island % rows, island / rows].map(|at| at * 400 - rows * 200 + 200);
            let mut corners = [[-1, -1], [-1, 1], [1, 1], [1, -1]]
                .map(|[right, up]| [x + right * rng.i32(70..190), y + up * rng.i32(70..190)]);
            if island % 3 == 2 {
                corners.reverse();
                map.outline(&corners, [0, NONE]);
            } else {
                sector += 1;
                map.outline(&corners, [sector, 0]);
            }
        }
        map
    }

    /// The same map as TEXTMAP, with each coordinate multiplied.
    pub fn text(&self, scale: f64) -> String {
        let mut text = String::from(
            "namespace = \"zdoom\";\nthing { x = 0.0; y = 0.0; angle = 90; type = 1; }\n",
        );
        for (number, (ends, [front, back])) in self.lines.iter().enumerate() {
            for [x, y] in ends.map(|end| end.map(|at| f64::from(at) * scale)) {
                text += &format!("vertex {{ x = {x:.3}; y = {y:.3}; }}\n");
            }
            let rest = if *back == NONE {
                "blocking = true;".into()
            } else {
                format!("sideback = {back}; twosided = true;")
            };
            let (v1, v2) = (2 * number, 2 * number + 1);
            text += &format!("linedef {{ v1 = {v1}; v2 = {v2}; sidefront = {front}; {rest} }}\n");
        }
        for sector in 0..=self.lines.iter().flat_map(|line| line.1).max().unwrap_or(0) {
            text += &format!(
                "sidedef {{ sector = {sector}; texturetop = \"STARTAN2\"; texturebottom = \"STARTAN2\"; texturemiddle = \"STARTAN2\"; }}\n\
                 sector {{ heightfloor = {}; heightceiling = 256; texturefloor = \"FLOOR0_1\"; textureceiling = \"FLOOR0_1\"; lightlevel = 200; }}\n",
                8 * sector
            );
        }
        text
    }

    pub fn wad(&self) -> RawWad {
        let words = |words: &[i32]| -> Vec<u8> {
            words.iter().flat_map(|&word| (word as i16).to_le_bytes()).collect()
        };
        let mut vertices: Vec<_> = self.lines.iter().flat_map(|line| line.0).collect();
        vertices.sort_unstable();
        vertices.dedup();
        let linedefs = self.lines.iter().flat_map(|&(ends, [front, back])| {
            let [from, to] = ends.map(|end| vertices.binary_search(&end).unwrap() as i32);
            words(&[from, to, if back == NONE { 1 } else { 4 }, 0, 0, front, back])
        });
        let sectors = 0..=self.lines.iter().flat_map(|line| line.1).max().unwrap_or(0);
        let sidedef =
            |sector| [&[0; 4][..], b"STARTAN2STARTAN2STARTAN2", &words(&[sector])].concat();
        let sector = |sector| {
            [&words(&[8 * sector, 256])[..], b"FLOOR0_1FLOOR0_1", &words(&[200, 0, 0])].concat()
        };
        RawWad(vec![
            ("MAP01".into(), Vec::new()),
            ("THINGS".into(), words(&[0, 0, 90, 1, 7])),
            ("LINEDEFS".into(), linedefs.collect()),
            ("SIDEDEFS".into(), sectors.clone().flat_map(sidedef).collect()),
            ("VERTEXES".into(), words(vertices.as_flattened())),
            ("SECTORS".into(), sectors.flat_map(sector).collect()),
        ])
    }
}
