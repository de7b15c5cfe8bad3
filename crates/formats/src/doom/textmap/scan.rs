//! The grammar of UDMF 1.1: blocks of assignments.

use crate::doom::Error;

/// Longer than any name that means something to us.
const NAME_BYTES: usize = 16;

/// How much of a line is shown on either side of a fault. A whole map may be on one.
const EXCERPT_BYTES: usize = 60;

/// An identifier in lower case.
pub struct Key([u8; NAME_BYTES], usize);

impl Key {
    pub fn bytes(&self) -> &[u8] {
        &self.0[..self.1]
    }
}

/// What is assigned, as it is written, and where.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub text: &'a [u8],
    pub at: usize,
}

impl<'a> Value<'a> {
    /// An integer in any of the three bases, or a float.
    pub fn number(self) -> Option<f64> {
        let (sign, digits) = match self.text {
            [b'-', rest @ ..] => (-1.0, rest),
            [b'+', rest @ ..] | rest => (1.0, rest),
        };
        let whole = |digits: &[u8], radix: u32| {
            digits.iter().try_fold(0.0, |sum, &digit| {
                Some(sum * f64::from(radix) + f64::from(char::from(digit).to_digit(radix)?))
            })
        };
        let float = || str::from_utf8(digits).ok()?.parse().ok();
        let size = match digits {
            [b'0', b'x' | b'X', hex @ ..] if !hex.is_empty() => whole(hex, 16),
            [b'0', octal @ ..] => whole(octal, 8).or_else(float),
            [b'1'..=b'9' | b'.', ..] => whole(digits, 10).or_else(float),
            _ => None,
        };
        Some(sign * size?)
    }

    pub fn truth(self) -> Option<bool> {
        let words = [(&b"true"[..], true), (b"false", false)];
        words.into_iter().find(|(word, _)| self.text.eq_ignore_ascii_case(word)).map(|word| word.1)
    }

    /// The bytes of a string, with its escapes undone.
    pub fn string(self) -> Option<impl Iterator<Item = u8> + 'a> {
        let mut bytes = self.text.strip_prefix(b"\"")?.strip_suffix(b"\"")?.iter().copied();
        Some(std::iter::from_fn(move || {
            bytes.next().filter(|&byte| byte != b'\\').or_else(|| bytes.next())
        }))
    }
}

fn is_in_key(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text: crate::without_bom(text), at: 0 }
    }

    /// Opens the next block, and gives its name and its place. Assignments outside blocks are passed.
    pub fn block(&mut self) -> Result<Option<(Key, usize)>, Error> {
        while self.peek()?.is_some() {
            let (at, name) = (self.at, self.key("the name of a block")?);
            if self.peek()? != Some(b'=') {
                self.expect(b'{', "`{` or `=`")?;
                return Ok(Some((name, at)));
            }
            self.value()?;
        }
        Ok(None)
    }

    /// The next assignment of the open block, unless that ends.
    #[inline]
    pub fn field(&mut self) -> Result<Option<(Key, Value<'a>)>, Error> {
        if self.peek()? == Some(b'}') {
            self.at += 1;
            return Ok(None);
        }
        Ok(Some((self.key("a key or `}`")?, self.value()?)))
    }

    /// The same, with all of its key as that is written.
    pub fn whole_field(&mut self) -> Result<Option<(&'a [u8], Value<'a>)>, Error> {
        self.peek()?;
        let key = self.text[self.at..].split(|&byte| !is_in_key(byte)).next();
        Ok(key.zip(self.field()?).map(|(key, (_, value))| (key, value)))
    }

    #[inline]
    fn key(&mut self, expected: &'static str) -> Result<Key, Error> {
        let word = self.take_while(is_in_key);
        if word.first().is_none_or(u8::is_ascii_digit) {
            return Err(self.fault(self.at, expected));
        }
        let mut key = Key([0; NAME_BYTES], word.len().min(NAME_BYTES));
        key.0.iter_mut().zip(word).for_each(|(own, byte)| *own = byte.to_ascii_lowercase());
        Ok(key)
    }

    #[inline]
    fn value(&mut self) -> Result<Value<'a>, Error> {
        self.expect(b'=', "`=`")?;
        let (is_string, at) = (self.peek()? == Some(b'"'), self.at);
        if is_string {
            self.pass_string()?;
        } else if self.take_while(|byte| byte > b' ' && !b"{}();\"'/=".contains(&byte)).is_empty() {
            return Err(self.fault(at, "a value"));
        }
        let text = &self.text[at..self.at];
        self.expect(b';', "`;`")?;
        Ok(Value { text, at })
    }

    fn pass_string(&mut self) -> Result<(), Error> {
        let start = self.at;
        loop {
            self.at += 1;
            match self.text.get(self.at) {
                Some(b'"') => break,
                Some(b'\\') => self.at += 1,
                Some(_) => {}
                None => return Err(self.fault(start, "a closing quote")),
            }
        }
        self.at += 1;
        Ok(())
    }

    #[inline]
    fn expect(&mut self, byte: u8, expected: &'static str) -> Result<(), Error> {
        // What is missing belongs after the last token, which may be lines before the next.
        let after_last = self.at;
        if self.peek()? != Some(byte) {
            return Err(self.fault(after_last, expected));
        }
        self.at += 1;
        Ok(())
    }

    /// The next byte that is no blank and in no comment.
    #[inline]
    fn peek(&mut self) -> Result<Option<u8>, Error> {
        loop {
            self.take_while(|byte| byte <= b' ');
            match &self.text[self.at..] {
                [b'/', b'/', ..] => _ = self.take_while(|byte| !matches!(byte, b'\n' | b'\r')),
                [b'/', b'*', rest @ ..] => {
                    let end = rest.windows(2).position(|pair| pair == b"*/");
                    self.at += end.ok_or_else(|| self.fault(self.at, "a closing `*/`"))? + 4;
                }
                rest => return Ok(rest.first().copied()),
            }
        }
    }

    #[inline]
    fn take_while(&mut self, is_taken: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.text[self.at..];
        let length = rest.iter().position(|&byte| !is_taken(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    pub fn line_of(&self, at: usize) -> usize {
        let count = |end: u8| self.text[..at].iter().filter(|&&byte| byte == end).count();
        1 + count(b'\n').max(count(b'\r'))
    }

    #[cold]
    pub fn fault(&self, at: usize, expected: &'static str) -> Error {
        let at = at.min(self.text.trim_ascii_end().len());
        let reach = |bytes: &mut dyn Iterator<Item = &u8>| {
            bytes.take(EXCERPT_BYTES).take_while(|&&byte| !b"\r\n".contains(&byte)).count()
        };
        let (before, after) = self.text.split_at(at);
        let shown = &self.text[at - reach(&mut before.iter().rev())..at + reach(&mut after.iter())];
        let excerpt = String::from_utf8_lossy(shown.trim_ascii()).into();
        Error::Text { line: self.line_of(at), expected, excerpt }
    }
}
