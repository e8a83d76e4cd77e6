//! Sequences of steps, and the rules under which they are played.

use std::fmt;

use super::{Cost, Direction};

/// Which way the game is played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rules {
    /// Push the boxes to the goals.
    #[default]
    Push,
    /// Boxes start on the goals and are pulled home. Play opens with a jump, and ends on the
    /// player's starting square.
    Pull,
    /// As [`Rules::Pull`], but from where the player stands, ending once the boxes are home.
    PullWithoutJump,
}

/// One element of move text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Step {
    /// A lower-case letter.
    Walk(Direction),
    /// A capital: a push, or a pull in reverse play.
    Push(Direction),
    /// `[...]`: the player is lifted along these steps, over walls and boxes.
    Jump(Vec<Direction>),
    /// `{...}`: these steps lead from the active pusher to the one that takes over.
    Select(Vec<Direction>),
}

/// A sequence of steps. It prints as plain LURD text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Moves {
    /// Move letters and balanced, unnested brackets, as `push` writes them.
    text: String,
}

impl Moves {
    /// No steps.
    pub fn new() -> Self {
        Self::default()
    }

    /// The steps of text that is nothing but move letters.
    pub(crate) fn from_letters(text: String) -> Option<Self> {
        let is_letter = |letter: u8| Direction::from_letter(letter.into()).is_some();
        text.bytes().all(is_letter).then_some(Self { text })
    }

    /// Appends a step.
    #[inline]
    pub fn push(&mut self, step: Step) {
        match step {
            Step::Walk(direction) => self.text.push(direction.letter()),
            Step::Push(direction) => self.text.push(direction.letter().to_ascii_uppercase()),
            Step::Jump(path) => self.push_path('[', path, ']'),
            Step::Select(path) => self.push_path('{', path, '}'),
        }
    }

    fn push_path(&mut self, open: char, path: Vec<Direction>, close: char) {
        self.text.push(open);
        self.text.extend(path.into_iter().map(Direction::letter));
        self.text.push(close);
    }

    /// The steps, in order.
    pub fn steps(&self) -> impl Iterator<Item = Step> + '_ {
        let mut letters = self.text.bytes().map(char::from);
        std::iter::from_fn(move || {
            let letter = letters.next()?;
            // The closing bracket is the first character that names no direction.
            let path = letters.by_ref().map_while(Direction::from_letter);
            Some(match Direction::from_letter(letter) {
                Some(direction) if letter.is_ascii_uppercase() => Step::Push(direction),
                Some(direction) => Step::Walk(direction),
                None if letter == '[' => Step::Jump(path.collect()),
                None => Step::Select(path.collect()),
            })
        })
    }

    /// The counts as written: capitals are pushes, and what stands in brackets is free.
    pub fn cost(&self) -> Cost {
        // Letters in brackets are small, and closing brackets part the text into runs of steps.
        let pushes = self.text.bytes().map(|letter| u32::from(letter.is_ascii_uppercase())).sum();
        let runs = self.text.split(']').flat_map(|text| text.split('}'));
        let steps = |run: &str| run.rfind('[').or(run.rfind('{')).unwrap_or(run.len()) as u32;
        Cost { moves: runs.map(steps).sum(), pushes }
    }

    /// Whether there are no steps.
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// The plain LURD text.
    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl Extend<Step> for Moves {
    fn extend<I: IntoIterator<Item = Step>>(&mut self, steps: I) {
        steps.into_iter().for_each(|step| self.push(step));
    }
}

impl FromIterator<Step> for Moves {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        let mut moves = Self::new();
        moves.extend(steps);
        moves
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_come_back_as_they_were_pushed_and_are_counted() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut step = || {
            let path = Vec::from_iter((0..3).map(|_| Direction::ALL[random.usize(..8)]));
            match (random.usize(..4), random.usize(..3)) {
                (0, at) => Step::Walk(path[at]),
                (1, at) => Step::Push(path[at]),
                (2, at) => Step::Jump(path[..at].to_vec()),
                (_, at) => Step::Select(path[..at].to_vec()),
            }
        };
        for length in 0..50 {
            let steps = Vec::from_iter((0..length).map(|_| step()));
            let moves = Moves::from_iter(steps.clone());
            assert_eq!(Vec::from_iter(moves.steps()), steps);
            let pushes = steps.iter().filter(|it| matches!(it, Step::Push(_))).count() as u32;
            let walks = steps.iter().filter(|it| matches!(it, Step::Walk(_))).count() as u32;
            assert_eq!(moves.cost(), Cost { moves: walks + pushes, pushes }, "{moves}");
        }
    }
}
