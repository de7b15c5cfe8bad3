//! `drova check` on damaged files. Sound ones are checked wherever other tests build them.

mod command;
mod doom;
mod mesh;
mod quake;

use drova::Diagnostic;

#[track_caller]
pub fn assert_sound(found: &[Diagnostic]) {
    assert_eq!(found.iter().find(|own| own.is_fault()), None);
}

/// There must be a fault of this code whose message has these words. It is returned.
#[track_caller]
fn assert_caught<'a>(found: &'a [Diagnostic], code: &str, words: &str) -> &'a Diagnostic {
    let is_it =
        |own: &&Diagnostic| own.is_fault() && own.code == code && own.message.contains(words);
    found.iter().find(is_it).unwrap_or_else(|| panic!("no [{code}] `{words}` in {found:#?}"))
}

/// Copies of a file, each with a few bytes changed at random.
fn scrambled(file: &[u8], count: usize) -> impl Iterator<Item = Vec<u8>> {
    let mut rng = fastrand::Rng::with_seed(8);
    (0..count).map(move |_| {
        let mut file = file.to_vec();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(4..file.len());
            file[at] = [0, 1, 0x7F, 0xFF, file[at] ^ 1, rng.u8(..)][rng.usize(..6)];
        }
        file
    })
}
