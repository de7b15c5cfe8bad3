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
P  screenshot          H  this help";

/// Writes white on a darkened ground, from the top of a picture or up from its foot.
pub fn write(pixels: &mut [u32], width: usize, text: &str, is_at_foot: bool) {
    let (height, scale) = (pixels.len() / width, 1 + width / 1100);
    let [across, down] = [8 * scale, 11 * scale];
    let lines = text.lines().flat_map(|line| line.as_bytes().chunks((width / across).max(1)));
    let top = if is_at_foot { height.saturating_sub(lines.clone().count() * down) } else { 0 };
    for (line, rows) in lines.zip(pixels[top * width..].chunks_mut(width * down)) {
        for (y, row) in rows.chunks_mut(width).enumerate() {
            for (&letter, cell) in line.iter().zip(row.chunks_mut(across)) {
                let glyph = BASIC_LEGACY
                    .get(usize::from(letter))
                    .unwrap_or(&BASIC_LEGACY[usize::from(b'?')]);
                let bits = glyph.get((y / scale).wrapping_sub(2)).copied().unwrap_or(0);
                for (x, pixel) in cell.iter_mut().enumerate() {
                    *pixel = if bits >> (x / scale) & 1 == 1 {
                        0xFFFFFF
                    } else {
                        *pixel >> 2 & 0x3F3F3F
                    };
                }
            }
        }
    }
}
