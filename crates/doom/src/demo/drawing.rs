//! Draws a map as shapes, one inside another.

use std::f64::consts::TAU;

use drova_formats::doom::{Level, Linedef, NONE, Sector, Sidedef, Thing};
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
    sector: u16,
    pub style: Style,
}

#[derive(Default)]
pub struct Drawing {
    pub level: Level,
}

impl Drawing {
    /// A sector inside another, or in solid rock. Outlines run clockwise.
    pub fn area(&mut self, around: Option<Area>, outline: &[IVec2], style: Style) -> Area {
        let area = Area { sector: self.level.sectors.len() as u16, style };
        self.level.sectors.push(Sector {
            floor: style.floor.into(),
            ceiling: style.ceiling.into(),
            floor_flat: Name::new(style.ground),
            ceiling_flat: Name::new(style.roof),
            light: style.light.into(),
            action: [0.into(); 2],
        });
        self.outline(outline.iter().copied(), area, around, style.wall);
        area
    }

    /// A solid column from floor to ceiling.
    pub fn column(&mut self, around: Area, outline: &[IVec2], wall: &'static str) {
        self.outline(outline.iter().copied().rev(), around, None, wall);
    }

    pub fn player_start(&mut self, [x, y]: [i16; 2], angle: i16) {
        let every_skill = 7.into();
        self.level.things.push(Thing {
            position: [x.into(), y.into()],
            angle: angle.into(),
            kind: 1.into(),
            flags: every_skill,
        });
    }

    fn outline(
        &mut self,
        corners: impl Iterator<Item = IVec2>,
        front: Area,
        back: Option<Area>,
        wall: &str,
    ) {
        let level = &mut self.level;
        let first = level.vertices.len() as u16;
        level.vertices.extend(corners.map(|at| [at.x, at.y].map(|at| (at as i16).into())));
        let end = level.vertices.len() as u16;
        let (steps, solid) = if back.is_some() { (wall, "-") } else { ("-", wall) };
        for vertex in first..end {
            let sidedefs = [Some(front), back].map(|area| {
                let Some(area) = area else { return NONE.into() };
                let [upper, lower, middle] = [steps, steps, solid].map(Name::new);
                level.sidedefs.push(Sidedef {
                    offset: [0.into(); 2],
                    upper,
                    lower,
                    middle,
                    sector: area.sector.into(),
                });
                (level.sidedefs.len() as u16 - 1).into()
            });
            level.linedefs.push(Linedef {
                vertices: [
                    vertex.into(),
                    if vertex + 1 == end { first } else { vertex + 1 }.into(),
                ],
                flags: if back.is_some() { Linedef::TWO_SIDED } else { Linedef::BLOCKING }.into(),
                action: [0.into(); 2],
                sidedefs,
            });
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
