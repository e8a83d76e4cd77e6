//! Reads the text of a certificate.

use std::collections::HashMap;
use std::io::{BufRead, Read};

use super::floor::{CellIndex, Floor, FloorPush, LETTERS, Layout};
use super::values::{CountedExcess, INFINITE};
use super::{Checked, require};
use crate::game::level::{Level, Tile, Tiling};

const SIGNATURE: &str = "sokosolve certificate ";

/// The most bytes in a certificate.
pub const MAX_BYTES: usize = 256 << 20;
pub(crate) const MAX_LINE_BYTES: usize = 1 << 20;

/// What a certificate says of its level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// Every solution has at least so many pushes.
    Pushes(u32),
    /// There is no solution.
    Unsolvable,
}

/// Version 1 has one part, which pushes. Version 2 begins each part with a line that says how it plays.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FormatVersion {
    One = 1,
    Two = 2,
}

impl FormatVersion {
    /// The version in which a body is written.
    pub(super) fn of(body: &str) -> Self {
        let has_parts = body.lines().nth(1).is_some_and(|line| line.starts_with("part "));
        if has_parts { Self::Two } else { Self::One }
    }
}

/// Where a citation holds.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Occasion {
    /// At the start, with the player on this cell.
    Start(CellIndex),
    After(FloorPush),
}

/// The numbers of the lemmas that hold on each occasion.
pub(super) type Citations = HashMap<Occasion, Vec<u64>>;

/// Lines, each with its number in the file.
type NumberedLines<'a> = std::iter::Zip<std::ops::RangeFrom<usize>, std::str::Lines<'a>>;

pub(super) enum StartClaim {
    Cited(Citations),
    Crowded(Vec<CellIndex>),
}

pub(super) struct Lemma {
    pub excess: u64,
    pub layout: Layout,
    pub fence: Option<Vec<CellIndex>>,
    pub citations: Citations,
}

pub(super) struct CertificatePart<'a> {
    pub prices: Vec<u64>,
    pub start: StartClaim,
    /// The line of each lemma, by the lemma's number.
    pub lemmas: HashMap<u64, &'a str>,
}

/// Whether a level has squares, one player and no labels.
pub(crate) fn is_classic(level: &Level) -> bool {
    level.tiling() == Tiling::Square && level.players().len() == 1 && !level.has_labels()
}

/// The lines with which each certificate for a level begins.
pub(crate) fn header(level: &Level, version: FormatVersion) -> Checked<String> {
    require(is_classic(level), || "certificates need squares, one player and no labels".into())?;
    let symbols = Vec::from_iter(level.board().tiles().map(|(at, tile)| match tile {
        _ if !level.is_inside(at) => '#',
        Tile::Floor => '-',
        _ => tile.to_char(),
    }));
    let rows = symbols.chunks(level.board().width()).map(String::from_iter);
    let signature = format!("{SIGNATURE}{}\n", version as u8);
    Ok(rows.fold(signature, |text, row| text + "row " + &row + "\n"))
}

/// Reads what follows the header. A file with another header is read no further.
pub(crate) fn read_body(level: &Level, mut file: impl BufRead) -> Checked<String> {
    let unreadable = |error| format!("it cannot be read as text: {error}");
    let mut version = FormatVersion::One;
    for (expected, number) in header(level, version)?.lines().zip(1..) {
        let mut line = Vec::new();
        file.by_ref()
            .take(expected.len() as u64 + 2)
            .read_until(b'\n', &mut line)
            .map_err(unreadable)?;
        if number == 1 && line.trim_ascii_end() == format!("{SIGNATURE}2").as_bytes() {
            version = FormatVersion::Two;
            continue;
        }
        require(line.trim_ascii_end() == expected.as_bytes(), || match number {
            1 if line.starts_with(SIGNATURE.as_bytes()) => "its version is not 1 or 2".into(),
            1 => "it is not a certificate".into(),
            _ => format!("it is for another level: line {number} differs"),
        })?;
    }
    let mut body = String::new();
    file.take(MAX_BYTES as u64 + 1).read_to_string(&mut body).map_err(unreadable)?;
    require(body.len() <= MAX_BYTES, || format!("it is over {} MiB", MAX_BYTES >> 20))?;
    require(!body.starts_with("row "), || "it is for another level: it has more rows".into())?;
    require(body.ends_with('\n'), || "it is cut short".into())?;
    require(FormatVersion::of(&body) == version, || match version {
        FormatVersion::One => "version 1 has no parts".into(),
        FormatVersion::Two => "expected \"part \" on the line after the claim".into(),
    })?;
    Ok(body)
}

