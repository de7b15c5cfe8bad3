//! Draws a map as shapes, one inside another.

use std::f64::consts::TAU;

use drova_formats::doom::{Level, Linedef, NONE, Sector, Sidedef, TextureName, Thing, UNIT};
use drova_formats::wad::Name;
use drova_geom::{DVec2, IVec2};

/// The look of a sector. `wall` covers its steps, its lintels and whatever stands in it.
#[derive(Clone, Copy)]
pub struct Style {
    pub floor: i16,
    pub ceiling: i16,
    pub ground: &'static str,
    pub roof: &'static str,
    pub wall: &'static str,
    pub light: i16,
}

/// A sector that has been drawn.
#[derive(Clone, Copy)]
pub struct Area {
    sector: u32,
    pub style: Style,
}

#[derive(Default)]
pub struct Drawing {
    pub level: Level,
}

impl Drawing {
    /// A sector inside another, or in solid rock. Outlines run clockwise.
    pub fn area(&mut self, around: Option<Area>, outline: &[IVec2], style: Style) -> Area {
        let area = Area { sector: self.level.sectors.len() as u32, style };
        let Style { floor, ceiling, light, .. } = style;
        let [floor_flat, ceiling_flat] = [style.ground, style.roof].map(named);
        self.level.sectors.push(Sector {
            floor,
            ceiling,
            floor_flat,
            ceiling_flat,
            light,
            special: 0,
            tag: 0,
        });
        self.outline(outline, area, around, style.wall);
        area
    }

    /// A solid column from floor to ceiling.
    pub fn column(&mut self, around: Area, outline: &[IVec2], wall: &'static str) {
        self.outline(&Vec::from_iter(outline.iter().copied().rev()), around, None, wall);
    }

    pub fn player_start(&mut self, [x, y]: [i16; 2], angle: i16) {
        self.level.things.push(Thing { position: [x, y], angle, kind: Thing::PLAYER_ONE });
    }

    fn outline(&mut self, corners: &[IVec2], front: Area, back: Option<Area>, wall: &str) {
        let level = &mut self.level;
        let first = level.vertices.len() as u32;
        level.vertices.extend(corners.iter().map(|at| [at.x, at.y].map(|at| at * UNIT)));
        let end = level.vertices.len() as u32;
        let (steps, solid) = if back.is_some() { (wall, "-") } else { ("-", wall) };
        for vertex in first..end {
            let sidedefs = [Some(front), back].map(|area| {
                let Some(Area { sector, .. }) = area else { return NONE };
                let [upper, lower, middle] = [steps, steps, solid].map(named);
                level.sidedefs.push(Sidedef { offset: [0; 2], upper, lower, middle, sector });
                level.sidedefs.len() as u32 - 1
            });
            let vertices = [vertex, if vertex + 1 == end { first } else { vertex + 1 }];
            let flags = if back.is_some() { Linedef::TWO_SIDED } else { Linedef::BLOCKING };
            level.linedefs.push(Linedef { vertices, sidedefs, flags, special: 0, tag: 0 });
        }
    }
}

/// A rectangle, by its centre and half its size.
pub fn rectangle(centre: [i32; 2], half: [i32; 2]) -> Vec<IVec2> {
    let corner = |signs| IVec2::from(centre) + IVec2::from(half) * IVec2::from(signs);
    [[-1, -1], [-1, 1], [1, 1], [1, -1]].map(corner).into()
}

/// A regular polygon.
pub fn ring(centre: [i32; 2], radius: i32, sides: i32) -> Vec<IVec2> {
    let corner = |index| {
        let (sin, cos) = libm::sincos(-TAU * (f64::from(index) + 0.5) / f64::from(sides));
        IVec2::from(centre) + (DVec2::new(cos, sin) * f64::from(radius)).round().as_ivec2()
    };
    (0..sides).map(corner).collect()
}

fn named(name: &str) -> TextureName {
    TextureName::Short(Name::new(name))
}
