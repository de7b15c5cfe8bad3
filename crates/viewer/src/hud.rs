//! Text over a frame.

use font8x8::legacy::BASIC_LEGACY;

pub const HELP: &str = "\
W A S D  move      arrows  turn
Click    mouse look; Esc ends it, or quits
F        fly or walk   Shift  run
Space    jump or rise  C      sink
1  outlines of pieces  2  colour by leaf
3  portals             4  clipping hull
5  freeze the culling  6  replay a frame
7  entities and lights
P  screenshot          H  this help";

/// Writes white text on a darkened background, at the top or the bottom of a picture.
pub fn write(pixels: &mut [u32], width: usize, text: &str, at_bottom: bool) {
    let (height, scale) = (pixels.len() / width, 1 + width / 1100);
    let [across, down] = [8 * scale, 11 * scale];
    let lines = text.lines().flat_map(|line| line.as_bytes().chunks((width / across).max(1)));
    let top = if at_bottom { height.saturating_sub(lines.clone().count() * down) } else { 0 };
    for (line, rows) in lines.zip(pixels[top * width..].chunks_mut(width * down)) {
        for (y, row) in rows.chunks_mut(width).enumerate() {
            for (&letter, cell) in line.iter().zip(row.chunks_mut(across)) {
                let glyph =
                    BASIC_LEGACY[usize::from(if letter.is_ascii() { letter } else { b'?' })];
                let bits = glyph.get((y / scale).wrapping_sub(2)).copied().unwrap_or(0);
                for (x, pixel) in cell.iter_mut().enumerate() {
                    let is_ink = bits >> (x / scale) & 1 == 1;
                    *pixel = if is_ink { 0xFFFFFF } else { *pixel >> 2 & 0x3F3F3F };
                }
            }
        }
    }
}
