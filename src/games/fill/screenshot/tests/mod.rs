//! Reads pictures that the tests draw.

mod drawing;

use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use image::{DynamicImage, ImageEncoder, Rgb, RgbImage, Rgba, RgbaImage};

use super::{Picture, PictureError, find_board, read};
use drawing::{Board, Color, LIGHT, P3, PLAIN, Random, SRGB, Style, jpeg, mix, png};

/// Light, dark, nearly and exactly black's colour, and coloured.
const GROUNDS: [Color; 12] = [
    LIGHT,
    [255; 3],
    [128; 3],
    [0; 3],
    [28, 28, 30],
    [48; 3],
    [58, 58, 60],
    SRGB[5],
    [20, 30, 70],
    [0, 122, 255],
    [250, 235, 190],
    SRGB[1],
];

fn look(image: RgbImage) -> Result<Vec<String>, PictureError> {
    find_board(&Picture(image))
}

#[track_caller]
fn assert_reads(board: &Board, style: Style) {
    assert_eq!(look(style.draw(board)).map_err(|refusal| refusal.message), Ok(board.rows()), "{style:?}");
}

#[track_caller]
fn assert_refuses(result: Result<Vec<String>, PictureError>, cause: &str) {
    let refusal = result.unwrap_err();
    assert!(refusal.message.contains(cause) && refusal.draft.is_none(), "{refusal:?}");
}

/// Any style that the reader should manage, given an edge to see on each side.
fn any_style(random: &mut Random) -> Style {
    let (pulse, margin) = (random.between(0.0, 1.0), random.pick(&[0.0, 0.3, 1.5, 4.0]));
    let (glow, whiten) = random.pick(&[(0.0, 0.0), (70.0 * pulse, 0.0), (0.0, 0.5 * pulse)]);
    Style {
        cell: random.between(10.0, 24.0),
        margins: [(); 4].map(|()| random.between(0.0, margin)),
        ground: random.pick(&GROUNDS),
        palette: random.pick(&[SRGB, P3]),
        gloss: random.pick(&[0.0, 0.12, 0.18]),
        glow,
        whiten,
        swell: random.pick(&[0.0, 0.0, 0.08 * pulse]),
        gap: random.pick(&[0.0, 0.0, 0.0, 0.06]),
        buttons: random.between(0.3, 2.0),
        brightness: random.pick(&[1.0, 1.0, 0.7, 0.45]),
    }
}

#[test]
fn reads_any_size() {
    let random = &mut Random(1);
    for cell in [6.0, 6.5, 7.0, 9.3, 21.7, 107.0, 190.0] {
        assert_reads(&Board::after(random.below(12), random), Style { cell, ..PLAIN });
    }
}

#[test]
fn reads_any_crop_on_any_ground() {
    let random = &mut Random(2);
    for ground in GROUNDS {
        for margins in [[0.0; 4], [0.1; 4], [-0.3; 4], [1.0; 4], [0.0, 0.0, 9.0, 4.0], [3.3, 8.0, -0.4, 0.6]] {
            assert_reads(&Board::after(random.below(10), random), Style { ground, margins, ..PLAIN });
        }
    }
}

#[test]
fn reads_every_colour_in_every_phase_of_the_pulse() {
    let random = &mut Random(3);
    for color in 0..6 {
        for phase in [0.25, 0.5, 0.75, 1.0] {
            for (moves, palette) in [(0, SRGB), (16, P3)] {
                let mut board = Board::after(moves, random);
                board.play(48, color);
                assert_reads(&board, Style { palette, glow: 70.0 * phase, ..PLAIN });
                assert_reads(&board, Style { palette, whiten: 0.5 * phase, swell: 0.1 * phase, ..PLAIN });
            }
        }
    }
}

