//! PK3, which is ZIP. An entry that is not replaced is written back exactly as it was.
//!
//! The `zip` crate cannot do that: it recodes names, and drops extra fields and repeated names.

use std::borrow::Cow;
use std::io::{self, Read, Write};

use flate2::{Compression, Crc};
use zerocopy::little_endian::{U16, U32};
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes};

/// The most bytes in a PK3, and the most that a reader should unpack from one.
pub const MAX_BYTES: u64 = 1 << 31;

/// The most that one entry may unpack to.
const MAX_ENTRY_BYTES: u32 = 1 << 28;

const LOCAL_MAGIC: [u8; 4] = *b"PK\x03\x04";
const CENTRAL_MAGIC: [u8; 4] = *b"PK\x01\x02";
const END_MAGIC: [u8; 4] = *b"PK\x05\x06";
const DESCRIPTOR_MAGIC: [u8; 4] = *b"PK\x07\x08";

const STORED: u16 = 0;
const DEFLATED: u16 = 8;

/// Flags: that the data is encrypted, that its sizes follow it, and that its name is in UTF-8.
const ENCRYPTED: u16 = 1;
const HAS_DESCRIPTOR: u16 = 1 << 3;
const UTF8_NAME: u16 = 1 << 11;

/// What an entry's two headers share.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct Common {
    version: U16,
    flags: U16,
    method: U16,
    time: U32,
    crc: U32,
    packed_size: U32,
    size: U32,
    name_length: U16,
    extra_length: U16,
}

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct Central {
    magic: [u8; 4],
    maker: U16,
    common: Common,
    comment_length: U16,
    attributes: [u8; 8],
    offset: U32,
}

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct End {
    magic: [u8; 4],
    disks: [U16; 2],
    counts: [U16; 2],
    directory_size: U32,
    directory: U32,
    comment_length: U16,
}

/// Why a PK3 could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Its directory, or what that leads to, is not there.
    #[error("this PK3 is damaged or cut short; pack it again")]
    Damaged,
    /// It needs the 64-bit form of ZIP, or unpacks to too much.
    #[error(
        "a PK3 may have up to 65,534 entries and 2 GiB, packed or unpacked, and no ZIP64 records"
    )]
    TooLarge,
    /// One of its entries cannot be unpacked.
    #[error("its entry {name} {fault}")]
    #[non_exhaustive]
    Entry {
        /// The entry's path.
        name: String,
        /// What is wrong with it.
        fault: &'static str,
    },
}

/// One file of a PK3.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    central: Central,
    /// What follows that in the directory: the name, the extra fields and the comment.
    tail: &'a [u8],
    /// From its own header to the end of its data and any descriptor.
    record: &'a [u8],
    data: &'a [u8],
}

/// The directory of a PK3 that is in memory.
pub struct Archive<'a> {
    /// In the order of the directory.
    pub entries: Vec<Entry<'a>>,
    comment: &'a [u8],
}

/// Whether a file that begins with these bytes is a PK3.
pub fn is_pk3(start: &[u8]) -> bool {
    start.starts_with(&LOCAL_MAGIC) || start.starts_with(&END_MAGIC)
}

impl<'a> Archive<'a> {
    /// Reads the directory.
    pub fn open(file: &'a [u8]) -> Result<Self, Error> {
        let ends = (0..file.len()).rev().take(size_of::<End>() + usize::from(u16::MAX));
        let mut ends = ends.filter_map(|at| End::read_from_prefix(&file[at..]).ok());
        let (end, comment) = ends.find(|own| own.0.magic == END_MAGIC).ok_or(Error::Damaged)?;
        let count = end.counts[1].get();
        if file.len() as u64 > MAX_BYTES || count == u16::MAX || end.directory == u32::MAX {
            return Err(Error::TooLarge);
        }
        let mut directory = file.get(end.directory.get() as usize..).ok_or(Error::Damaged)?;
        let entries = (0..count).map(|_| Entry::read(file, &mut directory));
        let entries = entries.collect::<Result<Vec<_>, _>>()?;
        // Entries that shared their data would make a vast file of a small one.
        if entries.iter().map(|entry| entry.record.len() as u64).sum::<u64>() > file.len() as u64 {
            return Err(Error::Damaged);
        } else if directory.starts_with(&CENTRAL_MAGIC) {
            return Err(Error::TooLarge);
        }
        Ok(Self { entries, comment: &comment[..comment.len().min(end.comment_length.into())] })
    }

    /// Writes it again. An entry gets the new data that `replacement` has for its number, if any.
    pub fn write<'b>(
        &self,
        out: impl Write,
        replacement: impl Fn(usize) -> Option<&'b [u8]>,
    ) -> io::Result<()> {
        let mut writer = Writer::new(out);
        for (number, entry) in self.entries.iter().enumerate() {
            match replacement(number) {
                None => writer.put(entry.central, entry.tail, &[entry.record]),
                Some(data) => writer.put_new(entry.central, entry.tail, data),
            }?;
        }
        writer.finish(self.comment)
    }
}

