//! Reads light from the bytes of a BSP29 or a BSP30 as an engine does, with none of drova's code.

use drova::{DVec2, DVec3};

use crate::quake::lump;

pub struct Lightmaps(Vec<Face>);

struct Face {
    /// Clockwise from its front.
    corners: Vec<DVec3>,
    normal: DVec3,
    /// Those of its texture, and their offsets.
    axes: [(DVec3, f64); 2],
    styles: Vec<u8>,
    /// From its first to the end of the level's.
    luxels: Vec<[u8; 3]>,
}

fn word(bytes: &[u8], at: usize) -> i32 {
    i32::from_le_bytes(bytes[at..][..4].try_into().unwrap())
}

fn short(bytes: &[u8], at: usize) -> usize {
    u16::from_le_bytes([bytes[at], bytes[at + 1]]).into()
}

fn float(bytes: &[u8], at: usize) -> f64 {
    f32::from_bits(word(bytes, at) as u32).into()
}

fn vector(bytes: &[u8], at: usize) -> DVec3 {
    [0, 4, 8].map(|part| float(bytes, at + part)).into()
}

impl Lightmaps {
    pub fn new(bsp: &[u8], lit: Option<Vec<u8>>) -> Self {
        let [planes, vertices, texinfo, faces, light, edges, face_edges] =
            [1, 3, 6, 7, 8, 12, 13].map(|place| lump(bsp, place));
        let stride = if bsp[0] == 30 { 3 } else { 1 };
        let mut luxels: Vec<_> =
            light.chunks(stride).map(|it| [0, 1, 2].map(|part| it[part % stride])).collect();
        if let Some(lit) = lit {
            luxels = lit.strip_prefix(b"QLIT\x01\0\0\0").unwrap().as_chunks().0.to_vec();
            assert!(luxels.iter().map(|colour| colour.iter().max().unwrap()).eq(light));
        }
        let corner = |at: usize| {
            let edge = word(face_edges, 4 * at);
            let vertex = short(edges, 4 * edge.unsigned_abs() as usize + 2 * usize::from(edge < 0));
            vector(vertices, 12 * vertex)
        };
        let face = |face: &[u8]| {
            let (first, info) = (word(face, 4) as usize, 40 * short(face, 10));
            let start = usize::try_from(word(face, 16)).map_or(luxels.len(), |at| at / stride);
            Face {
                corners: (first..first + short(face, 8)).map(corner).collect(),
                normal: vector(planes, 20 * short(face, 0)) * [1.0, -1.0][short(face, 2)],
                axes: [info, info + 16].map(|at| (vector(texinfo, at), float(texinfo, at + 12))),
                styles: face[12..16].iter().copied().take_while(|&style| style != 255).collect(),
                luxels: luxels[start..].to_vec(),
            }
        };
        Self(faces.chunks(20).map(face).collect())
    }

    /// The colour of one style on each face that a point is on.
    pub fn on_each_face(&self, point: impl Into<DVec3>, style: u8) -> Vec<DVec3> {
        let point = point.into();
        self.0
            .iter()
            .filter(|face| face.holds(point))
            .map(|face| face.colour(point, style))
            .collect()
    }

    #[track_caller]
    pub fn colour(&self, point: impl Into<DVec3>, style: u8) -> DVec3 {
        self.on_each_face(point, style)[0]
    }

    /// The brightest part of its steady light.
    #[track_caller]
    pub fn at(&self, point: impl Into<DVec3>) -> f64 {
        self.colour(point, 0).max_element()
    }

    /// The brightest luxel of the faces whose corners all pass a test.
    pub fn brightest(&self, is_wanted: impl Fn(DVec3) -> bool) -> u8 {
        let faces = self.0.iter().filter(|face| face.corners.iter().all(|&it| is_wanted(it)));
        let brightest = |face: &Face| {
            let count = face.extent().1.element_product() as usize * face.styles.len();
            face.luxels[..count].as_flattened().iter().copied().max().unwrap_or(0)
        };
        faces.map(brightest).max().unwrap()
    }
}

impl Face {
    fn holds(&self, point: DVec3) -> bool {
        let mut edges = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        (point - self.corners[0]).dot(self.normal).abs() < 0.1
            && edges.all(|(&from, &to)| {
                (point - from).dot(self.normal.cross(to - from).normalize()) < 0.1
            })
    }

    fn in_luxels(&self, point: DVec3) -> DVec2 {
        self.axes.map(|(axis, offset)| f64::from((point.dot(axis) + offset) as f32) / 16.0).into()
    }

    /// Its first luxel, and how many it has each way.
    fn extent(&self) -> (DVec2, DVec2) {
        let corners = self.corners.iter().map(|&corner| self.in_luxels(corner));
        let first = corners.clone().fold(DVec2::MAX, DVec2::min).floor();
        (first, corners.fold(DVec2::MIN, DVec2::max).ceil() - first + 1.0)
    }

    fn colour(&self, point: DVec3, style: u8) -> DVec3 {
        let Some(layer) = self.styles.iter().position(|&own| own == style) else {
            return DVec3::ZERO;
        };
        let (first, size) = self.extent();
        let at = (self.in_luxels(point) - first).clamp(DVec2::ZERO, size - 1.0);
        let luxel = |x: f64, y: f64| {
            DVec3::from(
                self.luxels[((layer as f64 * size.y + y) * size.x + x) as usize].map(f64::from),
            )
        };
        let row = |y| luxel(at.x.floor(), y).lerp(luxel(at.x.ceil(), y), at.x.fract());
        row(at.y.floor()).lerp(row(at.y.ceil()), at.y.fract())
    }
}
