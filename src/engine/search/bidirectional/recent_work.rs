//! The work that one direction's last layers took, which foretells that of its next.
//!
//! A layer raises the bound by the same amount in either direction, so the cheaper direction goes on.

use std::collections::VecDeque;

pub(super) struct RecentWork {
    /// How many layers count as recent.
    span: i32,
    total: u64,
    /// The recent layers that had nodes, each with the total at which it began.
    beginnings: VecDeque<(i32, u64)>,
}

impl RecentWork {
    pub fn new(span: i32) -> Self {
        Self { span, total: 0, beginnings: VecDeque::from([(i32::MIN, 0)]) }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.span);
    }

    #[inline]
    pub fn add(&mut self, ticks: u64) {
        self.total += ticks;
    }

    pub fn begin_layer(&mut self, layer: i32) {
        self.beginnings.push_back((layer, self.total));
        while self.beginnings[1].0 <= layer - self.span {
            self.beginnings.pop_front();
        }
    }

    pub fn ticks(&self) -> u64 {
        self.total - self.beginnings[0].1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_work_is_that_of_the_span_and_never_less_than_that_of_the_last_layer() {
        let mut work = RecentWork::new(2);
        let recent = [(1, 1), (10, 2), (100, 3), (1000, 9)].map(|(ticks, next_layer)| {
            work.add(ticks);
            work.begin_layer(next_layer);
            work.ticks()
        });
        assert_eq!(recent, [1, 11, 110, 1000]);
    }
}
