//! A WAD as a plain list of lumps.

pub const BUILT_LUMPS: [&str; 5] = ["SEGS", "SSECTORS", "NODES", "REJECT", "BLOCKMAP"];

pub fn words(words: &[i16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

#[derive(Clone, PartialEq)]
pub struct RawWad(pub Vec<(String, Vec<u8>)>);

impl RawWad {
    pub fn udmf(text: impl AsRef<[u8]>) -> Self {
        Self(Vec::new()).with("MAP01", b"").with("TEXTMAP", text.as_ref()).with("ENDMAP", b"")
    }

    pub fn parse(bytes: &[u8]) -> Self {
        let number = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
        let lump = |entry: usize| {
            let name = bytes[entry + 8..entry + 16].iter().take_while(|&&byte| byte != 0);
            (
                name.map(|&byte| char::from(byte)).collect(),
                bytes[number(entry).min(bytes.len())..][..number(entry + 4)].to_vec(),
            )
        };
        Self((0..number(4)).map(|index| lump(number(8) + 16 * index)).collect())
    }

    pub fn bytes(&self) -> Vec<u8> {
        let (mut data, mut directory) = (Vec::new(), Vec::new());
        for (name, lump) in &self.0 {
            directory.extend(
                [12 + data.len(), lump.len()].map(|number| (number as u32).to_le_bytes()).concat(),
            );
            directory.extend(name.chars().map(|letter| letter as u8).chain([0; 8]).take(8));
            data.extend(lump);
        }
        let header = [self.0.len(), 12 + data.len()].map(|number| (number as u32).to_le_bytes());
        [&b"PWAD"[..], &header.concat(), &data, &directory].concat()
    }

    pub fn names(&self) -> String {
        self.0.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(" ")
    }

    pub fn lump(&self, name: &str) -> &[u8] {
        &self.0.iter().find(|lump| lump.0 == name).expect(name).1
    }

    pub fn lump_mut(&mut self, name: &str) -> &mut Vec<u8> {
        &mut self.0.iter_mut().find(|lump| lump.0 == name).expect(name).1
    }

    /// The first lump of this name, as records of `N` signed words.
    pub fn records<const N: usize>(&self, name: &str) -> Vec<[i32; N]> {
        let word = |record: &[u8], at: usize| {
            i16::from_le_bytes([record[2 * at], record[2 * at + 1]]).into()
        };
        self.lump(name)
            .chunks(2 * N)
            .map(|record| std::array::from_fn(|at| word(record, at)))
            .collect()
    }

    pub fn with(mut self, name: &str, data: &[u8]) -> Self {
        self.0.push((name.into(), data.into()));
        self
    }

    /// With a palette and the texture STARTAN2.
    pub fn with_textures(self) -> Self {
        let texture =
            [&words(&[1, 0, 8, 0])[..], b"STARTAN2", &words(&[0, 0, 2, 4, 0, 0, 1]), &[0; 10]];
        let patch = [&words(&[2, 4, 0, 0, 16, 0, 16, 0])[..], &[0, 4, 0, 1, 2, 3, 4, 0, 0xFF]];
        self.with("PLAYPAL", &[99; 768])
            .with("PNAMES", b"\x01\0\0\0PATCH\0\0\0")
            .with("TEXTURE1", &texture.concat())
            .with("PATCH", &patch.concat())
    }

    pub fn without(mut self, names: &[&str]) -> Self {
        self.0.retain(|(name, _)| !names.contains(&name.as_str()));
        self
    }

    /// Each binary map of a built WAD, on its own.
    pub fn maps(&self) -> impl Iterator<Item = Self> {
        self.0.windows(11).filter(|lumps| lumps[1].0 == "THINGS").map(|lumps| Self(lumps.into()))
    }
}
