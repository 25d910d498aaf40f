//! Decodes a file into upright pixels, within limits.

use super::PictureError;
use super::palette::Rgb;
use crate::input::check_room;
use image::metadata::Orientation;
use image::{
    ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, ImageResult, Limits, RgbImage,
};
use std::io::Cursor;

/// Admits a screenshot of a 6K display.
const MAX_PIXELS: u64 = 25_000_000;
/// JPEG's own limit. A PNG's decoder holds several rows at a time.
const MAX_SIDE: u32 = 65_535;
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
        let damaged = |error: ImageError| match error {
            ImageError::Limits(_) => PictureError::new(format!("the {name}'s rows or metadata are too large")),
            _ => PictureError::new(format!("the {name} file is damaged or cut short: {}", error.to_string().trim())),
        };
        let (mut reader, mut limits) = (ImageReader::with_format(Cursor::new(bytes), format), Limits::no_limits());
        limits.max_alloc = Some(MAX_METADATA_BYTES);
        reader.limits(limits);
        let mut decoder = reader.into_decoder().map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        let pixels = u64::from(width) * u64::from(height);
        if pixels > MAX_PIXELS || width.max(height) > MAX_SIDE {
            let limit = MAX_PIXELS / 1_000_000;
            return Err(PictureError::new(format!(
                "the picture is too large: {width} by {height} pixels, where the limit is {limit} million in all \
                 and {MAX_SIDE} a side"
            )));
        }
        if format == ImageFormat::Jpeg && !jpeg_ends(bytes) {
            return Err(PictureError::new("the JPEG file is damaged or cut short: it has no end marker"));
        }
        let orientation = decoder.orientation().map_err(damaged)?;
        // A JPEG's decoder may hold every coefficient. Turning a picture copies it, and finding the board takes less.
        let is_turned = orientation != Orientation::NoTransforms;
        let extra = if format == ImageFormat::Jpeg {
            8
        } else if is_turned {
            3
        } else {
            1
        };
        check_room((decoder.total_bytes().max(3 * pixels) + extra * pixels) as usize + 2 * bytes.len()).map_err(
            |error| PictureError::new(format!("the picture is too large: {error}; crop it or scale it down")),
        )?;
        let mut image = DynamicImage::from(opaque(decoder).map_err(damaged)?);
        image.apply_orientation(orientation);
        Ok(Self(image.into_rgb8()))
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

/// Makes transparent pixels white, which no cell is: the colour that they store is not one that anybody saw.
/// The pixels are converted in place, since a second copy of a large picture may not fit in memory.
fn opaque(decoder: impl ImageDecoder) -> ImageResult<RgbImage> {
    let ((width, height), color) = (decoder.dimensions(), decoder.color_type());
    let (pixels, size) = (width as usize * height as usize, usize::from(color.bytes_per_pixel()));
    let (channels, depth) = (usize::from(color.channel_count()), size / usize::from(color.channel_count()));
    // Narrow pixels are read into the end, so that those written never overtake those still to be read.
    let mut bytes = vec![0; pixels * size.max(3)];
    let start = bytes.len() - pixels * size;
    decoder.read_image(&mut bytes[start..])?;
    let high_byte = if cfg!(target_endian = "little") { depth - 1 } else { 0 };
    for pixel in (0..pixels).filter(|_| color != ColorType::Rgb8) {
        let channel = |channel: usize| bytes[start + pixel * size + channel * depth + high_byte];
        let shown = match color.has_color() {
            _ if color.has_alpha() && channel(channels - 1) < 128 => [255; 3],
            true => [0, 1, 2].map(channel),
            false => [channel(0); 3],
        };
        bytes[3 * pixel..][..3].copy_from_slice(&shown);
    }
    bytes.truncate(3 * pixels);
    bytes.shrink_to_fit();
    Ok(RgbImage::from_raw(width, height, bytes).expect("there are three bytes for each pixel"))
}
