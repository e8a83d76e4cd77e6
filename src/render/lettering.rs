//! The room that text gets in a picture. It is measured without the font, which only pixels need.

/// Each file says this near its start, so that it can be told from other people's pictures.
pub(super) const SIGNATURE: &str = "Drawn by sokosolve";

/// The font's name, and stand-ins for a viewer that lacks it.
pub(super) const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

/// The font's widths from the space to the tilde, in hundredths of its size, rounded up.
const ASCII_WIDTHS: [u8; 95] = [
    32, 41, 46, 84, 64, 96, 78, 28, 40, 40, 50, 84, 32, 37, 32, 34, 64, 64, 64, 64, 64, 64, 64, 64,
    64, 64, 34, 34, 84, 84, 84, 54, 100, 69, 69, 70, 78, 64, 58, 78, 76, 30, 30, 66, 56, 87, 75,
    79, 61, 79, 70, 64, 62, 74, 69, 99, 69, 62, 69, 40, 34, 40, 84, 50, 50, 62, 64, 55, 64, 62, 36,
    64, 64, 28, 28, 58, 28, 98, 64, 62, 64, 64, 42, 53, 40, 64, 60, 82, 60, 60, 53, 64, 34, 64, 84,
];

/// The width that a line gets. Beyond ASCII it is an estimate, and wider text is squeezed into it.
pub(super) fn width(text: &str, size: f32) -> f32 {
    let hundredths = |character| match character {
        ' '..='~' => ASCII_WIDTHS[character as usize - ' ' as usize],
        // The alphabets come before the Korean letters, and the ideographs after them.
        ..'\u{1100}' => 70,
        _ => 100,
    };
    text.chars().map(|character| f32::from(hundredths(character))).sum::<f32>() * size / 100.0
}

/// One line that any picture format can hold, cut with an ellipsis if it is wider than `room`.
pub(super) fn fit(text: &str, size: f32, room: f32) -> String {
    let is_unfit = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let mut line: String = text.chars().take(400).collect::<String>().replace(is_unfit, " ");
    if width(&line, size) > room {
        while width(&line, size) + width("…", size) > room && line.pop().is_some() {}
        line.push('…');
    }
    line
}
