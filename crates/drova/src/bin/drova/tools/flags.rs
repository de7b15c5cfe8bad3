//! A tool's table of flags, and the reading of a command line by it.

use std::ffi::{OsStr, OsString};
use std::iter::Peekable;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::slice;

use self::Effect::{Always, Ignored, IgnoredValue};
use crate::{Failure, Result};

/// How a tool's flags are spelt. In each they may come before or after the files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// `-ab`, `-oFILE`, `--output=FILE`, and the start of a long name that no other has.
    Getopt,
    /// Any number of dashes. A `no` before the name, or a 0 after it, turns a flag off.
    Ericw,
    /// Whole words, in any case. A dash at the end turns a flag off.
    Words,
}

/// What a flag does to the settings `S`.
pub enum Effect<S> {
    Set(fn(&mut S)),
    /// It can also be turned off.
    Switch(fn(&mut S, bool)),
    Text(fn(&mut S, &OsStr)),
    Number(RangeInclusive<u32>, fn(&mut S, u32)),
    /// It is given the index of its value among these.
    Choice(&'static [&'static str], fn(&mut S, usize)),
    /// It is given its own name, and the numbers that follow it if any do.
    Key(fn(&mut S, &str, Option<&str>)),
    /// It asks for what drova always does, so turning it off is refused.
    Always,
    /// It tunes the other tool's search or log, or asks for what drova does either way.
    Ignored,
    /// The same, with a value.
    IgnoredValue,
}

/// The names of a flag, with spaces between, and its effect.
pub type Row<S> = (&'static str, Effect<S>);

/// Any flag that is not here is refused, as it might change the result.
pub struct Table<S: 'static> {
    pub syntax: Syntax,
    /// Those that other tools of its family have too.
    pub shared: &'static [Row<S>],
    pub rows: &'static [Row<S>],
}

/// A command line that is being read: the words that are left, and the settings so far.
struct Parser<'a, S: 'static> {
    table: &'a Table<S>,
    rest: Peekable<slice::Iter<'a, OsString>>,
    settings: &'a mut S,
}

impl<S> Table<S> {
    /// Applies the flags in order. Returns the other words.
    pub fn read(&self, words: &[OsString], settings: &mut S) -> Result<Vec<PathBuf>> {
        let mut parser = Parser { table: self, rest: words.iter().peekable(), settings };
        let mut files = Vec::new();
        while let Some(word) = parser.rest.next() {
            match word.to_str() {
                Some("") => {}
                Some("--") => files.extend(parser.rest.by_ref().map(PathBuf::from)),
                Some(flag) if flag.starts_with('-') => match self.syntax {
                    Syntax::Getopt => parser.read_getopt(flag)?,
                    Syntax::Ericw => parser.read_ericw(flag)?,
                    Syntax::Words => parser.read_word(flag)?,
                },
                _ if word.as_encoded_bytes().starts_with(b"-") => {
                    return Err(refusal(&word.to_string_lossy()));
                }
                _ => files.push(word.into()),
            }
        }
        Ok(files)
    }

    /// The flags that have an effect, and those that have none.
    pub fn help(&self) -> String {
        let [honoured, accepted] = [false, true].map(|ignored| {
            let flags = self
                .flags()
                .filter(|(_, it)| matches!(it, Always | Ignored | IgnoredValue) == ignored);
            flags.map(|(name, _)| name).collect::<Vec<_>>().join(" ")
        });
        format!("Honoured: {honoured}\nOnly accepted: {accepted}\nAny other flag is refused.")
    }

    fn flags(&self) -> impl Iterator<Item = (&'static str, &Effect<S>)> {
        let rows = self.shared.iter().chain(self.rows);
        rows.flat_map(|(names, effect)| names.split_whitespace().map(move |name| (name, effect)))
    }

    fn find(&self, flag: &str) -> Option<&Effect<S>> {
        self.flags().find(|&(name, _)| name == flag).map(|(_, effect)| effect)
    }
}

impl<'a, S> Parser<'a, S> {
    fn read_getopt(&mut self, word: &str) -> Result {
        if word.starts_with("--") {
            let (flag, glued) =
                word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
            let mut longer = self.table.flags().filter(|(name, _)| name.starts_with(flag));
            let (_, first) = longer.next().ok_or_else(|| refusal(flag))?;
            let only = longer.all(|(_, other)| std::ptr::eq(first, other)).then_some(first);
            let effect =
                self.table.find(flag).or(only).filter(|it| it.has_value() || glued.is_none());
            return self.apply(effect.ok_or_else(|| refusal(word))?, flag, glued);
        }
        let mut letters = word[1..].chars();
        while let Some(letter) = letters.next() {
            let flag = format!("-{letter}");
            let effect = self.table.find(&flag).ok_or_else(|| refusal(&flag))?;
            let glued = Some(letters.as_str()).filter(|glued| !glued.is_empty());
            self.apply(effect, &flag, glued)?;
            if effect.has_value() {
                break;
            }
        }
        Ok(())
    }

