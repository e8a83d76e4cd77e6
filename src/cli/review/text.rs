//! A review in words, and on the board.

use crate::api::{Assessment, Question, Why};
use crate::cli::output::style;
use crate::cli::print::text::{self, counted, gain, measures};
use crate::cli::print::{FormatArgs, Prose, brief};
use crate::render::{Mark, Scene};
use crate::review::{Alternative, CellFindings, Difficulty, Parting, Review};
use crate::{BoxStep, Level, Moves, Options, Position, Proven, Rules, Status};

/// The most cells of a list that are named, unless `-v` is given.
const MOST_NAMED: usize = 12;

/// One line within 80 columns: the optimum, the difficulty with a bar, and the cells that could be wall.
pub(super) fn brief(found: &Assessment) -> String {
    let (record, summary) = (&found.record, found.summary());
    let result = record.cost().map_or(record.status.name().to_owned(), |cost| {
        format!("{cost}{}", if record.is_optimal() { " optimal" } else { "" })
    });
    let difficulty = summary.difficulty.map_or(String::new(), |score| {
        // The bar has ten columns, in eighths.
        let eighths = (score * 0.8).round() as usize;
        let end = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        format!("{score:4.1} {}{end}", "█".repeat(eighths / 8))
    });
    let spare =
        summary.spare_floor.zip(summary.idle_boxes).map_or(String::new(), |(floor, boxes)| {
            format!(
                "{}{} spare",
                floor + boxes,
                if summary.unsettled == Some(0) { "" } else { "+" }
            )
        });
    brief::line(record, 12, &format!("{result:15} {difficulty:15} {spare:>9}"))
}

/// How the text format words a review.
pub(super) struct ReviewWords<'a> {
    pub options: &'a Options,
    pub format: &'a FormatArgs,
}

