//! A tool's table of flags, and the reading of a command line by it.

use std::ffi::{OsStr, OsString};
use std::iter::Peekable;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::slice;

use crate::failure::Failure;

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
    /// It is given the place of its value among these.
    Choice(&'static [&'static str], fn(&mut S, usize)),
    /// It tunes the old tool's search or log, or asks for what we always do.
    Idle,
    /// The same, with a value.
    IdleValue,
}

/// The names of a flag, with spaces between, and its effect.
pub type Row<S> = (&'static str, Effect<S>);

/// Any flag that is not here is refused, as it might change the result.
pub struct Table<S: 'static> {
    pub syntax: Syntax,
    /// In parts, so that tools can share some.
    pub rows: &'static [&'static [Row<S>]],
}

type Words<'a> = Peekable<slice::Iter<'a, OsString>>;

impl<S> Table<S> {
    /// Applies the flags in order. Returns the other words.
    pub fn read(&self, words: &[OsString], settings: &mut S) -> Result<Vec<PathBuf>, Failure> {
        let (mut rest, mut files) = (words.iter().peekable(), Vec::new());
        while let Some(word) = rest.next() {
            match word.to_str() {
                Some("") => {}
                Some("--") => files.extend(rest.by_ref().map(PathBuf::from)),
                Some(flag) if flag.starts_with('-') => match self.syntax {
                    Syntax::Getopt => self.read_getopt(flag, &mut rest, settings)?,
                    Syntax::Ericw => self.read_ericw(flag, &mut rest, settings)?,
                    Syntax::Words => self.read_word(flag, &mut rest, settings)?,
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
        let [honoured, accepted] = [false, true].map(|is_idle| {
            let flags = self.flags().filter(|(_, effect)| effect.is_idle() == is_idle);
            flags.map(|(name, _)| name).collect::<Vec<_>>().join(" ")
        });
        format!("Honoured: {honoured}\nOnly accepted: {accepted}\nAny other flag is refused.")
    }

    fn flags(&self) -> impl Iterator<Item = (&'static str, &Effect<S>)> {
        let rows = self.rows.iter().copied().flatten();
        rows.flat_map(|(names, effect)| names.split_whitespace().map(move |name| (name, effect)))
    }

    fn find(&self, flag: &str) -> Option<&Effect<S>> {
        self.flags().find(|&(name, _)| name == flag).map(|(_, effect)| effect)
    }

    fn read_getopt(
        &self,
        word: &str,
        rest: &mut Words<'_>,
        settings: &mut S,
    ) -> Result<(), Failure> {
        if word.starts_with("--") {
            let (flag, glued) =
                word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
            let mut longer = self.flags().filter(|(name, _)| name.starts_with(flag));
            let (_, first) = longer.next().ok_or_else(|| refusal(flag))?;
            let only = longer.all(|(_, other)| std::ptr::eq(first, other)).then_some(first);
            let effect = self.find(flag).or(only).filter(|own| own.has_value() || glued.is_none());
            return effect.ok_or_else(|| refusal(word))?.apply(flag, glued, rest, settings);
        }
        let mut letters = word[1..].chars();
        while let Some(letter) = letters.next() {
            let flag = format!("-{letter}");
            let effect = self.find(&flag).ok_or_else(|| refusal(&flag))?;
            let glued = Some(letters.as_str()).filter(|glued| !glued.is_empty());
            effect.apply(&flag, glued, rest, settings)?;
            if effect.has_value() {
                break;
            }
        }
        Ok(())
    }

    fn read_ericw(
        &self,
        word: &str,
        rest: &mut Words<'_>,
        settings: &mut S,
    ) -> Result<(), Failure> {
        let name = word.trim_start_matches('-');
        let opposite = name.strip_prefix("no").map(|name| format!("-{name}"));
        let (effect, mut is_on) = self.either(word, &format!("-{name}"), opposite.as_deref())?;
        let is_truth = |next: &&OsString| matches!(next.to_str(), Some("1" | "0" | "-1"));
        if let Some(truth) = rest.next_if(|next| !effect.has_value() && is_truth(next)) {
            is_on = is_on == (truth == "1");
        }
        effect.turn(is_on, word, rest, settings)
    }

    fn read_word(&self, word: &str, rest: &mut Words<'_>, settings: &mut S) -> Result<(), Failure> {
        let flag = word.to_ascii_lowercase();
        let (effect, is_on) = self.either(word, &flag, flag.strip_suffix('-'))?;
        effect.turn(is_on, word, rest, settings)
    }

    /// The effect of `flag`, or else that of the one that it turns off; and whether it is on.
    fn either(
        &self,
        word: &str,
        flag: &str,
        opposite: Option<&str>,
    ) -> Result<(&Effect<S>, bool), Failure> {
        let turned_off = opposite.and_then(|opposite| self.find(opposite));
        let turned_off =
            turned_off.filter(|effect| matches!(effect, Effect::Switch(_) | Effect::Idle));
        let found = self.find(flag).map(|effect| (effect, true));
        found.or(turned_off.map(|effect| (effect, false))).ok_or_else(|| refusal(word))
    }
}

impl<S> Effect<S> {
    fn is_idle(&self) -> bool {
        matches!(self, Self::Idle | Self::IdleValue)
    }

    fn has_value(&self) -> bool {
        !matches!(self, Self::Set(_) | Self::Switch(_) | Self::Idle)
    }

    fn turn(
        &self,
        is_on: bool,
        flag: &str,
        rest: &mut Words<'_>,
        settings: &mut S,
    ) -> Result<(), Failure> {
        if is_on {
            self.apply(flag, None, rest, settings)?;
        } else if let Self::Switch(set) = self {
            set(settings, false);
        }
        Ok(())
    }

    fn apply(
        &self,
        flag: &str,
        glued: Option<&str>,
        rest: &mut Words<'_>,
        settings: &mut S,
    ) -> Result<(), Failure> {
        let needs = |what: &str| Failure::usage(format!("{flag} needs {what}"));
        let mut value = || {
            let value = glued.map(OsStr::new).or_else(|| rest.next().map(OsString::as_os_str));
            value.ok_or_else(|| needs("a value"))
        };
        match self {
            Self::Set(set) => set(settings),
            Self::Switch(set) => set(settings, true),
            Self::Text(set) => set(settings, value()?),
            Self::Number(range, set) => {
                // Distances may be written with a point.
                let number = value()?.to_str().and_then(|text| text.parse().ok());
                let [least, most] = [*range.start(), *range.end()].map(f64::from);
                let number = number.filter(|number: &f64| (least..=most).contains(number));
                let number =
                    number.ok_or_else(|| needs(&format!("a number from {least} to {most}")))?;
                set(settings, number.ceil() as u32);
            }
            Self::Choice(names, set) => {
                let value = value()?;
                let place = names.iter().position(|name| value.eq_ignore_ascii_case(name));
                set(settings, place.ok_or_else(|| needs(&format!("one of {}", names.join(", "))))?);
            }
            Self::Idle => {}
            Self::IdleValue => _ = value()?,
        }
        Ok(())
    }
}

pub fn refusal(flag: &str) -> Failure {
    Failure::usage(format!(
        "drova does not do what {flag} asks; --help lists the flags that it takes"
    ))
}

pub fn only_file(files: Vec<PathBuf>) -> Result<PathBuf, Failure> {
    let [file] = files.try_into().map_err(|files: Vec<_>| {
        Failure::usage(format!("name one file, not {}; --help shows how", files.len()))
    })?;
    Ok(file)
}