    fn read_ericw(&mut self, word: &str) -> Result {
        let name = word.trim_start_matches('-');
        let opposite = name.strip_prefix("no").map(|name| format!("-{name}"));
        let found = self.find_flag(&format!("-{name}"), opposite.as_deref());
        let (effect, mut is_on) = found.ok_or_else(|| refusal(word))?;
        let is_truth = |next: &&OsString| matches!(next.to_str(), Some("1" | "0" | "-1"));
        if let Some(truth) = self.rest.next_if(|next| !effect.has_value() && is_truth(next)) {
            is_on = is_on == (truth == "1");
        }
        self.switch(effect, is_on, word)
    }

    fn read_word(&mut self, word: &str) -> Result {
        let flag = word.to_ascii_lowercase();
        let found = self.find_flag(&flag, flag.strip_suffix('-'));
        let (effect, is_on) = found.ok_or_else(|| refusal(word))?;
        self.switch(effect, is_on, word)
    }

    /// The effect of `flag`, or else that of the one that it turns off; and whether it is on.
    fn find_flag(&self, flag: &str, opposite: Option<&str>) -> Option<(&'a Effect<S>, bool)> {
        let turned_off = opposite.and_then(|opposite| self.table.find(opposite));
        let turned_off =
            turned_off.filter(|effect| matches!(effect, Effect::Switch(_) | Effect::Ignored));
        let found = self.table.find(flag).map(|effect| (effect, true));
        found.or(turned_off.map(|effect| (effect, false)))
    }

    fn switch(&mut self, effect: &Effect<S>, is_on: bool, flag: &str) -> Result {
        if is_on {
            self.apply(effect, flag, None)?;
        } else if let Effect::Switch(set) = effect {
            set(self.settings, false);
        } else if let Effect::Always = effect {
            return Err(refusal(&format!("{flag} 0")));
        }
        Ok(())
    }

    fn apply(&mut self, effect: &Effect<S>, flag: &str, glued: Option<&str>) -> Result {
        let Self { rest, settings, .. } = self;
        let needs = |what: &str| Failure::usage(format!("{flag} needs {what}"));
        let mut value = || {
            let value = glued.map(OsStr::new).or_else(|| rest.next().map(OsString::as_os_str));
            value.ok_or_else(|| needs("a value"))
        };
        match effect {
            Effect::Set(set) => set(settings),
            Effect::Switch(set) => set(settings, true),
            Effect::Text(set) => set(settings, value()?),
            Effect::Number(range, set) => {
                // Distances may be written with a point.
                let number = value()?.to_str().and_then(|text| text.parse().ok());
                let [least, most] = [*range.start(), *range.end()].map(f64::from);
                let number = number.filter(|number: &f64| (least..=most).contains(number));
                let number =
                    number.ok_or_else(|| needs(&format!("a number from {least} to {most}")))?;
                set(settings, number.ceil() as u32);
            }
            Effect::Choice(names, set) => {
                let value = value()?;
                let place = names.iter().position(|name| value.eq_ignore_ascii_case(name));
                set(settings, place.ok_or_else(|| needs(&format!("one of {}", names.join(", "))))?);
            }
            Effect::Key(set) => {
                let are_numbers = |word: &&OsString| {
                    word.to_str()
                        .is_some_and(|text| text.split(' ').all(|it| it.parse::<f64>().is_ok()))
                };
                let numbers: Vec<_> =
                    std::iter::from_fn(|| rest.next_if(are_numbers)?.to_str()).collect();
                let numbers = Some(numbers.join(" ")).filter(|numbers| !numbers.is_empty());
                set(settings, flag.trim_start_matches('-'), numbers.as_deref());
            }
            Effect::Always | Effect::Ignored => {}
            Effect::IgnoredValue => _ = value()?,
        }
        Ok(())
    }
}

impl<S> Effect<S> {
    fn has_value(&self) -> bool {
        !matches!(self, Self::Set(_) | Self::Switch(_) | Self::Always | Self::Ignored)
    }
}

fn refusal(flag: &str) -> Failure {
    Failure::usage(format!(
        "drova does not do what {flag} asks; --help lists the flags that it takes"
    ))
}

pub fn only_file(files: Vec<PathBuf>) -> Result<PathBuf> {
    let [file] = files.try_into().map_err(|files: Vec<_>| {
        Failure::usage(format!("name one file, not {}; --help shows how", files.len()))
    })?;
    Ok(file)
}
