//! Damage that keeps to the grain of a file, so that most of it gets past the parser.

use std::ops::Range;

use fastrand::Rng;

use super::{one_in, pick};

const NUMBERS: &str = "0 -0 1 -1 2 3 0.5 0.001 0.0001 0.01 1e-7 1e-30 1e-320 255 256 1024 4096 \
    32767 -32767 32768 -32768 65535 65536 -65536 999999 1e6 2147483647 -2147483648 4294967295 \
    9223372036854775807 -9223372036854775808 18446744073709551615 1e15 1e30 -1e30 3e38 1e154 \
    1.7e308 -1.7e308 1e999 nan inf -inf";

fn any_number(rng: &mut Rng) -> &'static str {
    rng.choice(NUMBERS.split(' ').collect::<Vec<_>>()).unwrap()
}

/// Changes a field of one, two, four or eight bytes or, less often, the length.
pub fn binary(rng: &mut Rng, bytes: &mut Vec<u8>) {
    let width = *pick(rng, &[1, 2, 2, 2, 4, 4, 4, 8]);
    if bytes.len() < width || one_in(rng, 12) {
        return shuffle(rng, bytes);
    }
    let step = if one_in(rng, 4) { 1 } else { width.min(4) };
    let [at, other] = [(); 2].map(|()| rng.usize(..=bytes.len() - width) / step * step);
    let field = |at: usize| {
        bytes[at..at + width].iter().rfold(0, |sum: u64, &byte| sum << 8 | u64::from(byte))
    };
    let (sign, float) = (1_u64 << (8 * width - 1), any_number(rng).parse::<f64>().unwrap());
    let new = match rng.u32(..9) {
        0 => *pick(rng, &[0, u64::MAX, sign, sign - 1, sign + 1]),
        1 => rng.i64(-8..40) as u64,
        2 => field(at).wrapping_add_signed(rng.i64(-3..4)),
        3 => field(at) ^ 1 << rng.usize(..8 * width),
        4 | 5 => field(other),
        6 | 7 if width == 8 => float.to_bits(),
        6 | 7 if width == 4 => (float as f32).to_bits().into(),
        _ => rng.u64(..),
    };
    bytes[at..at + width].copy_from_slice(&new.to_le_bytes()[..width]);
}

/// Cuts a list short, or drops, repeats or moves a run of it.
pub fn shuffle<T: Clone>(rng: &mut Rng, items: &mut Vec<T>) {
    let start = rng.usize(..=items.len());
    let run = start..items.len().min(start + *pick(rng, &[1, 1, 1, 2, 4, 8, 12, 14, 28]));
    let moved: Vec<_> = match rng.u32(..8) {
        0 => return items.truncate(start),
        1..=3 => return drop(items.drain(run)),
        4 => items.drain(run).collect(),
        _ => items[run].into(),
    };
    let at = if one_in(rng, 2) { start.min(items.len()) } else { rng.usize(..=items.len()) };
    items.splice(at..at, moved);
}

/// Changes a number, a word or some lines, or adds one of the format's `phrases`, in which each
/// `%` stands for a number.
pub fn text(rng: &mut Rng, bytes: &mut Vec<u8>, phrases: &[&str]) {
    let (numbers, words): (Vec<_>, Vec<_>) =
        tokens(bytes).partition(|token| matches!(bytes[token.clone()], [b'-' | b'0'..=b'9', ..]));
    let (range, new) = match rng.u32(..16) {
        0..8 if !numbers.is_empty() => {
            let [own, other] = [(); 2].map(|()| pick(rng, &numbers).clone());
            let [old, other] = [&own, &other].map(|at| String::from_utf8_lossy(&bytes[at.clone()]));
            let new = respell(rng, old.parse().unwrap_or(0.0), &other);
            if one_in(rng, 6) {
                // Every copy changes, so that what met at this number still meets.
                let same = numbers.iter().filter(|&at| bytes[at.clone()] == bytes[own.clone()]);
                for at in same.rev().collect::<Vec<_>>() {
                    bytes.splice(at.clone(), new.bytes());
                }
                return;
            }
            (own, new.into_bytes())
        }
        8 if !words.is_empty() => {
            (pick(rng, &words).clone(), bytes[pick(rng, &words).clone()].into())
        }
        9..13 => {
            let ends: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at] == b'\n').collect();
            let at = rng.choice(ends).map_or(0, |end| end + 1);
            let phrase = *pick(rng, phrases);
            (at..at, fill(rng, phrase).into_bytes())
        }
        13 | 14 => {
            let mut lines: Vec<_> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
            shuffle(rng, &mut lines);
            (0..bytes.len(), lines.concat())
        }
        _ => return binary(rng, bytes),
    };
    bytes.splice(range, new);
}

/// A phrase as a line, with its numbers filled in.
pub fn fill(rng: &mut Rng, phrase: &str) -> String {
    let spell = |letter| match letter {
        '%' if one_in(rng, 4) => any_number(rng).into(),
        '%' => rng.u32(..6).to_string(),
        letter => String::from(letter),
    };
    phrase.chars().chain(['\n']).map(spell).collect()
}

fn respell(rng: &mut Rng, old: f64, other: &str) -> String {
    let steps = [1.0, 1.0, 8.0, 100.0, 0.5, 0.011, 0.002, 0.0011, 1e-5, 1e-9];
    match rng.u32(..6) {
        0 | 1 => any_number(rng).into(),
        2 => other.into(),
        3 => (old * pick(rng, &[-1.0, 2.0, 0.001, 120.0])).to_string(),
        _ => (old + pick(rng, &steps) * pick(rng, &[-1.0, 1.0])).to_string(),
    }
}

fn tokens(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let is_gap = |byte: &u8| byte.is_ascii_whitespace() || b"()\",;=/".contains(byte);
    let mut next = 0;
    let ranges = bytes.split(is_gap).map(move |token| {
        let start = next;
        next += token.len() + 1;
        start..next - 1
    });
    ranges.filter(|token| !token.is_empty())
}
