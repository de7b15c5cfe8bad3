//! Level files: bytes to records and back. Nothing here knows any geometry.
//!
//! Internal to `drova`, which alone is stable.

pub mod compiled;
pub mod doom;
pub mod facets;
pub mod pk3;
pub mod quake;
mod tolerance;
pub mod wad;
pub mod wavefront;

/// Gives the bytes of a file that a source names, such as a texture WAD, a prefab or an image.
pub type Resolver<'a> = &'a dyn Fn(&str) -> std::io::Result<Vec<u8>>;

/// A file without its byte order mark. It stays bytes, as names in it may be in any code page.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    &bytes[encoding_rs::Encoding::for_bom(bytes).map_or(0, |(_, length)| length)..]
}

/// Whether a file starts with one of UTF-16's byte order marks.
pub fn is_utf16(bytes: &[u8]) -> bool {
    encoding_rs::Encoding::for_bom(bytes)
        .is_some_and(|(encoding, _)| encoding != encoding_rs::UTF_8)
}

/// Enough of a word to know it by.
fn excerpt(word: &str) -> String {
    word.chars().take(40).collect()
}

/// What to add to a message about a word that should have been a number.
fn decimal_hint(word: &str) -> &'static str {
    if word.contains(',') { "; write a decimal point, not a comma" } else { "" }
}
