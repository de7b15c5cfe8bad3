//! A tiny game: open the door, and fetch the key. Type `walk`, `left`, `right` or `open`.

use std::error::Error;
use std::io::{self, ErrorKind};

use drova::quake::{self, Entity, Level, Options};
use drova::scene::{Impact, Walker};
use drova::{Bounds, DVec3, Progress};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The player's box about their origin, and how far they reach.
const PLAYER: Bounds<DVec3> =
    Bounds { min: DVec3::new(-16.0, -16.0, -24.0), max: DVec3::new(16.0, 16.0, 32.0) };
const REACH: f64 = 24.0;

/// Units a second, and seconds a frame.
const SPEED: f64 = 200.0;
const FRAME: f64 = 1.0 / 60.0;

/// A box, as a brush of a `.map` file.
fn brush([x, y, z]: [i32; 3], [east, north, top]: [i32; 3], texture: &str) -> String {
    let sides = [
        format!("( {x} 0 0 ) ( {x} 1 0 ) ( {x} 0 1 )"),
        format!("( {east} 0 0 ) ( {east} 0 1 ) ( {east} 1 0 )"),
        format!("( 0 {y} 0 ) ( 0 {y} 1 ) ( 1 {y} 0 )"),
        format!("( 0 {north} 0 ) ( 1 {north} 0 ) ( 0 {north} 1 )"),
        format!("( 0 0 {z} ) ( 1 0 {z} ) ( 0 1 {z} )"),
        format!("( 0 0 {top} ) ( 0 1 {top} ) ( 1 0 {top} )"),
    ];
    format!("{{\n{}}}\n", sides.map(|side| format!("{side} {texture} 0 0 0 1 1\n")).concat())
}

/// A corridor with a door across it, and a step up to the key.
fn map() -> String {
    let world = [
        brush([0, -64, -16], [640, 64, 0], "floor"),
        brush([0, -64, 128], [640, 64, 144], "ceiling"),
        brush([0, -80, 0], [640, -64, 128], "wall"),
        brush([0, 64, 0], [640, 80, 128], "wall"),
        brush([-16, -64, 0], [0, 64, 128], "wall"),
        brush([640, -64, 0], [656, 64, 128], "wall"),
        brush([448, -64, 0], [640, 64, 16], "floor"),
    ];
    let (world, door) = (world.concat(), brush([320, -64, 0], [336, 64, 128], "door"));
    format!(
        r#"{{ "classname" "worldspawn" {world} }}
        {{ "classname" "info_player_start" "origin" "48 0 25" "angle" "0" }}
        {{ "classname" "func_door" "angle" "-1" "lip" "8" {door} }}
        {{ "classname" "item_key" "origin" "560 0 32" }}
        {{ "classname" "light" "origin" "560 0 96" }}"#
    )
}

struct Door {
    model: usize,
    bounds: Bounds<DVec3>,
    /// How far it has moved, and how far it does when it opens.
    offset: DVec3,
    travel: DVec3,
}

struct Game {
    level: Level,
    player: Walker,
    yaw: f64,
    door: Door,
    /// Where it lies, until it is picked up.
    key: Option<DVec3>,
}

/// The way that an entity faces, or that a door moves.
fn heading(DVec3 { x: pitch, y: yaw, .. }: DVec3) -> DVec3 {
    let (pitch, yaw) = (pitch.to_radians(), yaw.to_radians());
    DVec3::new(yaw.cos() * pitch.cos(), yaw.sin() * pitch.cos(), -pitch.sin())
}

impl Door {
    fn spawn(entity: &Entity, level: &Level) -> Result<Self> {
        let model = entity.model().ok_or("a door needs brushes")?;
        let (bounds, way) =
            (level.model(model).ok_or("no model")?.bounds, heading(entity.angles()?));
        let distance =
            (bounds.max - bounds.min).dot(way.abs()) - entity.number("lip")?.unwrap_or(8.0);
        Ok(Self { model, bounds, offset: DVec3::ZERO, travel: way * distance })
    }
}

impl Game {
    fn new() -> Result<Self> {
        let mut options = Options::default();
        (options.brush_list, options.light) = (true, Some(Default::default()));
        let no_files = |_: &str| Err(ErrorKind::NotFound.into());
        let level =
            quake::compile(map().as_bytes(), &no_files, &options, Progress::default())?.level;

        let entities = level.entities();
        let find = |class| entities.iter().find(|entity| entity.class() == class).ok_or(class);
        let start = find("info_player_start")?;
        Ok(Self {
            player: Walker::new(start.origin()?, 18.0),
            yaw: start.angles()?.y,
            door: Door::spawn(find("func_door")?, &level)?,
            key: Some(find("item_key")?.origin()?),
            level,
        })
    }

    fn frame(&mut self, stride: DVec3) {
        // A model is traced in its own coordinates, wherever it has moved to.
        let solids = [(0, DVec3::ZERO), (self.door.model, self.door.offset)];
        let trace = |from: DVec3, to: DVec3| {
            let impacts = solids.iter().filter_map(|&(model, offset)| {
                self.level.brush_list(model)?.trace(PLAYER, from - offset, to - offset)
            });
            impacts.reduce(Impact::first)
        };
        self.player.advance(stride, false, FRAME, &trace);
        self.key = self.key.filter(|&key| !self.reach().contains(key));
    }

    fn reach(&self) -> Bounds<DVec3> {
        let origin = self.player.position;
        Bounds { min: origin + PLAYER.min, max: origin + PLAYER.max }.grown(REACH)
    }

    /// Obeys a command, and says how things then stand.
    fn play(&mut self, command: &str) -> String {
        match command {
            "walk" => {
                (0..60).for_each(|_| self.frame(heading(DVec3::Y * self.yaw) * SPEED * FRAME))
            }
            "left" => self.yaw += 90.0,
            "right" => self.yaw -= 90.0,
            "open" if self.reach().touches(&self.door.bounds) => {
                self.door.offset = self.door.travel
            }
            "open" => return "There is no door here.".into(),
            _ => return "Type walk, left, right or open.".into(),
        }
        let [light, ..] = self.level.light_at(self.player.position, |_| 1.0);
        let place = format!("You are at {:.0}", self.player.position.round() + 0.0);
        let news = if self.key.is_none() { " You have the key!" } else { "" };
        format!("{place}, in the {}.{news}", if light > 0.25 { "light" } else { "dark" })
    }
}

fn main() -> Result<()> {
    let mut game = Game::new()?;
    println!("Open the door, and fetch the key. Type walk, left, right or open.");
    for line in io::stdin().lines() {
        println!("{}", game.play(line?.trim()));
        if game.key.is_none() {
            break;
        }
    }
    Ok(())
}

#[test]
fn the_door_bars_the_way_to_the_key_until_it_is_opened() -> Result<()> {
    let mut game = Game::new()?;
    for (command, reply) in [
        ("open", "There is no door here."),
        ("walk", "You are at [248, 0, 24], in the dark."),
        ("walk", "You are at [304, 0, 24], in the dark."),
        ("walk", "You are at [304, 0, 24], in the dark."),
        ("open", "You are at [304, 0, 24], in the dark."),
        ("walk", "You are at [504, 0, 40], in the light."),
        ("walk", "You are at [624, 0, 40], in the light. You have the key!"),
    ] {
        assert_eq!(game.play(command), reply);
    }
    Ok(())
}
