//! Keys and values as a level holds them: as engines parse them, and with none of the author's folders.

use drova_formats::quake::{MapEntity, Miptex};
use drova_report::{Code, Diagnostic};

/// A rooted path that starts in one of these is the game's.
const GAME_FOLDERS: [&str; 9] =
    ["sound", "music", "progs", "models", "sprites", "maps", "gfx", "env", "textures"];

/// One that starts in one of these is the author's, however short it is.
const SYSTEM_FOLDERS: [&str; 10] =
    ["home", "users", "root", "tmp", "mnt", "volumes", "var", "opt", "srv", "cygdrive"];

/// A value with spaces is text, unless it ends in one of these.
const GAME_FILES: [&str; 8] = ["wav", "mp3", "ogg", "mdl", "spr", "bsp", "tga", "txt"];

/// Half-Life names sounds in `message`, so there these tell a file from text.
const SOUNDS: [&str; 3] = ["wav", "mp3", "ogg"];

/// The keys that name files on the author's disk, and never the game's.
const SOURCE_KEYS: [&str; 3] = ["wad", "_wad", "_external_map"];

/// The keys that name a file without its extension.
const STEM_KEYS: [&str; 3] = ["map", "sky", "skyname"];

/// The most bytes of a key or a value that engines parse, and of an `angle`, which they copy aside.
const MAX_STRING: usize = 1023;
const MAX_ANGLE: usize = 31;

/// What a texture is called if its name has only folders.
const UNNAMED: &str = "unnamed";

/// Why an engine would stop at a key and its value, as a level holds them.
pub(crate) fn unparsable(key: &[u8], value: &[u8]) -> Option<Diagnostic> {
    let name = key[..key.len().min(32)].escape_ascii();
    let (length, most) = match key {
        b"angle" => (value.len(), MAX_ANGLE),
        // Engines cut this one short.
        b"wad" => (0, MAX_STRING),
        _ => (key.len().max(value.len()), MAX_STRING),
    };
    if key.starts_with(b"}") || value.starts_with(b"}") {
        let message = format!(
            "`{name}` starts with a `}}`, at which engines stop loading the level; put something before it"
        );
        return Some(Diagnostic::error(Code::Brace, message));
    }
    (length > most).then(|| {
        let message = format!(
            "`{name}` is {length} bytes long, and engines such as QuakeSpasm stop at over {most}; shorten it"
        );
        Diagnostic::warning(Code::LongValue, message)
    })
}

/// Rewrites an entity. It warns if the game was to open a file in one of the author's folders.
pub(crate) fn ship(entity: &mut MapEntity<'_>) -> Option<Diagnostic> {
    let pairs = &mut entity.keys.pairs;
    let is_lost = |(key, value): &&(Vec<u8>, Vec<u8>)| {
        !is_for_tools(key) && without_folders(key, value).is_some()
    };
    let warning = pairs.iter().find(is_lost).map(|(key, _)| {
        let message = format!(
            "`{}` is a path on your disk, so its folders are left out; give the path within the game",
            key.escape_ascii()
        );
        Diagnostic::warning(Code::AbsolutePath, message).on_line(entity.line)
    });
    *pairs = pairs.iter().filter_map(|(key, value)| shipped(key, value)).collect();
    warning
}

/// What a key and its value become, unless they are dropped.
pub(crate) fn shipped(key: &[u8], value: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
    let cut = without_folders(key, value);
    if key.starts_with(b"_tb_") || cut.as_ref().is_some_and(Vec::is_empty) {
        return None;
    }
    let value = cut.as_deref().unwrap_or(value);
    let is_file = match extension(value) {
        Some(extension) if value.contains(&b' ') && !is_text(key) => {
            is_among(extension, &GAME_FILES)
        }
        Some(extension) => !is_text(key) || is_among(extension, &SOUNDS),
        None => is_among(key, &STEM_KEYS),
    };
    // Engines take a backslash and the next letter for a backslash, unless it is `n`.
    let backslash = match (is_for_tools(key), is_file) {
        (true, _) => Backslash::Kept,
        (_, true) => Backslash::Slash,
        _ => Backslash::Doubled,
    };
    Some((escaped(key, Backslash::Kept), escaped(value, backslash)))
}

#[derive(Clone, Copy)]
enum Backslash {
    Kept,
    Slash,
    Doubled,
}

fn escaped(mut text: &[u8], backslash: Backslash) -> Vec<u8> {
    let mut result = Vec::with_capacity(text.len());
    loop {
        let (written, read): (&[u8], _) = match (text, backslash) {
            ([], _) => return result,
            // Engines end a string at any quote.
            ([b'\\', b'"', ..], _) => (b"'", 2),
            ([b'\\', b'\\', ..], Backslash::Slash) => (b"/", 2),
            ([b'\\', ..], Backslash::Slash) => (b"/", 1),
            // The light stage makes gold of the letters between two `\b`.
            ([b'\\', b'\\' | b'n' | b'b', ..], Backslash::Doubled) => (&text[..2], 2),
            ([b'\\', ..], Backslash::Doubled) => (br"\\", 1),
            _ => (&text[..1], 1),
        };
        result.extend(written);
        text = &text[read..];
    }
}

