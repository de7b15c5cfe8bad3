//! Wavefront's text formats: OBJ for meshes and MTL for their materials.

mod mapping;
mod mtl;
mod names;
mod obj;

use std::borrow::Cow;

pub use mapping::Mapping;
pub use mtl::{Material, TextureMap, read_materials};
pub use names::{MaterialNames, file_name};
pub use obj::{Face, Mention, Obj};

use crate::excerpt;

/// What is wrong with a line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// A word should be a number and is not, or is infinite.
    #[error("`{0}` is not a finite number{hint}", hint = crate::decimal_hint(.0))]
    NotANumber(String),
    /// A statement stops early.
    #[error("it has too few numbers, and needs {0}")]
    TooFewNumbers(usize),
    /// A face's corner is not a whole number.
    #[error("`{0}` is not the number of a vertex")]
    NotAnIndex(String),
    /// A face names a vertex that does not exist.
    #[error("the face names vertex {index}, but there are {count}, counted from 1")]
    #[non_exhaustive]
    BadIndex {
        /// The number that it gives.
        index: i64,
        /// How many vertices it could have named.
        count: usize,
    },
    /// A face's corner names a `vt` that does not exist.
    #[error("`{0}` names no texture coordinates")]
    NoCoordinates(String),
    /// A texture has no file.
    #[error("it names no image file")]
    NoImage,
    /// A curved surface, which would be missing from the mesh.
    #[error("free-form surfaces are not read; export them as polygons")]
    Surface,
}

/// A [`Fault`] and its place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{fault}")]
#[non_exhaustive]
pub struct Error {
    /// The line, counted from 1.
    pub line: usize,
    /// What is wrong with it.
    pub fault: Fault,
}

/// Calls `read` with the line number, lower-case keyword and the rest of each statement.
fn for_each_statement<E>(
    bytes: &[u8],
    mut read: impl FnMut(usize, &str, &str) -> Result<(), E>,
) -> Result<(), E> {
    let text = decode(bytes);
    let text = if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text
    };
    // Files that were joined end to end have byte order marks within them too.
    let mut lines =
        (1..).zip(text.split('\n').map(|line| line.trim_start_matches('\u{feff}').trim_ascii()));
    let mut keyword = String::new();
    while let Some((line, statement)) = lines.next() {
        if statement.is_empty() || statement.starts_with('#') {
            continue;
        }
        let mut statement = Cow::from(statement);
        let mut goes_on = is_continued(&statement);
        while goes_on {
            let next = lines.next().map_or("", |(_, next)| next);
            statement.to_mut().pop();
            statement.to_mut().extend([" ", next]);
            goes_on = is_continued(next);
        }
        let (first, rest) = statement.split_once([' ', '\t']).unwrap_or((&statement, ""));
        first.clone_into(&mut keyword);
        keyword.make_ascii_lowercase();
        read(line, &keyword, rest.trim_ascii())?;
    }
    Ok(())
}

/// A byte that is not UTF-8 is spelt out, so that names in an old code page stay apart.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, encoding, is_lossy) = encoding_rs::UTF_8.decode(bytes);
    if !is_lossy || encoding != encoding_rs::UTF_8 {
        return text;
    }
    let mut text = String::with_capacity(text.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("\u{fffd}{byte:X}")));
    }
    text.into()
}

/// A backslash that ends a comment or a Windows folder joins no lines, nor does one that is half of
/// a letter in an old code page.
fn is_continued(line: &str) -> bool {
    line.strip_suffix('\\').is_some_and(|rest| !rest.contains(['#', '\\', '\u{fffd}']))
}

/// The words before any comment.
fn words(rest: &str) -> impl Iterator<Item = &str> {
    rest[..rest.bytes().position(|byte| byte == b'#').unwrap_or(rest.len())]
        .split_ascii_whitespace()
}

fn numbers<const N: usize>(rest: &str) -> Result<[f64; N], Fault> {
    next_numbers(&mut words(rest))
}

fn next_numbers<'a, const N: usize>(
    words: &mut impl Iterator<Item = &'a str>,
) -> Result<[f64; N], Fault> {
    let mut numbers = [0.0; N];
    for number in &mut numbers {
        let word = words.next().ok_or(Fault::TooFewNumbers(N))?;
        let finite = word.parse().ok().filter(|value: &f64| value.is_finite());
        *number = finite.ok_or_else(|| Fault::NotANumber(excerpt(word)))?;
    }
    Ok(numbers)
}

/// An index of the file, counted from 0. A negative one counts back from the `count` read so far.
fn from_zero(index: i64, count: usize) -> Option<usize> {
    (if index < 0 { index + count as i64 } else { index - 1 }).try_into().ok()
}
