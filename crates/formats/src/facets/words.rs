//! Text as words, with their lines.

use super::{Error, Fault, Place};
use crate::excerpt;

pub(super) struct Words<'a> {
    rest: &'a [u8],
    /// That of the last word.
    line: usize,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a [u8], line: usize) -> Self {
        Self { rest: text, line }
    }

    pub fn place(&self) -> Place {
        Place::Line(self.line)
    }

    /// Moves to the next word that is no part of a comment, and says whether there is one.
    pub fn advance(&mut self) -> bool {
        while self.skip_spaces() {
            if self.rest[0] != b'#' {
                return true;
            }
            self.rest_of_line();
        }
        false
    }

    /// Takes the next word if it is this one, in any letter case.
    pub fn accept(&mut self, word: &str) -> bool {
        self.advance();
        let (next, rest) = self.rest.split_at_checked(word.len()).unwrap_or_default();
        let is_next = next.eq_ignore_ascii_case(word.as_bytes()) && rest.first() <= Some(&b' ');
        if is_next {
            self.rest = rest;
        }
        is_next
    }

    fn skip_spaces(&mut self) -> bool {
        // DOS ends a file with a control character, and some programs pad one with zeros.
        let Some(start) = self.rest.iter().position(|&byte| byte > b' ') else { return false };
        let ends_line = |&at: &usize| match self.rest[at] {
            b'\r' => self.rest[at + 1] != b'\n',
            byte => byte == b'\n',
        };
        self.line += (0..start).filter(ends_line).count();
        self.rest = &self.rest[start..];
        true
    }

    /// The next word, which is `wanted`.
    pub fn word(&mut self, wanted: &'static str) -> Result<&'a [u8], Error> {
        if !self.advance() {
            return Err(Fault::CutShort(wanted).at(self.place()));
        }
        Ok(self.take_until(|byte| byte <= b' '))
    }

    /// What is left of the last word's line.
    pub fn rest_of_line(&mut self) -> &'a [u8] {
        self.take_until(|byte| matches!(byte, b'\n' | b'\r')).trim_ascii()
    }

    /// Takes the same, as words of their own.
    pub fn line(&mut self) -> Self {
        Self::new(self.rest_of_line(), self.line)
    }

    /// All that follows the last word.
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// What the next word stands for among `choices`, in any letter case.
    pub fn choose<T: Copy>(
        &mut self,
        wanted: &'static str,
        choices: &[(&str, T)],
    ) -> Result<T, Error> {
        let word = self.word(wanted)?;
        let chosen = choices.iter().find(|(name, _)| name.as_bytes().eq_ignore_ascii_case(word));
        chosen.map(|choice| choice.1).ok_or_else(|| self.unexpected(wanted, word))
    }

    pub fn parse<T: std::str::FromStr>(&mut self, wanted: &'static str) -> Result<T, Error> {
        let word = self.word(wanted)?;
        let parsed = str::from_utf8(word).ok().and_then(|text| text.parse().ok());
        parsed.ok_or_else(|| self.unexpected(wanted, word))
    }

    /// Windows prints what is no finite number as `-nan(ind)` or `1.#INF`.
    pub fn number(&mut self) -> Result<f64, Error> {
        self.parse("a number").or_else(|error| match &error.fault {
            Fault::Unexpected { found, .. } if found.contains("nan(") || found.contains("1.#") => {
                Ok(f64::NAN)
            }
            _ => Err(error),
        })
    }

    pub fn unexpected(&self, wanted: &'static str, word: &[u8]) -> Error {
        let found = excerpt(&String::from_utf8_lossy(word));
        Fault::Unexpected { wanted, found }.at(self.place())
    }

    fn take_until(&mut self, is_end: impl Fn(u8) -> bool) -> &'a [u8] {
        let end = self.rest.iter().position(|&byte| is_end(byte)).unwrap_or(self.rest.len());
        let taken;
        (taken, self.rest) = self.rest.split_at(end);
        taken
    }
}
