//! Lays a scene out on a page.

use super::geometry::{Coordinates, cell_outline, centre};
use super::lettering;
use super::look::{FAINT_INK, Figure, INK, LAYERS, Motif, Primitive, Stamp, pitch};
use super::scene::{Scene, Spot};
use crate::game::level::{Position, Rules};
use crate::game::referee::Game;

/// The widths of a cell, in pixels, that users may ask for.
pub const CELL_SIZES: std::ops::RangeInclusive<u16> = 4..=256;

pub(super) const TITLE_SIZE: f32 = 20.0;
pub(super) const CAPTION_SIZE: f32 = 13.0;
pub(super) const MARGIN: f32 = 18.0;
/// The most pixels in a PNG or a GIF.
pub(super) const MAX_PIXELS: u64 = 40_000_000;
/// The most cells in one stamp. An SVG defines each length of run that it uses.
const LONGEST_RUN: u16 = 16;

/// The rectangle that a scene's cells cover, measured in cells.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    corner: Coordinates,
    pub width: f32,
    pub height: f32,
}

impl Extent {
    pub fn of(scene: &Scene) -> Self {
        let (mut low, mut high) = ((f32::MAX, f32::MAX), (0.0_f32, 0.0_f32));
        let outlines = [1, 0].map(|x| cell_outline(scene.tiling, Position::new(x, 0), 0.0));
        for (at, _) in drawn(scene) {
            let (x, y) = centre(scene.tiling, at);
            for (dx, dy) in &outlines[usize::from(at.is_even())] {
                low = (low.0.min(x + dx), low.1.min(y + dy));
                high = (high.0.max(x + dx), high.1.max(y + dy + 0.15));
            }
        }
        Self { corner: low, width: high.0 - low.0, height: high.1 - low.1 }
    }
}

/// A scene at its place on a page.
#[derive(Clone, Copy)]
pub(super) struct PlacedScene<'a> {
    pub scene: &'a Scene,
    /// Pixels to a cell.
    pub scale: f32,
    /// The place on the page of the grid's origin.
    pub origin: Coordinates,
}

impl<'a> PlacedScene<'a> {
    /// Puts the top left of a scene, which has this extent, at `corner`.
    pub fn new(scene: &'a Scene, extent: Extent, scale: f32, corner: Coordinates) -> Self {
        let origin = (corner.0 - extent.corner.0 * scale, corner.1 - extent.corner.1 * scale);
        Self { scene, scale, origin }
    }

    /// Everything, in the order of painting.
    pub fn stamps(self) -> impl Iterator<Item = (Stamp, Position)> {
        let inside = drawn(self.scene).filter(|(_, spot)| spot.inside);
        let moving = inside.flat_map(|(at, spot)| pieces(spot).map(move |piece| (piece, at)));
        self.backdrop().chain(moving.map(move |(piece, at)| self.stamp(piece, at)))
    }

    /// Everything that never moves.
    pub fn backdrop(self) -> impl Iterator<Item = (Stamp, Position)> {
        let fixed = drawn(self.scene).flat_map(|(at, spot)| {
            let goal = spot.goal.map(|label| Motif::Goal { label, inside: spot.inside });
            let decoration = pieces(spot).filter(move |_| !spot.inside);
            goal.into_iter().chain(decoration).map(move |motif| (motif, at))
        });
        let runs = (0..LAYERS.len()).flat_map(move |layer| self.runs(layer));
        runs.chain(fixed).map(move |(motif, at)| self.stamp(motif, at))
    }

    /// The cells that a layer covers, as runs and the cells on which they start.
    fn runs(self, layer: usize) -> impl Iterator<Item = (Motif, Position)> {
        let covers = move |spot: Spot| if LAYERS[layer].is_wall { spot.wall } else { spot.inside };
        let mut covered =
            drawn(self.scene).filter(move |it| covers(it.1)).map(|it| it.0).peekable();
        std::iter::from_fn(move || {
            let (first, mut cells) = (covered.next()?, 1);
            let after =
                |cells| Position::new(first.x() + cells * pitch(self.scene.tiling), first.y());
            while cells < LONGEST_RUN && covered.next_if_eq(&after(cells)).is_some() {
                cells += 1;
            }
            Some((Motif::Run { layer, cells }, first))
        })
    }

