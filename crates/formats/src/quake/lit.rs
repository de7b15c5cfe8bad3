//! The `.lit` file: red, green and blue for each byte of a Quake level's grey lightmaps.

const HEADER: &[u8] = b"QLIT\x01\0\0\0";

/// The colours in a file, if it is of version 1.
pub fn read(file: &[u8]) -> Option<&[u8]> {
    file.strip_prefix(HEADER)
}

/// The file that holds these colours.
pub fn to_bytes(colours: &[u8]) -> Vec<u8> {
    [HEADER, colours].concat()
}
