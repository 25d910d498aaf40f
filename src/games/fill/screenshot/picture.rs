//! Decodes a file into upright pixels, within limits.

use super::PictureError;
use super::palette::Rgb;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Limits, RgbImage};
use std::io::Cursor;

/// Admits a screenshot of a 6K display.
const MAX_PIXELS: u64 = 25_000_000;
/// What a decoder may allocate besides the pixels, as for a compressed colour profile.
const MAX_METADATA_BYTES: u64 = 32 << 20;

pub(super) struct Picture(pub RgbImage);

impl Picture {
    pub fn decode(bytes: &[u8]) -> Result<Self, PictureError> {
        let (format, name) = match image::guess_format(bytes) {
            Ok(format @ ImageFormat::Png) => (format, "PNG"),
            Ok(format @ ImageFormat::Jpeg) => (format, "JPEG"),
            Ok(other) => {
                return Err(PictureError::new(format!("the picture's format is {other:?}; convert it to PNG or JPEG")));
            }
            Err(_) => {
                return Err(PictureError::new("the file is not a PNG or JPEG; convert any other format, such as HEIC"));
            }
        };
        let damaged = |error: image::ImageError| {
            PictureError::new(format!("the {name} file is damaged or cut short: {}", error.to_string().trim()))
        };
        let (mut reader, mut limits) = (ImageReader::with_format(Cursor::new(bytes), format), Limits::no_limits());
        limits.max_alloc = Some(MAX_METADATA_BYTES);
        reader.limits(limits);
        let decoder = reader.into_decoder().map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        if u64::from(width) * u64::from(height) > MAX_PIXELS {
            let limit = MAX_PIXELS / 1_000_000;
            return Err(PictureError::new(format!(
                "the picture is too large: {width} by {height} pixels, where the limit is {limit} million in all"
            )));
        }
        if format == ImageFormat::Jpeg && !jpeg_ends(bytes) {
            return Err(PictureError::new("the JPEG file is damaged or cut short: it has no end marker"));
        }
        upright(decoder).map(|image| Self(opaque(image))).map_err(damaged)
    }

    /// Width and height.
    pub fn size(&self) -> [f32; 2] {
        [self.0.width() as f32, self.0.height() as f32]
    }

    /// The mean colour of a square of `side` pixels around a point, which evens out dithering and grain.
    pub fn around(&self, point: [f32; 2], side: u32) -> Rgb {
        let [left, top] = point.map(|middle| (middle - (side - 1) as f32 / 2.0) as u32);
        let mut sum = [0; 3];
        for y in top..top + side {
            for x in left..left + side {
                let pixel = self.0.get_pixel(x.min(self.0.width() - 1), y.min(self.0.height() - 1));
                sum = [sum[0] + u32::from(pixel[0]), sum[1] + u32::from(pixel[1]), sum[2] + u32::from(pixel[2])];
            }
        }
        Rgb(sum.map(|sum| sum as f32 / (side * side) as f32))
    }
}

/// Whether the end marker follows the first scan. The decoder makes up the rest of a JPEG that is cut short.
fn jpeg_ends(bytes: &[u8]) -> bool {
    // Segments are skipped whole, as one may hold a thumbnail with an end marker of its own.
    let mut at = 2;
    loop {
        match bytes.get(at..).unwrap_or_default() {
            [] => return false,
            [0xff, 0xda, scans @ ..] => return scans.windows(2).any(|marker| marker == [0xff, 0xd9]),
            [0xff, 0xc0..=0xfe, high, low, ..] => at += 2 + usize::from(u16::from_be_bytes([*high, *low])),
            _ => at += 1,
        }
    }
}

fn upright(mut decoder: impl ImageDecoder) -> ImageResult<DynamicImage> {
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

/// Makes transparent pixels white, which no cell is: the colour that they store is not one that anybody saw.
fn opaque(image: DynamicImage) -> RgbImage {
    if !image.has_alpha() {
        return image.into_rgb8();
    }
    let image = image.into_rgba8();
    let mut opaque = RgbImage::new(image.width(), image.height());
    for (to, &image::Rgba([red, green, blue, alpha])) in opaque.pixels_mut().zip(image.pixels()) {
        to.0 = if alpha < 128 { [255; 3] } else { [red, green, blue] };
    }
    opaque
}