/// A value with each of the author's paths cut to its file's name, if it has any.
fn without_folders(key: &[u8], value: &[u8]) -> Option<Vec<u8>> {
    if !value.iter().any(is_slash) || is_text(key) && extension(value).is_none() {
        return None;
    }
    let cut = |item: &[u8]| {
        // A path may follow other text, but neither in a message nor as part of a URL.
        let may_start = |&at: &usize| {
            at == 0
                || !is_text(key)
                    && b" \t=\"',(:".contains(&item[at - 1])
                    && !item[at - 1..].starts_with(b"://")
        };
        let start = (0..item.len()).filter(may_start).find(|&at| is_authors(&item[at..], key))?;
        let is_file = |name: &&[u8]| extension(name).is_some() || is_among(key, &STEM_KEYS);
        let name = item.rsplit(is_slash).next().filter(is_file);
        Some([&item[..start], name.unwrap_or_default()].concat())
    };
    let items = value.split(|&byte| byte == b';');
    let items: Vec<_> = items.map(|item| cut(item).unwrap_or(item.into())).collect();
    Some(items.join(&b';')).filter(|cut| cut != value)
}

/// A value of any compiler's level, with each of the author's paths cut to its file's name.
pub fn public_value(key: &str, value: &str) -> String {
    let cut = without_folders(key.as_bytes(), value.as_bytes());
    cut.map_or_else(|| value.into(), |cut| String::from_utf8_lossy(&cut).into())
}

/// The name of a texture in any compiler's level, with none of the author's folders.
pub fn public_texture_name(name: &str) -> String {
    match texture_without_folders(name.as_bytes()) {
        // One that was cut short may end in a folder.
        Some(_) if name.chars().count() <= Miptex::MAX_NAME + 1 => UNNAMED.into(),
        Some(cut) => String::from_utf8_lossy(cut).into(),
        None => name.into(),
    }
}

/// Cuts the name of each texture that is one of the author's paths.
pub(crate) fn cut_texture_names(entity: &mut MapEntity<'_>) {
    for side in entity.brushes.iter_mut().flat_map(|brush| &mut brush.sides) {
        if let Some(cut) = texture_without_folders(&side.texture) {
            side.texture = cut.to_vec().into();
        }
    }
}

/// The last part of a texture's name, if that is one of the author's paths.
fn texture_without_folders(name: &[u8]) -> Option<&[u8]> {
    let last = &name[name.iter().rposition(is_slash)? + 1..];
    is_authors(name, b"_texture").then_some(if last.is_empty() { UNNAMED.as_bytes() } else { last })
}

fn is_authors(path: &[u8], key: &[u8]) -> bool {
    let parts: Vec<_> = path.split(is_slash).take(16).collect();
    let climbed = parts.iter().take_while(|&&part| part == b"..").count();
    match parts[..] {
        [[drive, b':'], _, ..] => drive.is_ascii_alphabetic(),
        [b"file:", _, ..] | [[], [], _, _, ..] => true,
        [[b'~', user @ ..], _, ..] => !user.contains(&b' '),
        [[], _, ..] if is_among(key, &SOURCE_KEYS) => true,
        [[], first, _, ..] if is_among(first, &SYSTEM_FOLDERS) => true,
        // A game's own paths are short, as a sound's starts within its folder.
        [[], first, _, ref rest @ ..] => {
            let is_long = rest.len() > 1 || is_for_tools(key) && !rest.is_empty();
            is_long && !first.starts_with(b" ") && !is_among(first, &GAME_FOLDERS)
        }
        _ => {
            climbed > 0 && parts.get(climbed).is_some_and(|first| is_among(first, &SYSTEM_FOLDERS))
        }
    }
}

fn extension(name: &[u8]) -> Option<&[u8]> {
    let name = name.trim_ascii_end();
    let name = name.strip_suffix(b"'").or(name.strip_suffix(b")")).unwrap_or(name);
    let end = &name[name.iter().rposition(|&byte| byte == b'.')? + 1..];
    let is_word = end.first()?.is_ascii_alphabetic() && end.iter().all(u8::is_ascii_alphanumeric);
    is_word.then_some(end)
}

/// Whether players read its value.
fn is_text(key: &[u8]) -> bool {
    key.starts_with(b"message") || key == b"netname"
}

pub(crate) fn is_for_tools(key: &[u8]) -> bool {
    key.starts_with(b"_") || key == b"wad"
}

fn is_slash(byte: &u8) -> bool {
    matches!(byte, b'/' | b'\\')
}

fn is_among(name: &[u8], names: &[&str]) -> bool {
    names.iter().any(|known| name.eq_ignore_ascii_case(known.as_bytes()))
}