#[test]
fn reads_territories_that_hide_the_grid() {
    let random = &mut Random(4);
    for moves in [20, 30, 40, 60, 200] {
        for ground in [LIGHT, [28; 3]] {
            for margins in [PLAIN.margins, [0.0; 4]] {
                assert_reads(&Board::after(moves, random), Style { ground, margins, glow: 40.0, ..PLAIN });
            }
        }
    }
}

#[test]
fn reads_through_resampling_and_jpeg() {
    let random = &mut Random(5);
    for (width, height) in [(88, 100), (130, 148), (260, 240), (500, 568)] {
        for (filter, quality) in [(FilterType::Nearest, 95), (FilterType::Triangle, 75), (FilterType::Lanczos3, 50)] {
            let board = Board::after(random.below(10), random);
            let image = imageops::resize(&PLAIN.draw(&board), width, height, filter);

            assert_eq!(read(&jpeg(&image, quality)).unwrap(), board.rows(), "{width} {filter:?}");
        }
    }
}

#[test]
fn reads_nearly_every_style_and_misreads_none() {
    let (random, mut refused) = (&mut Random(6), 0);
    for _ in 0..100 {
        let (board, style) = (Board::after(random.below(30), random), any_style(random));
        match read(&jpeg(&style.draw(&board), random.pick(&[60, 80, 95]))) {
            Ok(rows) => assert_eq!(rows, board.rows(), "{style:?}"),
            Err(_) => refused += 1,
        }
    }
    // A territory along a whole side, on a ground of its colour, has to be refused.
    assert!(refused <= 5, "{refused}");
}

/// Whether the picture was read. Any cell that is named must be right.
#[track_caller]
fn is_read_and_not_misread(result: Result<Vec<String>, PictureError>, board: &Board) -> bool {
    let is_read = result.is_ok();
    let rows = result.unwrap_or_else(|refusal| refusal.draft.unwrap_or_default());
    let fits =
        rows.concat().chars().zip(board.rows().concat().chars()).all(|(read, drawn)| read == '?' || read == drawn);
    assert!(fits, "{rows:?} for {:?}", board.rows());
    is_read
}

#[test]
fn misreads_no_pulse_under_a_tint() {
    let (random, mut read) = (&mut Random(18), 0);
    for _ in 0..60 {
        let mut board = Board::after(random.pick(&[0, 0, 6]), random);
        board.play(48, random.pick(&[1, 2]));
        let mut image = Style { cell: 12.0, glow: random.between(30.0, 70.0), ..PLAIN }.draw(&board);
        let gains = [(); 3].map(|()| random.between(0.8, 1.0));
        image.pixels_mut().for_each(|pixel| pixel.0 = [0, 1, 2].map(|i| (f32::from(pixel[i]) * gains[i]) as u8));
        read += usize::from(is_read_and_not_misread(look(image), &board));
    }
    assert!(read >= 30, "{read}");
}

/// A JPEG as cameras and editors write it, with one hue for each square of four pixels.
fn with_coarse_hues(image: &RgbImage, quality: u8) -> Vec<u8> {
    let (width, height) = image.dimensions();
    let coarse = imageops::resize(image, width / 2, height / 2, FilterType::Triangle);
    let coarse = image::load_from_memory(&jpeg(&coarse, quality)).unwrap().into_rgb8();
    let hues = imageops::resize(&coarse, width, height, FilterType::Triangle);
    let luma = |pixel: Rgb<u8>| super::palette::Rgb(pixel.0.map(f32::from)).luma();
    png(RgbImage::from_fn(width, height, |x, y| {
        Rgb(hues[(x, y)].0.map(|channel| (f32::from(channel) + luma(image[(x, y)]) - luma(hues[(x, y)])) as u8))
    }))
}

#[test]
fn misreads_no_small_cell_that_takes_on_a_neighbours_hue() {
    let (random, mut count) = (&mut Random(19), 0);
    for _ in 0..60 {
        let (board, cell) = (Board::after(0, random), random.between(6.5, 9.0));
        let file = with_coarse_hues(&Style { cell, ..PLAIN }.draw(&board), random.pick(&[40, 60]));
        count += usize::from(is_read_and_not_misread(read(&file), &board));
    }
    assert!(count >= 6, "{count}");
}

