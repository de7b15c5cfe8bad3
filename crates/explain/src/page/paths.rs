//! Pages are shared, so they do not say where their author keeps a file.

const SEPARATORS: [char; 2] = ['/', '\\'];

/// A folder's name may hold spaces, so a path runs on to one of these.
const ENDS: [&str; 5] = [": ", ";", ", ", "\"", "`"];

/// A message, with each absolute path in it cut down to its file's name.
pub(super) fn without_folders(mut text: &str) -> String {
    let mut kept = String::new();
    while !text.is_empty() {
        if is_absolute(text) {
            let end = ENDS.iter().filter_map(|end| text.find(end)).min().unwrap_or(text.len());
            text = &text[text[..end].rfind(SEPARATORS).map_or(0, |last| last + 1)..];
        }
        let next_word = text.find([' ', '"', '\'', '`', '(', ';']).map_or(text.len(), |at| at + 1);
        kept += &text[..next_word];
        text = &text[next_word..];
    }
    kept
}

/// Whether text starts with an absolute path of any system.
fn is_absolute(text: &str) -> bool {
    let after_drive = match text.as_bytes() {
        [drive, b':', ..] if drive.is_ascii_alphabetic() => &text[2..],
        _ => text,
    };
    after_drive.strip_prefix(SEPARATORS).is_some_and(|rest| !rest.starts_with(' '))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_absolute_paths_lose_their_folders() {
        for (message, shown) in [
            ("cannot read /home/jo/my maps/a.wad: no such file", "cannot read a.wad: no such file"),
            (r#"in "C:\Users\Jo\b.wad" or \\server\jo\c.wad"#, r#"in "b.wad" or c.wad"#),
            ("/jo/a.wad;/jo/é.wad", "a.wad;é.wad"),
            ("gfx/base.wad is 3 / 4 of </a>; see x:", "gfx/base.wad is 3 / 4 of </a>; see x:"),
        ] {
            assert_eq!(without_folders(message), shown);
        }
    }
}
