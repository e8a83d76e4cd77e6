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

    /// Appends a step.
    pub fn push(&mut self, step: Step) {
        let (open, path, close) = match step {
            Step::Walk(direction) => return self.text.push(direction.letter()),
            Step::Push(direction) => {
                return self.text.push(direction.letter().to_ascii_uppercase());
            }
            Step::Jump(path) => ('[', path, ']'),
            Step::Select(path) => ('{', path, '}'),
        };
        self.text.push(open);
        self.text.extend(path.into_iter().map(Direction::letter));
        self.text.push(close);
    }

    /// The steps, in order.
    pub fn steps(&self) -> impl Iterator<Item = Step> + '_ {
        let mut letters = self.text.chars();
        std::iter::from_fn(move || {
            let letter = letters.next()?;
            // The closing bracket is the first character that names no direction.
            let mut path = || letters.by_ref().map_while(Direction::from_letter).collect();
            Some(match letter {
                '[' => Step::Jump(path()),
                '{' => Step::Select(path()),
                _ if letter.is_ascii_uppercase() => Step::Push(Direction::from_letter(letter)?),
                _ => Step::Walk(Direction::from_letter(letter)?),
            })
        })
    }

    /// The counts as written: capitals are pushes, and what stands in brackets is free.
    pub fn cost(&self) -> Cost {
        let mut cost = Cost::default();
        for step in self.steps() {
            cost.moves += u32::from(matches!(step, Step::Walk(_) | Step::Push(_)));
            cost.pushes += u32::from(matches!(step, Step::Push(_)));
        }
        cost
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
