//! Writes a game as an animated GIF.
//!
//! A frame repaints only the patch in which pieces move, and stores only the pixels that changed,
//! so the time and the size grow with the moves and not with the board.

use std::borrow::Cow;
use std::io;

use gif::{DisposalMethod, Encoder, Extension, Frame, Repeat};
use rustc_hash::FxHashMap;
use tiny_skia::{IntRect, Pixmap, PremultipliedColorU8};

use super::geometry::Coordinates;
use super::lettering::SIGNATURE;
use super::look::{Colour, Figure, Motif, Stamp, piece_colours};
use super::picture::{Picture, PlacedScene};
use super::raster::paint;
use crate::game::level::{Moves, Position, Tiling};
use crate::game::referee::Game;

const MAX_MOVES: u32 = 100_000;
/// Pieces glide over several frames a move, as long as the film stays within this many.
const GLIDING_FRAMES: u32 = 1_500;
/// In hundredths of a second. Browsers slow down anything shorter than the shortest frame.
const SHORTEST_FRAME: u16 = 2;
const OPENING_PAUSE: u16 = 80;
const CLOSING_PAUSE: u16 = 200;
/// The index of "as in the frame before".
const UNCHANGED: u8 = 255;

impl Picture<'_> {
    /// Films moves from the position that `game`, and this picture's scene, show.
    ///
    /// # Errors
    /// If a move is illegal, or past 100,000 moves or 40 million pixels.
    pub fn gif(&self, mut game: Game, moves: &Moves, moves_a_second: u8) -> io::Result<Vec<u8>> {
        let count = moves.cost().moves();
        if count > MAX_MOVES {
            return Err(io::Error::other(format!(
                "{count} moves are past the limit of {MAX_MOVES}"
            )));
        }
        // Delays are whole hundredths of a second. Rounding the time at which each move ends, and
        // not its length, keeps the speed exact.
        let (speed, mut filmed) = (u32::from(moves_a_second.max(1)), 0);
        let end_of = |moves: u32| (100 * moves + speed / 2) / speed;
        let affordable = (GLIDING_FRAMES / count.max(1)).clamp(1, 4) as u16;

        let mut film = Film::new(self)?;
        let mut before = sprites(self, &game);
        film.add_frame(None, &before, OPENING_PAUSE)?;
        for step in moves.steps() {
            game.apply(&step).map_err(io::Error::other)?;
            let after = sprites(self, &game);
            let moved = before.iter().zip(&after).filter(|(old, new)| old != new);
            let points = moved.flat_map(|(old, new)| [old.point, new.point]);
            if let Some(patch) = film.patch_around(points) {
                let time = ((end_of(filmed + 1) - end_of(filmed)) as u16).max(SHORTEST_FRAME);
                let frames = affordable.min(time / SHORTEST_FRAME);
                filmed += 1;
                for frame in 1..=frames {
                    let share = f32::from(frame) / f32::from(frames);
                    let now = before.iter().zip(&after).map(|(old, new)| old.towards(*new, share));
                    let delay = time / frames + u16::from(frame <= time % frames);
                    film.add_frame(Some(patch), &now.collect::<Vec<_>>(), delay)?;
                }
            }
            before = after;
        }
        film.add_frame(IntRect::from_xywh(0, 0, 1, 1), &before, CLOSING_PAUSE)?;
        film.encoder.into_inner().map_err(io::Error::other)
    }
}

/// A piece on the page.
#[derive(Clone, Copy, PartialEq)]
struct Sprite {
    piece: Figure,
    cell: Position,
    point: Coordinates,
}

impl Sprite {
    /// Part of the way to another place. It changes its looks half-way.
    fn towards(self, end: Self, share: f32) -> Self {
        let between = |from: f32, to: f32| from + (to - from) * share;
        let point = (between(self.point.0, end.point.0), between(self.point.1, end.point.1));
        Self { point, ..if share > 0.5 { end } else { self } }
    }
}

/// The boxes and then the pushers, by id.
fn sprites(picture: &Picture, game: &Game) -> Vec<Sprite> {
    let goal = |at| game.goal_at(at).map(|id| game.goal_labels()[id]);
    let boxes = game
        .boxes()
        .iter()
        .zip(game.box_labels())
        .map(|(&at, &label)| (at, Figure::Box { label, goal: goal(at) }));
    let players = game.players().iter();
    let players =
        players.map(|&at| (at, Figure::Player { active: at == game.player(), goal: goal(at) }));
    let sprite = |(cell, piece)| Sprite { piece, cell, point: picture.board.place(cell) };
    boxes.chain(players).map(sprite).collect()
}

struct Film<'a> {
    picture: &'a Picture<'a>,
    backdrop: Pixmap,
    palette: Palette,
    /// What a viewer shows after the frames so far.
    shown: Vec<u8>,
    encoder: Encoder<Vec<u8>>,
}

