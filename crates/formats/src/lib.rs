//! Level files: bytes to records and back. Nothing here knows any geometry.
//!
//! Internal to `drova`, which alone is stable.

#[cfg(feature = "build")]
pub mod compiled;
#[cfg(feature = "build")]
pub mod doom;
#[cfg(feature = "build")]
pub mod facets;
#[cfg(feature = "build")]
pub mod pk3;
pub mod quake;
#[cfg(feature = "build")]
mod tolerance;
#[cfg(feature = "build")]
pub mod wad;
#[cfg(feature = "build")]
pub mod wavefront;

/// Gives the bytes of a file that a source names, such as a texture WAD, a prefab or an image.
pub type Resolver<'a> = &'a dyn Fn(&str) -> std::io::Result<Vec<u8>>;

/// The byte order marks of UTF-8, and of UTF-16 in either order.
const BOMS: [&[u8]; 3] = [b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"];

/// A file without its byte order mark. It stays bytes, as names in it may be in any code page.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    BOMS.iter().find_map(|bom| bytes.strip_prefix(*bom)).unwrap_or(bytes)
}

/// Whether a file starts with one of UTF-16's byte order marks.
pub fn is_utf16(bytes: &[u8]) -> bool {
    BOMS[1..].iter().any(|bom| bytes.starts_with(bom))
}

/// Enough of a word to know it by.
#[cfg(feature = "build")]
fn excerpt(word: &str) -> String {
    word.chars().take(40).collect()
}

/// What to add to a message about a word that should have been a number.
#[cfg(feature = "build")]
fn decimal_hint(word: &str) -> &'static str {
    if word.contains(',') { "; write a decimal point, not a comma" } else { "" }
}