#[test]
fn refuses_a_turned_or_mirrored_board() {
    let random = &mut Random(20);
    for ground in [LIGHT, [28; 3], [128; 3]] {
        for moves in [0, 8, 16] {
            let image = Style { ground, glow: 70.0, ..PLAIN }.draw(&Board::after(moves, random));
            for turned in [imageops::rotate90(&image), imageops::rotate270(&image), imageops::rotate180(&image)] {
                assert_refuses(look(turned), "must be upright");
            }
            assert_refuses(look(imageops::flip_vertical(&image)), "must be upright");
            assert_refuses(look(imageops::flip_horizontal(&image)), "must not be mirrored");
        }
    }
}

#[test]
fn refuses_a_crop_that_cuts_off_a_line() {
    let random = &mut Random(7);
    for (side, size) in ["7 columns and 7 rows", "8 columns and 6 rows"].repeat(2).into_iter().enumerate() {
        for ground in GROUNDS {
            let mut style = Style { ground, ..PLAIN };
            style.margins[side] = -1.0;
            assert_refuses(look(style.draw(&Board::after(4, random))), &format!("found {size}"));
        }
    }
    for _ in 0..100 {
        let mut style = any_style(random);
        style.margins[random.below(4)] = random.pick(&[-0.8, -1.0, -1.3, -2.0]);
        assert!(look(style.draw(&Board::after(random.below(40), random))).is_err(), "{style:?}");
    }
}

#[test]
fn refuses_an_edge_that_the_ground_hides() {
    let mut board = Board::after(0, &mut Random(8));
    board.cells.iter_mut().step_by(8).for_each(|color| *color = 5);
    assert_reads(&board, Style { ground: [48; 3], gloss: 0.0, ..PLAIN });
    assert_refuses(look(Style { ground: SRGB[5], gloss: 0.0, ..PLAIN }.draw(&board)), "7 columns and 7 rows");
}

#[test]
fn doubts_a_covered_cell() {
    let random = &mut Random(9);
    let covers = [[255; 3], [128; 3], [0; 3], [224, 172, 140], [255, 140, 0], [255, 192, 203], [0, 90, 0], [0, 0, 255]];
    for cover in covers {
        for (row, column) in [(0, 0), (3, 4), (6, 5), (2, 7)] {
            let board = Board::after(2, random);
            let (mut image, x, y) = (PLAIN.draw(&board), column as f32, row as f32);
            PLAIN.fill(&mut image, [x, y, x + 1.0, y + 1.0], cover);
            let (refusal, mut draft) = (look(image).expect_err(&format!("{cover:?} {row}")), board.rows());
            draft[row].replace_range(column..=column, "?");
            assert_eq!(refusal.draft, Some(draft));
            assert!(refusal.message.contains(&format!("colour of row {} column {} (", row + 1, column + 1)));
        }
    }
}

#[test]
fn doubts_a_sticker_in_a_colour_of_the_game() {
    let (board, style) = (Board::after(0, &mut Random(10)), Style { cell: 40.0, ..PLAIN });
    for color in (0..6).filter(|&color| color != board.cells[27]) {
        for radius in [0.25, 0.4, 0.5, 0.6, 0.7, 0.9, 1.2] {
            let mut image = style.draw(&board);
            style.disc(&mut image, [3.5, 3.5], radius, SRGB[color]);
            assert!(look(image).expect_err(&format!("{color} {radius}")).draft.is_some());
        }
    }
}