impl<'a> Entry<'a> {
    /// The next entry of a directory.
    fn read(file: &'a [u8], directory: &mut &'a [u8]) -> Result<Self, Error> {
        let (central, rest) = Central::read_from_prefix(directory).or(Err(Error::Damaged))?;
        let Central { magic, common, comment_length, offset, .. } = central;
        if [common.size, common.packed_size, offset].contains(&U32::MAX_VALUE) {
            return Err(Error::TooLarge);
        }
        let mut read = || {
            let lengths = [common.name_length, common.extra_length, comment_length];
            let tail;
            (tail, *directory) = rest.split_at_checked(lengths.map(usize::from).iter().sum())?;
            let whole = file.get(offset.get() as usize..).filter(|_| magic == CENTRAL_MAGIC)?;
            let (local, rest) = Common::read_from_prefix(whole.strip_prefix(&LOCAL_MAGIC)?).ok()?;
            let rest =
                rest.get(usize::from(local.name_length) + usize::from(local.extra_length)..)?;
            let (data, mut rest) = rest.split_at_checked(common.packed_size.get() as usize)?;
            if local.flags.get() & HAS_DESCRIPTOR != 0 {
                // It has three numbers, and may have a mark before them.
                rest = rest.strip_prefix(&DESCRIPTOR_MAGIC).unwrap_or(rest).get(12..)?;
            }
            Some(Self { central, tail, record: &whole[..whole.len() - rest.len()], data })
        };
        read().ok_or(Error::Damaged)
    }

    /// Its path, with forward slashes.
    pub fn path(&self) -> String {
        let name = &self.tail[..self.central.common.name_length.into()];
        String::from_utf8_lossy(name).replace('\\', "/")
    }

    /// How many bytes it unpacks to.
    pub fn size(&self) -> u64 {
        self.central.common.size.into()
    }

    /// Its data.
    pub fn unpack(&self) -> Result<Cow<'a, [u8]>, Error> {
        let Common { flags, method, crc, size, .. } = self.central.common;
        let fault = |fault| Error::Entry { name: self.path(), fault };
        let data = match method.get() {
            _ if flags.get() & ENCRYPTED != 0 => return Err(fault("is encrypted")),
            _ if size > MAX_ENTRY_BYTES => return Err(fault("unpacks to more than 256 MiB")),
            STORED => Cow::from(self.data),
            DEFLATED => {
                let mut stream = flate2::bufread::DeflateDecoder::new(self.data).take(size.into());
                let mut data = Vec::new();
                stream.read_to_end(&mut data).map_err(|_| fault("does not unpack"))?;
                data.into()
            }
            _ => return Err(fault("is not packed with Deflate; pack it again with that")),
        };
        if checksum(&data) == crc { Ok(data) } else { Err(fault("is damaged")) }
    }
}

fn checksum(data: &[u8]) -> U32 {
    let mut crc = Crc::new();
    crc.update(data);
    crc.sum().into()
}

/// A PK3 of files, each with its path, that are not compressed.
pub fn pack(files: &[(String, Vec<u8>)]) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes);
    let written = files.iter().try_for_each(|(path, data)| {
        let mut central = Central { magic: CENTRAL_MAGIC, ..Central::new_zeroed() };
        (central.common.flags, central.common.name_length) =
            (UTF8_NAME.into(), (path.len() as u16).into());
        writer.put_new(central, path.as_bytes(), data)
    });
    written.and_then(|()| writer.finish(&[])).or(Err(Error::TooLarge))?;
    Ok(bytes)
}

struct Writer<W> {
    out: W,
    length: u64,
    directory: Vec<u8>,
    count: usize,
}

impl<W: Write> Writer<W> {
    fn new(out: W) -> Self {
        Self { out, length: 0, directory: Vec::new(), count: 0 }
    }

    /// Writes the parts of an entry's record, and notes it for the directory.
    fn put(&mut self, central: Central, tail: &[u8], record: &[&[u8]]) -> io::Result<()> {
        self.directory
            .extend(Central { offset: (self.length as u32).into(), ..central }.as_bytes());
        self.directory.extend(tail);
        self.length += record.iter().map(|part| part.len() as u64).sum::<u64>();
        self.count += 1;
        if self.length > MAX_BYTES || self.count >= u16::MAX.into() {
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, Error::TooLarge));
        }
        record.iter().try_for_each(|part| self.out.write_all(part))
    }

    /// The same for new data, which keeps an entry's name, date and method.
    fn put_new(&mut self, mut central: Central, tail: &[u8], data: &[u8]) -> io::Result<()> {
        let (common, mut packed) = (&mut central.common, Cow::from(data));
        if common.method == DEFLATED {
            let mut packer = flate2::write::DeflateEncoder::new(Vec::new(), Compression::default());
            packed = packer.write_all(data).and_then(|()| packer.finish())?.into();
        }
        (common.flags, common.crc) = (common.flags & UTF8_NAME, checksum(data));
        [common.packed_size, common.size] =
            [packed.len(), data.len()].map(|own| (own as u32).into());
        let local = Common { extra_length: U16::ZERO, ..*common };
        let name = &tail[..local.name_length.into()];
        self.put(central, tail, &[&LOCAL_MAGIC, local.as_bytes(), name, &packed])
    }

    fn finish(mut self, comment: &[u8]) -> io::Result<()> {
        let end = End {
            magic: END_MAGIC,
            disks: [U16::ZERO; 2],
            counts: [(self.count as u16).into(); 2],
            directory_size: (self.directory.len() as u32).into(),
            directory: (self.length as u32).into(),
            comment_length: (comment.len() as u16).into(),
        };
        [&self.directory, end.as_bytes(), comment]
            .iter()
            .try_for_each(|part| self.out.write_all(part))?;
        self.out.flush()
    }
}
