//! The head-up display: its text, and that text as pixels.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// RenderDoc's overlay bits.
pub const ENABLED: u32 = 1;
const FRAME_TIME: u32 = 2;
const FRAME_NUMBER: u32 = 4;
const CAPTURE_STATE: u32 = 8;
/// The bits that switch the display on, with all its parts.
pub const EVERYTHING: u32 = ENABLED | FRAME_TIME | FRAME_NUMBER | CAPTURE_STATE;

/// Frame times are averaged over this long.
const WINDOW: Duration = Duration::from_secs(1);
const SCALE: usize = 2;
/// A glyph of three by five dots, with the space to its left and above it.
const CELL: [usize; 2] = [4, 7];
const MAX_COLUMNS: usize = 40;

/// An octal digit for each row of a glyph, from the top.
#[rustfmt::skip]
const GLYPHS: [(u8, u16); 39] = [
    (b'0', 0o75557), (b'1', 0o26227), (b'2', 0o71747), (b'3', 0o71317), (b'4', 0o55711), (b'5', 0o74717),
    (b'6', 0o74757), (b'7', 0o71122), (b'8', 0o75757), (b'9', 0o75717), (b'A', 0o25755), (b'B', 0o65656),
    (b'C', 0o34443), (b'D', 0o65556), (b'E', 0o74647), (b'F', 0o74644), (b'G', 0o34553), (b'H', 0o55755),
    (b'I', 0o72227), (b'J', 0o11152), (b'K', 0o55655), (b'L', 0o44447), (b'M', 0o57755), (b'N', 0o65555),
    (b'O', 0o25552), (b'P', 0o65644), (b'Q', 0o25573), (b'R', 0o65655), (b'S', 0o34216), (b'T', 0o72222),
    (b'U', 0o55557), (b'V', 0o55552), (b'W', 0o55775), (b'X', 0o55255), (b'Y', 0o55222), (b'Z', 0o71247),
    (b'.', 0o00002), (b',', 0o00024), (b'-', 0o00700),
];

/// White text on black.
pub struct Panel {
    pub width: usize,
    pub height: usize,
    /// Row by row.
    pub is_lit: Vec<bool>,
}

/// Times the frames that it is asked to draw.
#[derive(Default)]
pub struct Hud {
    presents: VecDeque<Instant>,
}

impl Hud {
    /// Nothing if the bits of `overlay` leave nothing to show.
    pub fn draw(&mut self, overlay: u32, frame: u64, state: &str) -> Option<Panel> {
        let now = Instant::now();
        while self.presents.get(1).is_some_and(|present| now - *present > WINDOW) {
            self.presents.pop_front();
        }
        let seconds = self
            .presents
            .front()
            .map(|first| (now - *first).as_secs_f64() / self.presents.len() as f64);
        self.presents.push_back(now);
        let time = seconds.map_or("- ms".to_owned(), |seconds| {
            format!("{:.2} ms, {:.0} fps", seconds * 1e3, 1.0 / seconds)
        });
        let lines = [
            (FRAME_NUMBER, format!("frame {frame}")),
            (FRAME_TIME, time),
            (CAPTURE_STATE, state.to_owned()),
        ];
        let shown = lines.into_iter().filter(|(bit, _)| overlay & bit != 0);
        let shown: Vec<_> = shown.map(|(_, line)| line).collect();
        (overlay & ENABLED != 0 && !shown.is_empty()).then(|| Panel::of(&shown))
    }
}

impl Panel {
    /// Covers the top left corner of a picture that has rows of `width` RGB pixels.
    pub fn paint(&self, rgb: &mut [u8], width: usize) {
        let rows = rgb.as_chunks_mut::<3>().0.chunks_mut(width.max(1));
        for (row, lit) in rows.zip(self.is_lit.chunks(self.width)) {
            for (pixel, is_lit) in row.iter_mut().zip(lit) {
                pixel.fill(if *is_lit { 255 } else { 0 });
            }
        }
    }

    fn of(lines: &[String]) -> Self {
        let columns = lines.iter().map(String::len).max().unwrap_or(0).min(MAX_COLUMNS);
        let width = (columns * CELL[0] + 1) * SCALE;
        let height = (lines.len() * CELL[1] + 2) * SCALE;
        let mut is_lit = vec![false; width * height];
        for (row, line) in lines.iter().enumerate() {
            for (column, letter) in line.bytes().take(columns).enumerate() {
                let glyph = GLYPHS
                    .iter()
                    .find(|glyph| glyph.0 == letter.to_ascii_uppercase())
                    .map_or(0, |glyph| glyph.1);
                for dot in (0..15).filter(|dot| glyph >> (14 - dot) & 1 != 0) {
                    let x = (column * CELL[0] + 1 + dot % 3) * SCALE;
                    let y = (row * CELL[1] + 2 + dot / 3) * SCALE;
                    (y..y + SCALE).for_each(|y| is_lit[y * width + x..][..SCALE].fill(true));
                }
            }
        }
        Self { width, height, is_lit }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_overlay_bits_choose_the_lines() {
        assert!(Hud::default().draw(EVERYTHING - ENABLED, 0, "").is_none());
        let panel = Hud::default().draw(ENABLED | CAPTURE_STATE, 0, "f1").unwrap();
        let row = |row: &[bool]| {
            row.iter()
                .step_by(SCALE)
                .map(|is_lit| if *is_lit { '#' } else { ' ' })
                .collect()
        };
        let rows: Vec<String> = panel.is_lit.chunks(panel.width).step_by(SCALE).map(row).collect();
        assert_eq!(
            rows[2..7],
            [" ###  #  ", " #   ##  ", " ##   #  ", " #    #  ", " #   ### "]
        );
        assert_eq!(
            Hud::default()
                .draw(EVERYTHING, u64::MAX, &"x".repeat(99))
                .unwrap()
                .is_lit
                .len(),
            (MAX_COLUMNS * CELL[0] + 1) * (3 * CELL[1] + 2) * SCALE * SCALE
        );
    }
}
