//! The names of materials and files. A `#` in one may be part of it, or may start a comment.

use std::collections::{BTreeMap, HashMap};

/// A path of any system, or a URI, without the folders that tell of its author.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\', ':']).next().unwrap_or(path)
}

/// Each way to part a text at a `#` that follows a space: what is before, and what is after.
fn cuts(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let halves = text.match_indices('#').map(|(at, _)| (&text[..at], &text[at + 1..]));
    halves
        .filter(|(before, _)| before.ends_with([' ', '\t']))
        .map(|(before, after)| (before.trim_ascii_end(), after))
}

/// Paths without their comment, which starts only after an extension if there is one.
pub(super) fn paths(rest: &str) -> &str {
    let has_extension = |path: &&str| {
        let mut end = path.trim_end_matches('"').bytes().rev().take(5);
        end.find(|byte| !byte.is_ascii_alphabetic()) == Some(b'.')
    };
    let mut readings = cuts(rest).map(|(before, _)| before).chain([rest]).peekable();
    let shortest = readings.peek().copied();
    readings.find(has_extension).or(shortest).unwrap_or(rest)
}

/// A name up to the first `#` that `starts_comment`, by the letter after it.
fn cut(name: &str, starts_comment: fn(char) -> bool) -> &str {
    let comment = cuts(name).find(|(_, after)| after.chars().next().is_none_or(starts_comment));
    comment.map_or(name, |(before, _)| before)
}

/// What all the spellings of a name share.
fn stem(name: &str) -> String {
    cut(name, |next| !next.is_ascii_digit()).to_lowercase()
}

/// Finds the material that a `usemtl` means.
#[derive(Debug, Default)]
pub struct MaterialNames {
    by_stem: HashMap<String, BTreeMap<String, u32>>,
}

impl MaterialNames {
    /// Gives a name its number. The later of two equal names wins.
    pub fn insert(&mut self, name: String, number: u32) {
        self.by_stem.entry(stem(&name)).or_default().insert(name, number);
    }

    /// The material of this very name, or else the only one that differs from it by no more than
    /// a comment or letter case.
    pub fn find(&self, name: &str) -> Option<u32> {
        let alike = self.by_stem.get(&stem(name))?;
        if let Some(&number) = alike.get(name) {
            return Some(number);
        }
        let wanted = cut(name, char::is_whitespace);
        // Only one of the two may lose a `#word`: `paint #f00` is not `paint #a0f`.
        let shortens_to = |long: &str, short: &str| cuts(long).any(|(before, _)| before == short);
        let is_same = |a: &str, b: &str| shortens_to(a, b) || shortens_to(b, a);
        let tests: [&dyn Fn(&str) -> bool; 4] = [
            &|own| own == wanted,
            &|own| own.to_lowercase() == wanted.to_lowercase(),
            &|own| is_same(own, wanted),
            &|own| is_same(&own.to_lowercase(), &wanted.to_lowercase()),
        ];
        tests.into_iter().find_map(|test| {
            let mut found = alike.iter().filter(|(own, _)| test(cut(own, char::is_whitespace)));
            found.next().map(|(_, &number)| found.next().is_none().then_some(number))
        })?
    }
}
