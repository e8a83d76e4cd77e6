//! Levels solved, and what was saved on given solutions, against the time that each level may
//! take, as an SVG picture.

use std::fmt::Write;

use quick_xml::escape::escape;

use crate::api::Record;
use crate::files::wording::sanitize;
use crate::{Metric, Status};

const LEFT: f64 = 80.0;
const TOP: f64 = 70.0;
const WIDTH: f64 = 680.0;
const HEIGHT: f64 = 350.0;
/// The height of a chart with its legend and its labels.
const CHART: usize = 480;
/// Told apart by colour-blind readers, and the second is dashed.
const STROKES: [&str; 2] =
    [r##"stroke="#0072b2""##, r##"stroke="#d55e00" stroke-dasharray="7 3""##];
/// The time axis starts no lower.
const LEAST_SECONDS: f64 = 1e-5;

/// One run in a [`plot`].
pub struct Series {
    name: String,
    levels: i64,
    /// A rise of one at the time of each solved level.
    solved: Vec<(f64, i64)>,
    /// The time of each gain, and the moves and the pushes saved. The end of a history saves none.
    saved: Vec<(f64, [i64; 2])>,
}

impl Series {
    /// A run without results, and its name in the legend.
    pub fn new(name: String) -> Self {
        Self { name, levels: 0, solved: Vec::new(), saved: Vec::new() }
    }

    /// Counts a level's result in.
    pub fn add(&mut self, Record { status, seconds, history, .. }: &Record) {
        self.levels += 1;
        self.solved.extend((*status == Status::Solved).then_some((*seconds, 1)));
        self.saved.extend(history.savings());
        self.saved.extend(history.milestones().last().map(|end| (end.seconds, [0, 0])));
    }
}

/// A total that changes with time.
struct Curve {
    legend: String,
    /// The logarithm of each time, in rising order, and the total from then on.
    totals: Vec<(f64, i64)>,
}

impl Curve {
    /// The legend has the run's name, the last total, and then `suffix`.
    fn new(run: &Series, mut changes: Vec<(f64, i64)>, suffix: &str) -> Self {
        changes.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut total = 0;
        for (time, change) in &mut changes {
            total += *change;
            (*time, *change) = (time.max(LEAST_SECONDS).log10(), total);
        }
        // XML has no way to write these two.
        let name = sanitize(&run.name).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
        Self { legend: format!("{}: {total} {suffix}", escape(name)), totals: changes }
    }
}

/// Draws one run or two, as SVG. If given solutions were improved, a second chart has the gain in
/// the metric's first count.
pub fn plot(runs: &[Series], metric: Metric) -> String {
    let solved = |run: &Series| Curve::new(run, run.solved.clone(), &format!("of {}", run.levels));
    let levels = runs.iter().map(|run| run.levels).max().unwrap_or(0);
    let mut charts = vec![chart("Levels solved", &Vec::from_iter(runs.iter().map(solved)), levels)];
    if runs.iter().flat_map(|run| &run.saved).any(|(_, saved)| *saved != [0, 0]) {
        let (count, name) =
            if metric.moves_first() { (0, "Moves saved") } else { (1, "Pushes saved") };
        let saved = |run: &Series| {
            let changes = run.saved.iter().map(|&(time, saved)| (time, saved[count]));
            Curve::new(run, changes.collect(), &name.to_lowercase())
        };
        charts.push(chart(name, &Vec::from_iter(runs.iter().map(saved)), 0));
    }
    let height = CHART * charts.len();
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 800 {height}\" width=\"800\" \
         height=\"{height}\" font-family=\"sans-serif\" font-size=\"14\">\n\
         <!-- Drawn by sokosolve -->\n\
         <title>Levels solved against time</title>\n\
         <rect width=\"800\" height=\"{height}\" fill=\"white\"/>\n"
    );
    for (chart, top) in charts.iter().zip((0..).step_by(CHART)) {
        let _ = writeln!(svg, "<g transform=\"translate(0 {top})\">\n{chart}</g>");
    }
    svg + "</svg>\n"
}

/// The upright axis has this name, and reaches at least to `height`.
fn chart(name: &str, curves: &[Curve], height: i64) -> String {
    let points = || curves.iter().flat_map(|curve| &curve.totals);
    let decades = || points().map(|(power, _)| power.floor() as i32);
    let (first, last) = (decades().min().unwrap_or(-2), decades().max().map_or(1, |most| most + 1));
    let least = points().map(|point| point.1).fold(0, i64::min);
    let most = points().map(|point| point.1).fold(height.max(1), i64::max);
    let mut steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
    let step = steps.find(|step| step * 8 >= most - least).unwrap_or(1);
    let (bottom, top) = (least.div_euclid(step) * step, (most + step - 1) / step * step);
    let x = |power: f64| LEFT + WIDTH * (power - f64::from(first)) / f64::from(last - first);
    let y = |total: i64| TOP + HEIGHT * (top - total) as f64 / (top - bottom) as f64;

    let mut svg = format!(
        "<text x=\"420\" y=\"468\" text-anchor=\"middle\">Time for each level</text>\n\
         <text transform=\"translate(18 245) rotate(-90)\" text-anchor=\"middle\">{name}</text>\n",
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
    for total in (bottom..=top).step_by(step as usize) {
        let (at, label) = (y(total), total.to_string());
        mark(format!("M{LEFT} {at:.1}h{WIDTH}"), grid, (LEFT - 8.0, at + 5.0), "end", &label);
    }
    for ((curve, stroke), row) in curves.iter().zip(STROKES).zip([24.0, 46.0]) {
        // The legend's sample, then a stair for each column of pixels that has a change.
        let mut path = format!("M{LEFT} {row}h28M{LEFT} {:.1}", y(0));
        let column = |point: &(f64, i64)| x(point.0).round();
        for last in curve.totals.chunk_by(|a, b| column(a) == column(b)).filter_map(<[_]>::last) {
            let _ = write!(path, "H{}V{:.1}", column(last), y(last.1));
        }
        let stroke = format!(r#"{stroke} stroke-width="2""#);
        mark(path, &stroke, (LEFT + 36.0, row + 5.0), "start", &curve.legend);
    }
    svg
}

fn decade(power: i32) -> String {
    format!("{:.*}", (-power).max(0) as usize, 10_f64.powi(power))
}