    fn stamp(self, motif: Motif, at: Position) -> (Stamp, Position) {
        (Stamp::new(motif, self.scene.tiling, at), at)
    }
}

/// A scene laid out on a page, with a title above and a caption below.
pub struct Picture<'a> {
    pub(super) board: PlacedScene<'a>,
    pub(super) title: String,
    caption: String,
    pub(super) width: u32,
    pub(super) height: u32,
}

impl<'a> Picture<'a> {
    /// With no `cell_size`, cells are 40 pixels wide, or less to keep the board within 1,600.
    pub fn new(scene: &'a Scene, title: &str, caption: &str, cell_size: Option<u16>) -> Self {
        let extent = Extent::of(scene);
        let size = (extent.width, extent.height);
        let fitting = (1600.0 / size.0.max(size.1)).floor().min(40.0);
        let scale = cell_size.map_or(fitting, f32::from);
        let room = (size.0 * scale).max(560.0);
        let title = lettering::fit(title, TITLE_SIZE, room);
        let caption = lettering::fit(caption, CAPTION_SIZE, room);
        let words =
            lettering::width(&title, TITLE_SIZE).max(lettering::width(&caption, CAPTION_SIZE));
        let width = ((size.0 * scale).max(words) + 2.0 * MARGIN).ceil();
        let top = MARGIN + if title.is_empty() { 0.0 } else { 32.0 };
        let bottom = MARGIN + if caption.is_empty() { 0.0 } else { 22.0 };
        let left = ((width - size.0 * scale) / 2.0).round();
        let board = PlacedScene::new(scene, extent, scale, (left, top));
        let height = (top + size.1 * scale + bottom).ceil() as u32;
        Self { board, title, caption, width: width as u32, height }
    }

    /// The width and the height in pixels.
    pub fn size(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    /// The title and the caption.
    pub(super) fn lines(&self) -> impl Iterator<Item = Primitive> {
        let middle = self.width as f32 / 2.0;
        let lines = [
            (&self.title, MARGIN + 17.0, TITLE_SIZE, INK),
            (&self.caption, self.height as f32 - MARGIN, CAPTION_SIZE, FAINT_INK),
        ];
        lines.into_iter().filter(|line| !line.0.is_empty()).map(move |(text, y, size, colour)| {
            Primitive::Text { text: text.clone(), at: (middle, y), size, colour }
        })
    }
}

/// The usual caption for a game, such as `7 moves, 1 push`. It is empty before the first move.
pub fn caption(game: &Game) -> String {
    let counted = |count, one, many| format!("{count} {}", if count == 1 { one } else { many });
    let cost = game.cost();
    let shifts = match game.rules() {
        _ if cost.moves() == 0 => return String::new(),
        Rules::Push => counted(cost.pushes(), "push", "pushes"),
        _ => counted(cost.pushes(), "pull", "pulls"),
    };
    format!("{}, {shifts}", counted(cost.moves(), "move", "moves"))
}

fn drawn(scene: &Scene) -> impl Iterator<Item = (Position, Spot)> {
    let spots = scene.spots.iter().enumerate().filter(|&(_, &spot)| spot != Spot::default());
    spots.map(|(index, &spot)| (scene.position(index), spot))
}

fn pieces(spot: Spot) -> impl Iterator<Item = Motif> {
    let boxed = spot.boxed.map(|label| Figure::Box { label, goal: spot.goal });
    let player = spot.player.map(|active| Figure::Player { active, goal: spot.goal });
    boxed.into_iter().chain(player).map(Motif::Piece)
}
