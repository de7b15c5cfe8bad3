//! What engines need of the textures that a level holds.

use drova_formats::quake::{Bsp, Miptex};
use drova_report::{Code, Diagnostic};
use rustc_hash::FxHashSet;

use crate::Game;
use crate::texture_names::{FRAME_RUNS, as_frame};

pub(super) fn check(bsp: &Bsp) -> impl Iterator<Item = Diagnostic> {
    // Engines ignore the case of a frame's letter, but not that of the rest.
    let key = |name: &[u8]| as_frame(name, name.get(1).map_or(0, u8::to_ascii_lowercase));
    let names: FxHashSet<_> = bsp.textures.iter().map(Miptex::name).map(key).collect();
    let marks = Game::of(bsp.format).textures.frame_marks;
    bsp.textures.iter().filter_map(move |texture| {
        let name = texture.name();
        let number = name.get(1).map_or(0, u8::to_ascii_lowercase);
        let how = if !texture.is_blank() && !texture.is_whole() {
            "is cut short, or is not sized in sixteens"
        } else if !marks.contains(name.first()?) {
            return None;
        } else if let Some(run) = FRAME_RUNS.iter().find(|run| run.contains(&number)) {
            if number == run[0] || names.contains(&as_frame(name, number - 1)) {
                return None;
            }
            "lacks the frame before it, so engines stop with \"Missing frame\""
        } else {
            "names no frame, so engines stop with \"Bad animating texture\""
        };
        let message = format!("the texture `{}` {how}", name.escape_ascii());
        Some(Diagnostic::error(Code::Texture, message))
    })
}
