//! Image files that stand for textures, as modern engines load them.

#[cfg(feature = "loose-images")]
use drova_scene::Texture;

use crate::Resolver;

/// In the order that ericw-tools tries them.
const EXTENSIONS: [&str; 3] = ["png", "jpg", "tga"];

/// The extension and the bytes of each file that may stand for a texture.
pub(crate) fn files(
    name: &[u8],
    resolver: Resolver<'_>,
) -> impl Iterator<Item = (&'static str, Vec<u8>)> {
    // Windows allows no `*` in the name of a file.
    let stem = String::from_utf8_lossy(name).replace('*', "#");
    let read = move |kind| Some((kind, resolver(&format!("textures/{stem}.{kind}")).ok()?));
    EXTENSIONS.into_iter().filter_map(read)
}

/// The first of those that can be read. A pixel that is more clear than not is a hole.
#[cfg(feature = "loose-images")]
pub(super) fn load(name: &[u8], resolver: Resolver<'_>) -> Option<Texture> {
    files(name, resolver).find_map(|(extension, bytes)| {
        let format = image::ImageFormat::from_extension(extension)?;
        let reader = image::ImageReader::with_format(std::io::Cursor::new(bytes), format);
        let (mut reader, mut limits) =
            (reader.with_guessed_format().ok()?, image::Limits::default());
        [limits.max_image_width, limits.max_image_height] = [Some(Texture::MAX_SIDE); 2];
        reader.limits(limits);
        let image = reader.decode().ok()?.into_rgba8();
        let texel = |&[red, green, blue, alpha]: &[u8; 4]| {
            u32::from_be_bytes([if alpha < 128 { 0 } else { u8::MAX }, red, green, blue])
        };
        Texture::new(image.dimensions().into(), image.as_chunks().0.iter().map(texel).collect())
    })
}