impl ReviewWords<'_> {
    pub(super) fn prose(&self, level: &Level, review: &Review, report: &Assessment) -> Prose {
        let (record, mut details) = (&report.record, String::new());
        if record.status == Status::Unsolvable {
            let question = Question { requires_push: true, ..Question::about(level, self.options) };
            details += &text::why(&Why::of(&question, record), level, self.format.board_style());
        }
        if let Some(solution) = &record.solution {
            if self.format.verbose {
                details += &measures(level, solution, Rules::Push);
            }
            details += &difficulty(review.difficulty);
        }
        if record.is_optimal() {
            details += &self.cells(level, &review.cells);
            details += &self.alternative(level, &review.alternative);
        } else if record.status != Status::Unsolvable {
            details += "Without a proven optimum, no cell and no other solution was tested.\n";
            if record.proven == Proven::Primary {
                let count = if record.metric.moves_first() { "moves" } else { "pushes" };
                details += &format!("With --metric {count}, only that count needs a proof.\n");
            }
        }
        if let Some(intended) = &report.intended {
            details += &self.shortcut(level, intended, review, record.is_optimal());
        }
        if self.format.time || self.format.verbose {
            details += &format!("Time for the whole review: {:.3} s\n", report.seconds);
        }
        let advice = text::advice(review.outcome.stop_reason(), record, self.options);
        Prose { board: Scene::of_level(level).text(style()), advice, details, ..Prose::default() }
    }

    fn cells(&self, level: &Level, cells: &CellFindings) -> String {
        let lists = [
            ("Spare floor", Mark::SpareFloor, &cells.spare_floor),
            ("Spare walls", Mark::SpareWall, &cells.spare_walls),
            ("Idle boxes", Mark::IdleBox, &cells.idle_boxes),
            ("Unsettled", Mark::Unsettled, &cells.unsettled),
        ];
        let (mut scene, mut lines) = (Scene::of_level(level), String::new());
        for (name, mark, list) in lists {
            scene = scene.marked(list.iter().copied(), mark);
            if !list.is_empty() {
                lines += &format!("{name} ({}): {}\n", mark.symbol(), self.named(list));
            } else if mark != Mark::Unsettled {
                let so_far = if cells.unsettled.is_empty() { "" } else { " so far" };
                lines += &format!("{name}: none{so_far}\n");
            }
        }
        if !cells.unsettled.is_empty() {
            lines += "A limit ended the tests of the unsettled cells. Allow more with -T, --max-nodes or --memory.\n";
        }
        let is_drawn = !self.format.quiet && *cells != CellFindings::default();
        if is_drawn { scene.text(style()) + &lines } else { lines }
    }

    fn named(&self, cells: &[Position]) -> String {
        let most = if self.format.verbose { usize::MAX } else { MOST_NAMED };
        let names = Vec::from_iter(cells.iter().take(most).map(Position::to_string)).join(" ");
        match cells.len().saturating_sub(most) {
            0 => names,
            more => format!("{names} and {more} more"),
        }
    }

    fn alternative(&self, level: &Level, alternative: &Alternative) -> String {
        let cause = match alternative {
            Alternative::Found(parting) => {
                let (moves, parting) =
                    (&parting.solution, self.parting(level, parting, "the first"));
                return format!("Another optimal solution, {}: {moves}\n{parting}", moves.cost());
            }
            Alternative::None => {
                return "Every optimal solution makes the same pushes, in some order.\n".to_owned();
            }
            Alternative::Unknown if level.players().len() > 1 => {
                "is not tested with several pushers"
            }
            Alternative::Unknown => "was not settled within the limits",
        };
        format!("Whether another optimal solution makes other pushes {cause}.\n")
    }

    fn shortcut(&self, level: &Level, plan: &Moves, review: &Review, is_optimal: bool) -> String {
        let planned = plan.cost();
        let Some(parting) = &review.shortcut else {
            return if is_optimal {
                format!("No shortcut: the intended solution, {planned}, is optimal.\n")
            } else {
                format!("No shortcut was found to the intended solution, {planned}.\n")
            };
        };
        let saved = gain(planned.saved_by(parting.solution.cost()));
        let parting = self.parting(level, parting, "the intended one");
        format!(
            "Shortcut: the solution above beats the intended {planned}, with {saved}.\n{parting}"
        )
    }

    /// Where a solution leaves the plan, which has this name.
    fn parting(&self, level: &Level, parting: &Parting, plan: &str) -> String {
        let Some(number) = parting.parts_at() else {
            return "It makes the same pushes in the same order, with shorter walks.\n".to_owned();
        };
        let deed = |push: Option<BoxStep>| match push {
            Some(BoxStep { from, to }) => format!("pushes {from} to {to}"),
            None => "is over".to_owned(),
        };
        let (next, planned) = (deed(parting.next), deed(parting.planned));
        let mut text =
            format!("They part at push {number}, where it {next} and {plan} {planned}.\n");
        if !self.format.quiet {
            text += &Scene::of_game(&parting.game(level)).text(style());
        }
        match parting.first_new {
            Some((new, _)) if new == number => text,
            Some((new, BoxStep { from, to })) => format!(
                "{text}Until push {new}, from {from} to {to}, it makes only pushes that {plan} makes too.\n"
            ),
            None => format!("{text}It makes only pushes that {plan} makes too.\n"),
        }
    }
}

fn difficulty(difficulty: Option<Difficulty>) -> String {
    let Some(rating @ Difficulty { random_play_bits: bits, extra_pushes }) = difficulty else {
        return "Difficulty: not rated within the limits.\n".to_owned();
    };
    let games = match bits {
        ..3.3 => format!("{:.1}", bits.exp2()),
        ..20.0 => format!("{:.0}", bits.exp2()),
        _ => format!("10^{:.0}", bits * std::f64::consts::LOG10_2),
    };
    format!(
        "Difficulty {:.1} of 100: random play wins one game in {games}; {} beyond the lower bound.\n",
        rating.score(),
        counted(extra_pushes, "push", "pushes")
    )
}
