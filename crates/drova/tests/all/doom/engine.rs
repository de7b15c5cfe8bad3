//! Finds a point's sector from vanilla nodes, in the original engine's arithmetic.

use drova::DVec2;

use super::RawWad;

pub struct Engine {
    pub vertices: Vec<[i32; 2]>,
    pub linedefs: Vec<[i32; 7]>,
    pub segs: Vec<[i32; 6]>,
    pub subsectors: Vec<[i32; 2]>,
    pub nodes: Vec<[i32; 14]>,
    sidedefs: Vec<[i32; 15]>,
}

impl Engine {
    pub fn load(map: &RawWad) -> Self {
        Self {
            vertices: map.records("VERTEXES"),
            linedefs: map.records("LINEDEFS"),
            segs: map.records("SEGS"),
            subsectors: map.records("SSECTORS"),
            nodes: map.records("NODES"),
            sidedefs: map.records("SIDEDEFS"),
        }
    }

    pub fn vertex(&self, index: i32) -> DVec2 {
        self.vertices[index as usize].map(f64::from).into()
    }

    pub fn sector_of_seg(&self, &[_, _, _, linedef, side, _]: &[i32; 6]) -> i32 {
        self.sidedefs[self.linedefs[linedef as usize][5 + side as usize] as usize][14]
    }

    pub fn segs_of(&self, [count, first]: [i32; 2]) -> &[[i32; 6]] {
        &self.segs[first as usize..][..count as usize]
    }

    pub fn sector_at(&self, point: impl Into<DVec2>) -> i32 {
        self.sector_of_subsector(self.subsector_at(point))
    }

    pub fn subsector_at(&self, point: impl Into<DVec2>) -> usize {
        self.locate(point.into(), is_behind)
    }

    fn sector_of_subsector(&self, subsector: usize) -> i32 {
        self.sector_of_seg(&self.segs_of(self.subsectors[subsector])[0])
    }

    /// The same with no truncation, or `None` for a point within 1/4096 unit of a partition.
    pub fn exact_sector_at(&self, point: DVec2) -> Option<i32> {
        let is_clear = std::cell::Cell::new(true);
        let subsector = self.locate(point, |&[left, bottom, run, rise, ..], [x, y]| {
            let [across, up] = [(x, left), (y, bottom)]
                .map(|(at, origin)| i64::from(at) - (i64::from(origin) << 16));
            let height = i64::from(rise) * across - i64::from(run) * up;
            is_clear
                .set(is_clear.get() && height.abs() > i64::from(run.abs().max(rise.abs())) * 16);
            height < 0
        });
        is_clear.get().then(|| self.sector_of_subsector(subsector))
    }

    fn locate(&self, point: DVec2, is_behind: impl Fn(&[i32; 14], [i32; 2]) -> bool) -> usize {
        let point = (point * 65536.0).round().as_ivec2().to_array();
        let mut child =
            if self.nodes.is_empty() { i16::MIN.into() } else { self.nodes.len() as i32 - 1 };
        while let Ok(node) = usize::try_from(child) {
            child = self.nodes[node][12 + usize::from(is_behind(&self.nodes[node], point))];
        }
        child as usize & 0x7FFF
    }
}

/// The engine's test: 16.16 coordinates, and two products that each lose their fraction.
fn is_behind(&[left, bottom, run, rise, ..]: &[i32; 14], [x, y]: [i32; 2]) -> bool {
    let (across, up) = (x.wrapping_sub(left << 16), y.wrapping_sub(bottom << 16));
    let product = |whole: i32, fixed: i32| ((i64::from(whole) * i64::from(fixed)) >> 16) as i32;
    match (run, rise) {
        (0, _) => (x <= left << 16) == (rise > 0),
        (_, 0) => (y <= bottom << 16) == (run < 0),
        _ if (rise ^ run ^ across ^ up) < 0 => (rise ^ across) < 0,
        _ => product(run, up) >= product(rise, across),
    }
}