impl<'a> Film<'a> {
    fn new(picture: &'a Picture<'a>) -> io::Result<Self> {
        let palette = Palette::new(&picture.page(picture.board.stamps())?);
        let backdrop = picture.page(picture.board.backdrop())?;
        let side = |pixels| u16::try_from(pixels).map_err(io::Error::other);
        let (width, height) = (side(picture.width)?, side(picture.height)?);
        let mut encoder =
            Encoder::new(Vec::new(), width, height, &palette.bytes()).map_err(io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        let comment =
            encoder.write_raw_extension(Extension::Comment.into(), &[SIGNATURE.as_bytes()]);
        comment.map_err(io::Error::other)?;
        let shown = vec![UNCHANGED; backdrop.pixels().len()];
        Ok(Self { picture, backdrop, palette, shown, encoder })
    }

    fn page(&self) -> IntRect {
        IntRect::from_xywh(0, 0, self.picture.width, self.picture.height).expect("it is not empty")
    }

    /// The part of the page that pieces at these points cover.
    fn patch_around(&self, points: impl Iterator<Item = Coordinates>) -> Option<IntRect> {
        // How far a piece reaches from its centre. A triangle's corners reach the farthest.
        let PlacedScene { scene, scale, .. } = self.picture.board;
        let reach = scale * if scene.tiling == Tiling::Tri { 0.9 } else { 0.6 } + 1.0;
        let (low, high) = points.map(|point| (point, point)).reduce(|(low, high), (at, _)| {
            ((low.0.min(at.0), low.1.min(at.1)), (high.0.max(at.0), high.1.max(at.1)))
        })?;
        let [left, top, right, bottom] =
            [low.0 - reach, low.1 - reach, high.0 + reach + 1.0, high.1 + reach + 1.0];
        IntRect::from_ltrb(left as i32, top as i32, right as i32, bottom as i32)?
            .intersect(&self.page())
    }

    /// Adds a frame that repaints a patch, or else the whole page.
    fn add_frame(
        &mut self,
        patch: Option<IntRect>,
        sprites: &[Sprite],
        delay: u16,
    ) -> io::Result<()> {
        let patch = patch.unwrap_or(self.page());
        let mut primitives = Vec::new();
        for sprite in sprites {
            let cover = self.patch_around([sprite.point].into_iter());
            if cover.is_some_and(|cover| cover.intersect(&patch).is_some()) {
                let PlacedScene { scene, scale, .. } = self.picture.board;
                let stamp = Stamp::new(Motif::Piece(sprite.piece), scene.tiling, sprite.cell);
                primitives.extend(stamp.primitives(sprite.point, scale));
            }
        }
        let mut part = self.backdrop.clone_rect(patch).expect("the patch is on the page");
        let (left, top) = (patch.left() as u32, patch.top() as u32);
        paint(&mut part, (left, top), primitives);

        let mut buffer = Vec::with_capacity(part.pixels().len());
        for (y, row) in (top..).zip(part.pixels().chunks(patch.width() as usize)) {
            let shown = &mut self.shown[(y * self.picture.width + left) as usize..];
            buffer.extend(row.iter().zip(shown).map(|(&pixel, shown)| {
                let index = self.palette.index(colour_of(pixel));
                if std::mem::replace(shown, index) == index { UNCHANGED } else { index }
            }));
        }
        let frame = Frame {
            delay,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            left: left as u16,
            top: top as u16,
            width: patch.width() as u16,
            height: patch.height() as u16,
            buffer: Cow::Owned(buffer),
            ..Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }
}

fn colour_of(pixel: PremultipliedColorU8) -> Colour {
    u32::from_be_bytes([0, pixel.red(), pixel.green(), pixel.blue()])
}

fn distance(one: Colour, other: Colour) -> u32 {
    let channels = one.to_be_bytes().into_iter().zip(other.to_be_bytes());
    channels.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}

/// One set of colours for the whole film.
struct Palette {
    colours: Vec<Colour>,
    nearest: FxHashMap<Colour, u8>,
}

impl Palette {
    /// The pieces' colours, then the first frame's commonest, leaving out near copies.
    fn new(first: &Pixmap) -> Self {
        let mut counts = FxHashMap::<Colour, u32>::default();
        first.pixels().iter().for_each(|&pixel| *counts.entry(colour_of(pixel)).or_default() += 1);
        let mut common = Vec::from_iter(counts);
        common.sort_unstable_by_key(|&(colour, count)| (std::cmp::Reverse(count), colour));
        let pieces = Vec::from_iter(piece_colours());
        // Edges between colours that meet only later in the film.
        let halves = |&one: &Colour| {
            let half = |colour: Colour| (colour >> 1) & 0x7f_7f_7f;
            pieces.iter().map(move |&other| half(one) + half(other))
        };
        let mut colours = pieces.clone();
        for colour in common.iter().map(|entry| entry.0).chain(pieces.iter().flat_map(halves)) {
            let is_new = colours.iter().all(|&known| distance(known, colour) > 60);
            if is_new && colours.len() < usize::from(UNCHANGED) {
                colours.push(colour);
            }
        }
        Self { colours, nearest: FxHashMap::default() }
    }

    fn bytes(&self) -> Vec<u8> {
        let padded = self.colours.iter().copied().chain(std::iter::repeat(0)).take(256);
        padded.flat_map(|colour| colour.to_be_bytes().into_iter().skip(1)).collect()
    }

    fn index(&mut self, colour: Colour) -> u8 {
        *self.nearest.entry(colour).or_insert_with(|| {
            let indexed = self.colours.iter().zip(0..=u8::MAX);
            indexed.min_by_key(|&(&known, _)| distance(known, colour)).map_or(0, |best| best.1)
        })
    }
}
