//! Writes and reads image files.

use std::io::{self, BufRead, Cursor, Seek};
use std::path::Path;
use std::str::FromStr;

use image::{DynamicImage, ImageFormat, ImageReader, Rgb, Rgb32FImage, Rgba, Rgba32FImage};
use vkreel_files::Destination;
use vulkanalia::vk;

use crate::{DisplayMapping, PixelError, Texels};

/// The kinds of image file that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    Png,
    Jpg,
    Bmp,
    Tga,
    Hdr,
    Exr,
    Dds,
}

impl FromStr for FileType {
    type Err = PixelError;

    fn from_str(name: &str) -> Result<Self, PixelError> {
        match name.trim_start_matches('.').to_ascii_lowercase().as_str() {
            "png" => Ok(Self::Png),
            "jpg" | "jpeg" => Ok(Self::Jpg),
            "bmp" => Ok(Self::Bmp),
            "tga" => Ok(Self::Tga),
            "hdr" => Ok(Self::Hdr),
            "exr" => Ok(Self::Exr),
            "dds" => Ok(Self::Dds),
            _ => Err(PixelError::UnknownFileType(name.to_owned())),
        }
    }
}

impl FileType {
    /// The type that a path's extension names; PNG if it has none.
    pub fn from_path(path: &Path) -> Result<Self, PixelError> {
        path.extension()
            .map_or(Ok(Self::Png), |extension| extension.to_string_lossy().parse())
    }

    /// In lower case, with no dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Jpg => "jpg",
            Self::Bmp => "bmp",
            Self::Tga => "tga",
            Self::Hdr => "hdr",
            Self::Exr => "exr",
            Self::Dds => "dds",
        }
    }
}

impl Texels<'_> {
    /// The bytes of an image file. The mapping applies to the eight-bit types; `hdr`, `exr` and `dds` keep the values.
    pub fn encode(&self, file_type: FileType, mapping: &DisplayMapping) -> Result<Vec<u8>, PixelError> {
        let mapped = || DynamicImage::from(self.display(mapping));
        let (picture, format) = match file_type {
            FileType::Png => (mapped(), ImageFormat::Png),
            FileType::Bmp => (mapped(), ImageFormat::Bmp),
            FileType::Tga => (mapped(), ImageFormat::Tga),
            FileType::Jpg => (mapped().into_rgb8().into(), ImageFormat::Jpeg),
            FileType::Hdr => (self.to_radiance().into(), ImageFormat::Hdr),
            FileType::Exr => {
                let colour_at = |x, y| Rgba(self.texel_inside(x, y).to_f32());
                (
                    Rgba32FImage::from_fn(self.width(), self.height(), colour_at).into(),
                    ImageFormat::OpenExr,
                )
            }
            FileType::Dds => return crate::encode_dds(std::slice::from_ref(self), crate::DdsShape::default()),
        };
        let mut file = Cursor::new(Vec::new());
        picture
            .write_to(&mut file, format)
            .map_err(|error| PixelError::Encode(error.to_string()))?;
        Ok(file.into_inner())
    }

    /// Radiance files have no alpha, sign, NaN or infinity.
    fn to_radiance(&self) -> Rgb32FImage {
        const BRIGHTEST: f32 = 1e38;
        Rgb32FImage::from_fn(self.width(), self.height(), |x, y| {
            let [red, green, blue, _] = self.texel_inside(x, y).to_f32();
            Rgb([red, green, blue].map(|value| if value > 0.0 { value.min(BRIGHTEST) } else { 0.0 }))
        })
    }

    /// Writes [`Self::encode`] to a file, making its folder if needed.
    pub fn save(&self, path: &Path, file_type: FileType, mapping: &DisplayMapping) -> Result<(), PixelError> {
        write_file(path, &self.encode(file_type, mapping)?)
    }
}

/// Reads a png, jpg, bmp, tga, hdr or exr file. The last two give `R32G32B32A32_SFLOAT`, the others `R8G8B8A8_UNORM`.
pub fn load_image(path: &Path) -> Result<Texels<'static>, PixelError> {
    decode(path, || ImageReader::open(path))
}

/// As [`load_image`], from the bytes of a file.
pub fn decode_image(bytes: &[u8]) -> Result<Texels<'static>, PixelError> {
    // A tga file has no mark by which to know it.
    let open = || Ok(ImageReader::with_format(Cursor::new(bytes), ImageFormat::Tga));
    decode(Path::new("that was given"), open)
}

fn decode<R: BufRead + Seek>(
    path: &Path,
    open: impl FnOnce() -> io::Result<ImageReader<R>>,
) -> Result<Texels<'static>, PixelError> {
    let read = || open()?.with_guessed_format()?.decode();
    let picture = read().map_err(|cause| PixelError::Read {
        path: path.to_owned(),
        cause,
    })?;
    let width = picture.width();
    let height = picture.height();
    if matches!(picture, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_)) {
        return Texels::from_colours(bytemuck::cast_slice(picture.into_rgba32f().as_raw()), width, height);
    }
    let bytes = picture.into_rgba8().into_raw();
    Ok(Texels::of_colour(&bytes, vk::Format::R8G8B8A8_UNORM, width, height)?.into_owned())
}

/// Writes a file, making its folder if needed.
pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<(), PixelError> {
    Ok(Destination::claim_with_folder(path)?.write(bytes)?)
}
