//! The WAD container: a header, lumps of data, and a directory that names them.

use std::fmt;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::sync::Mutex;

use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

/// The largest WAD: engines read offsets as signed 32-bit numbers.
pub const MAX_BYTES: u64 = i32::MAX as u64;

/// The name of a lump or texture: up to eight bytes, compared without regard to case.
#[derive(Clone, Copy, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(transparent)]
pub struct Name([u8; 8]);

impl Name {
    /// The first eight bytes of `text`.
    pub fn new(text: &str) -> Self {
        text.bytes().collect()
    }

    /// The name as written, without its padding.
    pub fn bytes(&self) -> &[u8] {
        &self.0[..self.0.iter().position(|&byte| byte == 0).unwrap_or(8)]
    }

    /// Whether this is the name `text`, in any case.
    pub fn is(&self, text: &str) -> bool {
        self.bytes().eq_ignore_ascii_case(text.as_bytes())
    }
}

/// The first eight bytes.
impl FromIterator<u8> for Name {
    fn from_iter<I: IntoIterator<Item = u8>>(bytes: I) -> Self {
        let mut name = [0; 8];
        name.iter_mut().zip(bytes).for_each(|(own, byte)| *own = byte);
        Self(name)
    }
}

/// In upper case, with anything unprintable escaped.
impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bytes().to_ascii_uppercase().escape_ascii().fmt(f)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct Header {
    magic: [u8; 4],
    lump_count: U32,
    directory: U32,
}

/// An entry of the directory.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Lump {
    offset: U32,
    size: U32,
    /// What the lump is called. Names repeat.
    pub name: Name,
}

impl Lump {
    /// The length of its data in bytes.
    pub fn size(&self) -> usize {
        self.size.get() as usize
    }

    /// No more than its first `size` bytes.
    pub fn head(self, size: u32) -> Self {
        Self { size: self.size.get().min(size).into(), ..self }
    }

    /// Its bytes, from those of its whole file.
    pub fn within<'a>(&self, file: &'a [u8]) -> Option<&'a [u8]> {
        file.get(self.offset.get() as usize..)?.get(..self.size())
    }
}

/// The magic number of a patch to a game. That of a whole game is `IWAD`.
pub const PWAD: [u8; 4] = *b"PWAD";

/// Why a WAD could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The header is missing or is another format's.
    #[error("this is not a Doom WAD: it does not begin with an IWAD or PWAD header")]
    NotAWad,
    /// The file ends before its directory does.
    #[error("the file is cut short: it has {length} bytes, and its directory ends at byte {end}")]
    #[non_exhaustive]
    Truncated {
        /// The length of the file.
        length: u64,
        /// Where the directory ends.
        end: u64,
    },
    /// The file ends before a lump does.
    #[error("lump {name} ends at byte {end}, outside the file of {length} bytes")]
    #[non_exhaustive]
    LumpOutside {
        /// The lump.
        name: String,
        /// The length of the file.
        length: u64,
        /// Where the lump ends.
        end: u64,
    },
    /// The source failed.
    #[error("cannot read it: {0}")]
    Io(#[from] io::Error),
}

/// An open WAD. Lumps are read on demand, from any thread.
pub struct Reader<R> {
    magic: [u8; 4],
    lumps: Vec<Lump>,
    length: u64,
    source: Mutex<Buffered<R>>,
}

struct Buffered<R> {
    bytes: BufReader<R>,
    /// Kept here, as to ask for it is a system call. A failed read leaves it unknown.
    position: Option<u64>,
}

impl<R: Read + Seek> Buffered<R> {
    fn read_at(&mut self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        match self.position.take() {
            // Relative, so that a short hop stays inside the buffer.
            Some(position) => self.bytes.seek_relative(offset as i64 - position as i64)?,
            None => _ = self.bytes.seek(SeekFrom::Start(offset))?,
        }
        self.bytes.read_exact(into)?;
        self.position = Some(offset + into.len() as u64);
        Ok(())
    }
}