#[test]
fn doubts_the_cells_under_a_banner() {
    let board = Board::after(6, &mut Random(11));
    for (cover, opacity) in [([255; 3], 1.0), ([0; 3], 0.8), (SRGB[5], 1.0), (SRGB[3], 1.0)] {
        let mut image = PLAIN.draw(&board);
        PLAIN.shade(&mut image, [-1.0, 3.0, 9.0, 4.0], |_, _, under| mix(under, cover, opacity));
        let refusal = look(image).unwrap_err();
        // A banner in a colour of the game also puts the cells that it touches in doubt.
        let is_unclear = SRGB.contains(&cover) && refusal.message.contains("many cells");
        assert!(is_unclear || refusal.draft.as_ref().unwrap()[3] == "????????", "{cover:?}");
        is_read_and_not_misread(Err(refusal), &board);
        let mut image = PLAIN.draw(&board);
        PLAIN.shade(&mut image, [-1.0, 0.0, 9.0, 1.0], |_, _, under| mix(under, cover, opacity));
        assert!(look(image).is_err(), "{cover:?}");
    }
}

#[test]
fn refuses_two_boards() {
    let random = &mut Random(12);
    for (cell, left) in [(16.0, 9 * 16), (16.0, 200), (9.0, 170)] {
        let mut image = RgbImage::from_pixel(400, 200, Rgb(LIGHT));
        imageops::replace(&mut image, &PLAIN.draw(&Board::after(0, random)), 0, 0);
        let second = Style { cell, margins: [0.0; 4], ..PLAIN }.draw(&Board::after(8, random));
        imageops::replace(&mut image, &second, left + 24, 40);
        assert_refuses(look(image), "more than one board");
    }
}

#[test]
fn refuses_a_board_of_another_size() {
    let random = &mut Random(13);
    for (columns, rows) in [(7, 8), (8, 8), (9, 7), (4, 4), (6, 5), (10, 10), (16, 14)] {
        for style in [PLAIN, Style { margins: [0.0; 4], ..PLAIN }, Style { ground: SRGB[5], ..PLAIN }] {
            let image = style.draw(&Board::new(columns, rows, random));
            assert_refuses(look(image), &format!("found {columns} columns and {rows} rows"));
        }
    }
    // A piece of a board with a board's proportions.
    assert!(look(Style { margins: [0.0, 0.0, -4.0, -3.5], ..PLAIN }.draw(&Board::after(0, random))).is_err());
}

#[test]
fn refuses_a_picture_without_a_board() {
    let random = &mut Random(14);
    let noise = RgbImage::from_fn(240, 210, |_, _| Rgb([(); 3].map(|()| random.below(256) as u8)));
    let pictures = [
        RgbImage::new(1, 1),
        RgbImage::from_pixel(3000, 1, Rgb(SRGB[0])),
        RgbImage::from_pixel(160, 140, Rgb(SRGB[0])),
        RgbImage::from_fn(160, 140, |x, _| Rgb(SRGB[x as usize / 20 % 6])),
        RgbImage::from_fn(160, 140, |x, y| Rgb(SRGB[usize::from(x < 80) + 2 * usize::from(y < 60)])),
        RgbImage::from_fn(256, 224, |x, y| Rgb([x as u8, y as u8, 128])),
        imageops::resize(&imageops::crop_imm(&noise, 0, 0, 16, 14).to_image(), 320, 280, FilterType::CatmullRom),
        DynamicImage::from(imageops::grayscale(&PLAIN.draw(&Board::after(0, random)))).into_rgb8(),
        noise,
    ];
    for picture in pictures {
        assert_refuses(read(&png(picture)), "no Filler board");
    }
}

