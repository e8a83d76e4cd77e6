//! Levels solved against the time that each may take, as an SVG picture.

use std::fmt::Write;

use quick_xml::escape::escape;

use crate::Status;
use crate::api::Record;
use crate::files::wording::sanitize;

const LEFT: f64 = 80.0;
const TOP: f64 = 70.0;
const WIDTH: f64 = 680.0;
const HEIGHT: f64 = 350.0;
/// Told apart by colour-blind readers, and the second is dashed.
const STROKES: [&str; 2] =
    [r##"stroke="#0072b2""##, r##"stroke="#d55e00" stroke-dasharray="7 3""##];
/// The time axis starts no lower.
const LEAST_SECONDS: f64 = 1e-5;

/// One run in a [`plot`].
pub struct Series {
    name: String,
    levels: usize,
    /// The time of each solved level.
    seconds: Vec<f64>,
}

impl Series {
    /// A run without results, and its name in the legend.
    pub fn new(name: String) -> Self {
        Self { name, levels: 0, seconds: Vec::new() }
    }

    /// Counts a level's result in.
    pub fn add(&mut self, record: &Record) {
        self.levels += 1;
        self.seconds.extend((record.status == Status::Solved).then_some(record.seconds));
    }
}

/// Draws one run or two, as SVG.
pub fn plot(runs: &mut [Series]) -> String {
    for run in runs.iter_mut() {
        run.seconds.iter_mut().for_each(|seconds| *seconds = seconds.max(LEAST_SECONDS));
        run.seconds.sort_unstable_by(f64::total_cmp);
    }
    let times = || runs.iter().flat_map(|run| &run.seconds).copied();
    let first = times().reduce(f64::min).map_or(-2, |least| least.log10().floor() as i32);
    let last = times().reduce(f64::max).map_or(1, |most| most.log10().floor() as i32 + 1);
    let most = runs.iter().map(|run| run.levels).max().unwrap_or(0).max(1);
    let mut steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    let step = steps.find(|step| step * 8 >= most).unwrap_or(1);
    let top = most.next_multiple_of(step);
    let x = |power: f64| LEFT + WIDTH * (power - f64::from(first)) / f64::from(last - first);
    let y = |count: usize| TOP + HEIGHT * (1.0 - count as f64 / top as f64);

    let mut svg = String::from(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 800 480\" width=\"800\" \
         height=\"480\" font-family=\"sans-serif\" font-size=\"14\">\n\
         <!-- Drawn by sokosolve -->\n\
         <title>Levels solved against time</title>\n\
         <rect width=\"800\" height=\"480\" fill=\"white\"/>\n\
         <text x=\"420\" y=\"468\" text-anchor=\"middle\">Time for each level</text>\n\
         <text transform=\"translate(18 245) rotate(-90)\" text-anchor=\"middle\">Levels solved</text>\n",
    );
    let mut mark = |path: String, stroke: &str, (x, y): (f64, f64), anchor: &str, label: &str| {
        let _ = writeln!(svg, r#"<path d="{path}" fill="none" {stroke}/>"#);
        let _ =
            writeln!(svg, r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{label}</text>"#);
    };
    let grid = r##"stroke="#ddd""##;
    for power in first..=last {
        let at = x(power.into());
        let label = if power < 0 {
            format!("{} ms", decade(power + 3))
        } else {
            format!("{} s", decade(power))
        };
        mark(format!("M{at:.1} {TOP}v{HEIGHT}"), grid, (at, TOP + HEIGHT + 20.0), "middle", &label);
    }
    for count in (0..=top).step_by(step) {
        let at = y(count);
        mark(
            format!("M{LEFT} {at:.1}h{WIDTH}"),
            grid,
            (LEFT - 8.0, at + 5.0),
            "end",
            &count.to_string(),
        );
    }
    for ((run, stroke), row) in runs.iter().zip(STROKES).zip([24.0, 46.0]) {
        // The legend's sample, then a stair for each column of pixels that has a level.
        let mut path = format!("M{LEFT} {row}h28M{LEFT} {}", y(0));
        let column = |seconds: &f64| x(seconds.log10()).round();
        let mut solved = 0;
        for stair in run.seconds.chunk_by(|a, b| column(a) == column(b)) {
            solved += stair.len();
            let _ = write!(path, "H{}V{:.1}", column(&stair[0]), y(solved));
        }
        let _ = write!(path, "H{}", LEFT + WIDTH);
        // XML has no way to write these two.
        let name = sanitize(&run.name).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
        let label = format!("{}: {solved} of {}", escape(name), run.levels);
        mark(
            path,
            &format!(r#"{stroke} stroke-width="2""#),
            (LEFT + 36.0, row + 5.0),
            "start",
            &label,
        );
    }
    svg + "</svg>\n"
}

fn decade(power: i32) -> String {
    format!("{:.*}", (-power).max(0) as usize, 10_f64.powi(power))
}
