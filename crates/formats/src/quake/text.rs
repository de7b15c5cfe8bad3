//! Where lines and strings end, in text that is in no standard encoding.

pub(super) fn until_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or(bytes)
}

pub(super) fn ends_line(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// A backslash keeps a quote in the string only if another quote follows on the line, so that
/// a folder's name may end in one.
pub(super) fn ends_string(text: &[u8], at: usize) -> bool {
    let mut after = text[at + 1..].iter().take_while(|&&byte| !ends_line(byte));
    text[at] == b'"' && !(text[..at].ends_with(b"\\") && after.any(|&byte| byte == b'"'))
}