impl<R: Read + Seek> Reader<R> {
    /// Reads the header and the directory.
    pub fn open(mut bytes: R) -> Result<Self, Error> {
        let length = bytes.seek(SeekFrom::End(0))?;
        let mut source =
            Buffered { bytes: BufReader::with_capacity(1 << 16, bytes), position: None };
        let mut header = Header::new_zeroed();
        if length >= size_of::<Header>() as u64 {
            source.read_at(0, header.as_mut_bytes())?;
        }
        let magic = Some(header.magic).filter(|own| [b"IWAD", &PWAD].contains(&own));
        let magic = magic.ok_or(Error::NotAWad)?;
        let (directory, count) = (u64::from(header.directory), u64::from(header.lump_count));
        let end = directory + count * size_of::<Lump>() as u64;
        if end > length {
            return Err(Error::Truncated { length, end });
        }
        let mut lumps = vec![Lump::new_zeroed(); count as usize];
        source.read_at(directory, lumps.as_mut_bytes())?;
        Ok(Self { magic, lumps, length, source: Mutex::new(source) })
    }

    /// Whether it is an IWAD or a PWAD.
    pub fn magic(&self) -> [u8; 4] {
        self.magic
    }

    /// The directory.
    pub fn lumps(&self) -> &[Lump] {
        &self.lumps
    }

    /// Checks that a lump lies inside the file. An empty one may claim to be anywhere.
    pub fn check(&self, lump: Lump) -> Result<(), Error> {
        let end = u64::from(lump.offset) + u64::from(lump.size);
        let outside =
            || Error::LumpOutside { name: lump.name.to_string(), length: self.length, end };
        if lump.size() > 0 && end > self.length { Err(outside()) } else { Ok(()) }
    }

    /// A lump's data, as whole records. Any bytes left over are not read.
    pub fn read<T: FromBytes + IntoBytes + Clone>(&self, lump: Lump) -> Result<Vec<T>, Error> {
        self.check(lump)?;
        let mut records = vec![T::new_zeroed(); lump.size() / size_of::<T>()];
        self.fill(lump, records.as_mut_bytes()).map(|()| records)
    }

    /// A lump's data, in a buffer that serves for many.
    pub fn read_into<'a>(&self, lump: Lump, buffer: &'a mut Vec<u8>) -> Result<&'a [u8], Error> {
        self.check(lump)?;
        buffer.resize(buffer.len().max(lump.size()), 0);
        let data = &mut buffer[..lump.size()];
        self.fill(lump, data).map(|()| &*data)
    }

    fn fill(&self, lump: Lump, into: &mut [u8]) -> Result<(), Error> {
        if !into.is_empty() {
            self.source.lock().unwrap().read_at(lump.offset.into(), into)?;
        }
        Ok(())
    }
}

/// Writes a WAD. Data goes in any order, and the directory that [`Self::finish`] gets sorts it out.
pub struct Writer<W: Write> {
    out: BufWriter<W>,
    magic: [u8; 4],
    length: u64,
}

impl<W: Write + Seek> Writer<W> {
    /// Starts a WAD in `out`, which is empty.
    pub fn new(out: W, magic: [u8; 4]) -> io::Result<Self> {
        let mut out = BufWriter::with_capacity(1 << 18, out);
        out.write_all(Header::new_zeroed().as_bytes())?;
        Ok(Self { out, magic, length: size_of::<Header>() as u64 })
    }

    /// Writes a lump's data, and returns its entry for the directory.
    pub fn put(&mut self, name: Name, data: &[u8]) -> io::Result<Lump> {
        let lump = self.reserve(name, data.len())?;
        self.out.write_all(data).map(|()| lump)
    }

    /// Like [`Self::put`], for a lump of `size` zeros.
    pub fn put_zeros(&mut self, name: Name, size: usize) -> io::Result<Lump> {
        let lump = self.reserve(name, size)?;
        io::copy(&mut io::repeat(0).take(size as u64), &mut self.out).map(|_| lump)
    }

    fn reserve(&mut self, name: Name, size: usize) -> io::Result<Lump> {
        let offset = self.length;
        self.length += size as u64;
        if self.length > MAX_BYTES {
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, "a WAD holds at most 2 GiB"));
        }
        Ok(Lump { offset: (offset as u32).into(), size: (size as u32).into(), name })
    }

    /// Writes the directory and the header.
    pub fn finish(mut self, lumps: &[Lump]) -> io::Result<()> {
        let directory = self.put(Name::new(""), lumps.as_bytes())?.offset;
        let lump_count = (lumps.len() as u32).into();
        self.out.rewind()?;
        self.out.write_all(Header { magic: self.magic, lump_count, directory }.as_bytes())?;
        self.out.flush()
    }
}