/// Reads the first line of a body, and numbers the others.
pub(super) fn claim_and_rest<'a>(
    level: &Level,
    body: &'a str,
) -> Checked<(Claim, NumberedLines<'a>)> {
    let mut lines = (header(level, FormatVersion::One)?.lines().count() + 1..).zip(body.lines());
    if let Some((number, _)) = lines.clone().find(|(_, line)| line.len() > MAX_LINE_BYTES) {
        return Err(format!("line {number} is over {} MiB", MAX_LINE_BYTES >> 20));
    }
    Ok((parse_line(lines.next(), claim)?, lines))
}

/// Reads the line that begins a part.
pub(super) fn is_pulling(line: Option<(usize, &str)>) -> Checked<bool> {
    parse_line(line, |line| match line {
        "part pushing" => Ok(false),
        "part pulling" => Ok(true),
        _ => Err("expected \"part pushing\" or \"part pulling\"".into()),
    })
}

#[derive(Clone, Copy)]
pub(super) struct LineParser<'a>(pub &'a Floor<'a>);

impl LineParser<'_> {
    /// `share N counts [PUSH:N...]`, if that is the next line.
    pub fn share(self, lines: &mut NumberedLines<'_>) -> Checked<Option<(u64, CountedExcess)>> {
        if !lines.clone().next().is_some_and(|(_, line)| line.starts_with("share ")) {
            return Ok(None);
        }
        parse_line(lines.next(), |line| {
            let (share, pushes) = split(after(line, "share ")?, " counts")?;
            let mut counted = CountedExcess::new();
            for word in words(pushes)? {
                let (push, excess) = split(word, ":")?;
                let is_new = counted.insert(self.push(push)?, number(excess)?).is_none();
                require(is_new, || "a push is named twice".into())?;
            }
            Ok(Some((number(share)?, counted)))
        })
    }

    /// Takes the prices and the start from the lines, and makes an index of the lemmas that are left.
    pub fn part<'a>(
        self,
        lines: &mut (impl Iterator<Item = (usize, &'a str)> + Clone),
    ) -> Checked<CertificatePart<'a>> {
        let prices = parse_line(lines.next(), |line| self.prices(line))?;
        let start = parse_line(lines.next(), |line| self.start(line))?;
        let mut lemmas = HashMap::new();
        for line in lines.clone() {
            parse_line(Some(line), |line| {
                self.lemma(line)?;
                let number = number(split(after(line, "lemma ")?, " ")?.0)?;
                require(lemmas.insert(number, line).is_none(), || {
                    format!("a second lemma {number}")
                })
            })?;
        }
        Ok(CertificatePart { prices, start, lemmas })
    }

    fn prices(self, line: &str) -> Checked<Vec<u64>> {
        let prices: Vec<_> =
            after(line, "prices ")?.split(' ').map(number).collect::<Checked<_>>()?;
        require(prices.len() == self.0.targets.len(), || "expected a price for each goal".into())?;
        Ok(prices)
    }

    fn start(self, line: &str) -> Checked<StartClaim> {
        match line.strip_prefix("crowded ") {
            Some(goals) => self.cells(goals).map(StartClaim::Crowded),
            None => self.citations(after(line, "start")?).map(StartClaim::Cited),
        }
    }

    /// Splits a lemma's line before its citations.
    fn halves(self, line: &str) -> Checked<(&str, &str)> {
        split(line, if self.0.is_pulling { " pulls" } else { " pushes" })
    }

    /// `lemma N excess E player CELL boxes CELLS [fence CELLS] pushes [CITATIONS]`, or with `pulls`.
    pub fn lemma(self, line: &str) -> Checked<Lemma> {
        self.0.poll()?;
        let (excess, layout) = self.statement(line)?;
        let (head, citations) = self.halves(line)?;
        let fence = head.split_once(" fence ").map(|(_, fence)| self.cells(fence)).transpose()?;
        Ok(Lemma { excess, layout, fence, citations: self.citations(citations)? })
    }

    /// The excess and the layout of a lemma, without its proof.
    pub fn statement(self, line: &str) -> Checked<(u64, Layout)> {
        let (head, _) = self.halves(line)?;
        let words = Vec::from_iter(head.splitn(8, ' '));
        let ["lemma", _, "excess", excess, "player", player, "boxes", boxes] = words[..] else {
            return Err("expected \"lemma N excess E player CELL boxes CELLS\"".into());
        };
        let boxes = boxes.split_once(" fence ").map_or(boxes, |(boxes, _)| boxes);
        let layout = Layout { boxes: self.cells(boxes)?, player: self.cell(player)? };
        require(!layout.has_box(layout.player), || "the player is on a box".into())?;
        Ok((if excess == "dead" { INFINITE } else { number(excess)? }, layout))
    }

    /// Words such as `3,4r:7+9`. That for a start is `7+9` in pushing, and `3,4:7+9` in pulling.
    fn citations(self, text: &str) -> Checked<Citations> {
        let mut citations = Citations::new();
        for word in words(text)? {
            let (occasion, numbers) = match word.split_once(':') {
                Some((cell, numbers)) if self.0.is_pulling && !cell.ends_with(LETTERS) => {
                    (Occasion::Start(self.cell(cell)?), numbers)
                }
                Some((push, numbers)) => (Occasion::After(self.push(push)?), numbers),
                None if self.0.is_pulling => {
                    return Err("expected a cell or a pull, and \":\"".into());
                }
                None => (Occasion::Start(self.0.player), word),
            };
            let numbers = numbers.split('+').map(number).collect::<Checked<_>>()?;
            let is_new = citations.insert(occasion, numbers).is_none();
            require(is_new, || "a push is named twice".into())?;
        }
        Ok(citations)
    }

    fn push(self, word: &str) -> Checked<FloorPush> {
        let direction = LETTERS.iter().position(|&letter| word.ends_with(letter));
        let direction = direction.ok_or("expected a push to end with l, r, u or d")?;
        Ok(self.0.push(self.cell(&word[..word.len() - 1])?, direction))
    }

    /// One cell or more, in reading order.
    fn cells(self, text: &str) -> Checked<Vec<CellIndex>> {
        let cells: Vec<_> = text.split(' ').map(|word| self.cell(word)).collect::<Checked<_>>()?;
        require(cells.is_sorted_by(|a, b| a < b), || "the cells are not in reading order".into())?;
        Ok(cells)
    }

    fn cell(self, word: &str) -> Checked<CellIndex> {
        let (x, y) = word.split_once(',').ok_or("expected a cell, as X,Y")?;
        let (x, y) = (number(x)?, number(y)?);
        self.0.cell(x, y).ok_or_else(|| format!("{x},{y} is not floor"))
    }
}