#[test]
fn reads_alpha_sixteen_bits_and_orientation() {
    let board = Board::after(5, &mut Random(15));
    let image = PLAIN.draw(&board);
    assert_eq!(read(&png(DynamicImage::from(image.clone()).into_rgb16())).unwrap(), board.rows());
    assert_eq!(read(&png(DynamicImage::from(image.clone()).into_rgba16())).unwrap(), board.rows());
    let with_alpha = |alpha: &dyn Fn(Color) -> u8| {
        png(RgbaImage::from_fn(image.width(), image.height(), |x, y| {
            let [red, green, blue] = image[(x, y)].0;
            Rgba([red, green, blue, alpha([red, green, blue])])
        }))
    };
    assert_eq!(read(&with_alpha(&|color| if color == LIGHT { 0 } else { 200 })).unwrap(), board.rows());
    assert_refuses(read(&with_alpha(&|_| 0)), "no Filler board");

    let turned =
        [(3, imageops::rotate180(&image)), (6, imageops::rotate270(&image)), (2, imageops::flip_horizontal(&image))];
    for (orientation, stored) in turned {
        let mut bytes = Vec::new();
        let mut encoder = JpegEncoder::new_with_quality(&mut bytes, 90);
        let exif = [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0".as_slice(), &[orientation], &[0; 6]].concat();
        encoder.set_exif_metadata(exif).unwrap();
        encoder.encode_image(&stored).unwrap();
        assert_eq!(read(&bytes).unwrap(), board.rows());
    }
}

/// A PNG of the given chunks.
fn chunks(chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let mut bytes = b"\x89PNG\r\n\x1a\n".to_vec();
    for &(kind, data) in chunks {
        let body = [kind, data].concat();
        let step =
            |crc: u32, &byte: &u8| (0..8).fold(crc ^ u32::from(byte), |crc, _| (crc >> 1) ^ ((crc & 1) * 0xedb88320));
        let crc = !body.iter().fold(!0, step);
        bytes.extend([&(data.len() as u32).to_be_bytes(), body.as_slice(), &crc.to_be_bytes()].concat());
    }
    bytes
}

fn palette_header(width: u32, height: u32) -> Vec<u8> {
    [&width.to_be_bytes(), &height.to_be_bytes(), [8, 3, 0, 0, 0].as_slice()].concat()
}

#[test]
fn reads_a_png_with_a_palette() {
    let board = Board::after(5, &mut Random(16));
    // A grey PNG has the same data as one with a palette.
    let grey =
        png(image::GrayImage::from_fn(80, 70, |x, y| image::Luma([board.cells[(y / 10 * 8 + x / 10) as usize] as u8])));
    let data = &grey[41..grey.len() - 16];
    let file =
        chunks(&[(b"IHDR", &palette_header(80, 70)), (b"PLTE", SRGB.as_flattened()), (b"IDAT", data), (b"IEND", &[])]);
    assert_eq!(read(&file).unwrap(), board.rows());
}

#[test]
fn refuses_a_huge_picture_by_its_header() {
    let file = chunks(&[(b"IHDR", &palette_header(30_000, 20_000)), (b"PLTE", &[0; 3]), (b"IDAT", &[])]);
    assert_refuses(read(&file), "too large: 30000 by 20000 pixels");
    let mut file = jpeg(&RgbImage::new(8, 8), 50);
    let frame = file.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    file[frame + 5..frame + 9].fill(0xff);
    assert_refuses(read(&file), "too large: 65535 by 65535 pixels");
}

#[test]
fn names_other_formats() {
    assert_refuses(read(b"RIFF\0\0\0\0WEBPVP8 "), "format is WebP");
    assert_refuses(read(b"GIF89a"), "format is Gif");
    for file in [b"\0\0\0\x18ftypheic".as_slice(), b"34321052", b""] {
        assert_refuses(read(file), "not a PNG or JPEG");
    }
}

#[test]
fn never_misreads_a_damaged_file() {
    let random = &mut Random(17);
    let board = Board::after(5, random);
    let image = Style { cell: 12.0, ..PLAIN }.draw(&board);
    for file in [jpeg(&image, 80), png(image)] {
        for tenths in 1..10 {
            assert_refuses(read(&file[..file.len() * tenths / 10]), "damaged or cut short");
        }
        for _ in 0..150 {
            let (mut file, at) = (file.clone(), random.below(file.len()));
            file[at] = random.below(256) as u8;
            assert!(read(&file).ok().is_none_or(|rows| rows == board.rows()), "byte {at}");
        }
    }
}
