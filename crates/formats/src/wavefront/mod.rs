//! Wavefront's text formats: OBJ for meshes and MTL for their materials.

mod mapping;
mod mtl;
mod obj;

use std::borrow::Cow;

pub use mapping::Mapping;
pub use mtl::{Material, TextureMap, read_materials};
pub use obj::{Face, Mention, Obj};

/// What is wrong with a line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// A word should be a number and is not, or is infinite.
    #[error("`{0}` is not a finite number{hint}", hint = if .0.contains(',') { "; write a decimal point, not a comma" } else { "" })]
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
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let text = if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text
    };
    let mut lines =
        (1..).zip(text.split('\n').map(|line| line.trim_start_matches('\u{feff}').trim_ascii()));
    let mut keyword = String::new();
    while let Some((line, statement)) = lines.next() {
        if statement.is_empty() || statement.starts_with('#') {
            continue;
        }
        let mut statement = Cow::from(statement);
        while statement.ends_with('\\') {
            statement.to_mut().pop();
            statement.to_mut().extend([" ", lines.next().map_or("", |(_, next)| next)]);
        }
        let (first, rest) = statement.split_once([' ', '\t']).unwrap_or((&statement, ""));
        first.clone_into(&mut keyword);
        keyword.make_ascii_lowercase();
        read(line, &keyword, rest.trim_ascii())?;
    }
    Ok(())
}

/// The words before any comment.
fn words(rest: &str) -> impl Iterator<Item = &str> {
    rest[..rest.bytes().position(|byte| byte == b'#').unwrap_or(rest.len())]
        .split_ascii_whitespace()
}

/// A name, without any comment. A `#` may be part of it, as in `Material #25`.
fn name(rest: &str) -> &str {
    let starts_comment = |three: &[u8]| {
        three[0].is_ascii_whitespace() && three[1] == b'#' && !three[2].is_ascii_digit()
    };
    rest[..rest.as_bytes().windows(3).position(starts_comment).unwrap_or(rest.len())].trim()
}

fn numbers<const N: usize>(rest: &str) -> Result<[f64; N], Fault> {
    let (mut words, mut numbers) = (words(rest), [0.0; N]);
    for number in &mut numbers {
        let word = words.next().ok_or(Fault::TooFewNumbers(N))?;
        *number = word
            .parse()
            .ok()
            .filter(|value: &f64| value.is_finite())
            .ok_or_else(|| Fault::NotANumber(excerpt(word)))?;
    }
    Ok(numbers)
}

/// Enough of a word to know it by.
fn excerpt(word: &str) -> String {
    word.chars().take(40).collect()
}