fn parse_line<'a, T>(
    line: Option<(usize, &'a str)>,
    parse: impl FnOnce(&'a str) -> Checked<T>,
) -> Checked<T> {
    let (number, line) = line.ok_or("it is cut short")?;
    parse(line).map_err(|cause| format!("line {number}: {cause}"))
}

fn claim(line: &str) -> Checked<Claim> {
    match after(line, "claim ")? {
        "unsolvable" => Ok(Claim::Unsolvable),
        rest => Ok(Claim::Pushes(number(after(rest, "pushes ")?)? as u32)),
    }
}

fn number(word: &str) -> Checked<u64> {
    let is_plain = word.len() <= 9 && word.bytes().all(|byte| byte.is_ascii_digit());
    word.parse()
        .ok()
        .filter(|_| is_plain)
        .ok_or_else(|| "expected a number of 1 to 9 digits".into())
}

/// Any number of words, each after a space.
fn words(text: &str) -> Checked<impl Iterator<Item = &str>> {
    require(text.is_empty() || text.starts_with(' '), || "expected \" \"".into())?;
    Ok(text.split(' ').skip(1))
}

fn after<'a>(text: &'a str, prefix: &str) -> Checked<&'a str> {
    text.strip_prefix(prefix).ok_or_else(|| format!("expected \"{prefix}\""))
}

fn split<'a>(text: &'a str, separator: &str) -> Checked<(&'a str, &'a str)> {
    text.split_once(separator).ok_or_else(|| format!("expected \"{separator}\""))
}
