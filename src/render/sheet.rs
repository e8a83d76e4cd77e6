//! Many boards on one page, in rows, each over its title.

use super::lettering;
use super::look::{Colour, FAINT_INK, INK, Primitive};
use super::picture::{CAPTION_SIZE, Extent, MARGIN, MAX_PIXELS, PlacedScene, TITLE_SIZE};
use super::scene::Scene;
use crate::game::level::{Board, Level};

/// The sides, in pixels, of the square that each board is fitted into. The first that keeps the
/// page within the limit on pixels is used.
const BOARD_SIDES: [f32; 6] = [240.0, 200.0, 160.0, 120.0, 90.0, 60.0];
/// A small board does not fill its square with cells wider than this.
const LARGEST_CELL: f32 = 24.0;
/// A column is at least as wide as a short title.
const NARROWEST_COLUMN: f32 = 120.0;
const TITLE_HEIGHT: f32 = 22.0;
const HEADING_HEIGHT: f32 = 40.0;

/// One place on a sheet. It holds about a byte a cell, so that a sheet can have very many.
pub struct Panel {
    board: Option<(Board, Extent)>,
    caption: String,
}

impl Panel {
    /// The start of a level over a caption. With no level, the panel says "invalid".
    pub fn new(level: Option<&Level>, caption: String) -> Self {
        let board = level.map(|it| (it.board().clone(), Extent::of(&Scene::of_level(it))));
        Self { board, caption }
    }

    /// At most how much memory the panel takes, with its share of a sheet and of a growing list.
    pub fn bytes(&self) -> usize {
        let board = |(board, _): &(Board, _)| {
            let labels = board.box_labels().len() + board.goal_labels().len();
            board.width() * board.height() + 2 * labels
        };
        4 * size_of::<Self>() + self.caption.len() + self.board.as_ref().map_or(0, board)
    }
}

/// Panels laid out on a page, under a heading.
pub struct Sheet<'a> {
    panels: &'a [Panel],
    pub(super) heading: String,
    /// Each panel's board.
    boards: Vec<BoardSize>,
    columns: usize,
    column_width: f32,
    /// For each row, the line that its boards stand on.
    baselines: Vec<f32>,
    size: (u32, u32),
}

/// In pixels.
#[derive(Clone, Copy)]
struct BoardSize {
    cell: f32,
    width: f32,
    height: f32,
}

impl<'a> Sheet<'a> {
    /// With no `cell_size`, each board has a scale of its own. With no `columns`, there are about
    /// as many columns as rows.
    pub fn new(
        panels: &'a [Panel],
        heading: &str,
        cell_size: Option<u16>,
        columns: Option<u16>,
    ) -> Self {
        let square = (panels.len() as f64).sqrt().ceil() as usize;
        let columns = columns.map_or(square, usize::from).min(panels.len()).max(1);
        let with_side = |side: f32| {
            let board = |panel: &Panel| {
                let extent = panel.board.as_ref().map(|&(_, extent)| extent);
                let (width, height) = extent.map_or((1.0, 1.0), |it| (it.width, it.height));
                let fitting = (side / width.max(height)).min(LARGEST_CELL);
                // Whole pixels keep the edges sharp.
                let fitting = if fitting < 4.0 { fitting } else { fitting.floor() };
                let cell = cell_size.map_or(fitting, f32::from);
                BoardSize { cell, width: width * cell, height: height * cell }
            };
            Self::lay_out(panels, heading, panels.iter().map(board).collect(), columns)
        };
        let fits = |it: &Self| u64::from(it.size.0) * u64::from(it.size.1) <= MAX_PIXELS;
        let mut sheets = BOARD_SIDES.into_iter().map(with_side);
        sheets.find(fits).unwrap_or_else(|| with_side(BOARD_SIDES[0]))
    }

    fn lay_out(panels: &'a [Panel], heading: &str, boards: Vec<BoardSize>, columns: usize) -> Self {
        let widest = boards.iter().map(|board| board.width).fold(NARROWEST_COLUMN, f32::max);
        let column_width = widest.ceil() + MARGIN;
        let width = column_width * columns as f32;
        let heading = lettering::fit(heading, TITLE_SIZE, width - MARGIN);
        let mut y = MARGIN + if heading.is_empty() { 0.0 } else { HEADING_HEIGHT };
        let mut baselines = Vec::new();
        for row in boards.chunks(columns) {
            y += row.iter().map(|board| board.height).fold(0.0, f32::max).ceil();
            baselines.push(y);
            y += TITLE_HEIGHT + MARGIN;
        }
        let size = ((width + MARGIN) as u32, y as u32);
        Self { panels, heading, boards, columns, column_width, baselines, size }
    }

    /// The width and the height in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// Draws the heading, and then each panel as it is asked for. `draw` gets a board, and lines.
    pub(super) fn parts<T>(
        &self,
        mut draw: impl FnMut(Option<PlacedScene<'_>>, Vec<Primitive>) -> T,
    ) -> impl Iterator<Item = T> {
        let at = (self.size.0 as f32 / 2.0, MARGIN + 17.0);
        let heading =
            Primitive::Text { text: self.heading.clone(), at, size: TITLE_SIZE, colour: INK };
        let heading = (!self.heading.is_empty()).then(|| draw(None, vec![heading]));
        let panels = self.panels.iter().zip(&self.boards).enumerate();
        heading.into_iter().chain(panels.map(move |(index, (panel, size))| {
            let middle = MARGIN / 2.0 + self.column_width * ((index % self.columns) as f32 + 0.5);
            let baseline = self.baselines[index / self.columns];
            let line = |text: &str, y: f32, colour: Colour| Primitive::Text {
                text: lettering::fit(text, CAPTION_SIZE, self.column_width - MARGIN / 2.0),
                at: (middle, y),
                size: CAPTION_SIZE,
                colour,
            };
            let caption = line(&panel.caption, baseline + TITLE_HEIGHT - 4.0, INK);
            let Some((board, extent)) = &panel.board else {
                return draw(None, vec![line("invalid", baseline, FAINT_INK), caption]);
            };
            let level = Level::new(board.clone()).expect("the board is that of a level");
            let corner = ((middle - size.width / 2.0).round(), (baseline - size.height).round());
            let scene = Scene::of_level(&level);
            draw(Some(PlacedScene::new(&scene, *extent, size.cell, corner)), vec![caption])
        }))
    }
}
