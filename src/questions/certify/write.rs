//! Writes down the part of the table that a claim needs, in the format of `docs/certificates.md`.

use std::fmt::Write;

use crate::engine::board::{Cell, CellGraph};
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::expand::{Edge, Edges};
use crate::engine::search::relaxed::{Argument, DEAD, Table, less};
use crate::engine::store::{Arena, BucketQueue, KeyId};
use crate::game::referee::certificate::MAX_BYTES;

/// What a certificate asks of a position.
#[derive(Clone, Copy, Default)]
struct Demand {
    /// The number of its lemma, from 1.
    number: u32,
    /// The highest excess that it has been cited for, which may be less than the table knows.
    excess: u32,
    is_written: bool,
}

struct LemmaWriter<'a> {
    table: &'a mut Table,
    meter: &'a mut Meter,
    /// By the table's numbers.
    demands: Arena<Demand>,
    lemmas: u32,
    /// The highest excess first. A lemma asks no more of others than it states, so by its turn all
    /// the demands on it are known.
    pending: BucketQueue,
    line: String,
}

/// Appends to `text` what follows the header, for a bound on pushes that the table bears out.
pub(super) fn write_body(
    table: &mut Table,
    bound: u32,
    text: &mut Arena<u8>,
    memory: &MemoryLimit,
    meter: &mut Meter,
) -> Result<(), Halt> {
    let (demands, pending) = (Arena::new(memory), BucketQueue::new(memory));
    let line = preamble(bound, table.game.prices()) + "start";
    let mut writer = LemmaWriter { table, meter, demands, lemmas: 0, pending, line };
    let mut steps = Edges::new(memory);
    writer.table.game.openings(&mut steps)?;
    writer.cite_steps(&steps, bound.saturating_add(writer.table.game.surplus()))?;
    writer.end_line(text)?;
    while let Some(id) = writer.pending.pop() {
        if !std::mem::replace(&mut writer.demands[id as usize].is_written, true) {
            writer.lemma(id, &mut steps)?;
            writer.end_line(text)?;
        }
    }
    Ok(())
}

/// What follows the header, where more boxes are confined to the `crowded` goals than fit there.
pub(super) fn crowded_body(graph: &CellGraph, goals: usize, crowded: &[Cell]) -> String {
    let mut text = preamble(DEAD, &vec![0; goals]);
    write_cells(&mut text, graph, "crowded", crowded);
    text + "\n"
}

fn preamble(bound: u32, prices: &[u32]) -> String {
    let claim = if bound == DEAD { "unsolvable".to_owned() } else { format!("pushes {bound}") };
    let prices: String = prices.iter().map(|price| format!(" {price}")).collect();
    format!("claim {claim}\nprices{prices}\n")
}

fn write_cells(line: &mut String, graph: &CellGraph, label: &str, cells: &[Cell]) {
    if !cells.is_empty() {
        line.push_str(label);
    }
    for &cell in cells {
        let _ = write!(line, " {}", graph.position(cell));
    }
}

impl LemmaWriter<'_> {
    fn end_line(&mut self, text: &mut Arena<u8>) -> Result<(), Halt> {
        self.line.push('\n');
        if text.len() + self.line.len() > MAX_BYTES {
            return Err(Halt::Overflow);
        }
        text.extend(self.line.as_bytes())?;
        self.meter.spend(5 * self.line.len() as u64);
        self.line.clear();
        self.meter.poll()
    }

    fn lemma(&mut self, id: KeyId, steps: &mut Edges) -> Result<(), Halt> {
        let Demand { number, excess, .. } = self.demands[id as usize];
        let (game, key, line) = (&mut self.table.game, self.table.keys.key(id), &mut self.line);
        let _ = match excess {
            DEAD => write!(line, "lemma {number} excess dead"),
            _ => write!(line, "lemma {number} excess {excess}"),
        };
        let (mut boxes, fence) = (Vec::new(), game.fence(key, self.meter));
        game.codec().each_box(key, |cell| boxes.push(cell));
        write_cells(line, game.graph(), " player", &[game.codec().player(key)]);
        write_cells(line, game.graph(), " boxes", &boxes);
        write_cells(line, game.graph(), " fence", &fence);
        line.push_str(" pushes");
        game.successors(key, steps, self.meter)?;
        self.cite_steps(steps, excess)
    }

    /// Cites what each step needs to come to this excess.
    fn cite_steps(&mut self, steps: &Edges, excess: u32) -> Result<(), Halt> {
        for (key, step) in steps.iter().filter(|(_, step)| step.excess < excess) {
            self.line.push(' ');
            if let Some(push) = step.push {
                let from = self.table.game.graph().position(push.from);
                let _ = write!(self.line, "{from}{}:", push.direction.letter());
            }
            let id = self.position_after(key, step)?;
            self.cite(id, less(excess, step.excess))?;
            self.line.pop();
        }
        Ok(())
    }

    /// The position whose bound holds after a step.
    fn position_after(&mut self, key: &[u64], step: Edge) -> Result<KeyId, Halt> {
        let Some(push) = step.push.filter(|_| step.is_fatal) else { return self.table.insert(key) };
        // Frozen boxes have no push, and each push of a dead group makes another.
        let culprits = self.table.game.culprits(key, push, self.meter).to_vec();
        let id = self.table.insert(&culprits)?;
        self.table.raise(id, DEAD, Argument::Pushes);
        Ok(id)
    }

    /// Writes the numbers of the lemmas that give a position this excess, each before a `+`.
    fn cite(&mut self, id: KeyId, mut excess: u32) -> Result<(), Halt> {
        let mut parts = match self.table.entry(id).reason {
            Argument::Pushes => return self.demand(id, excess),
            Argument::Core => Vec::from_iter(self.table.core(id, self.meter)?),
            Argument::Clusters => self.table.clusters(id, self.meter)?,
        };
        parts.sort_by_key(|&part| self.table.entry(part).bound);
        while let Some(part) = parts.pop().filter(|_| excess > 0) {
            let share = self.table.entry(part).bound.min(excess);
            self.cite(part, share)?;
            excess -= share;
        }
        Ok(())
    }

    fn demand(&mut self, id: KeyId, excess: u32) -> Result<(), Halt> {
        while self.demands.len() <= id as usize {
            self.demands.push(Demand::default())?;
        }
        let demand = &mut self.demands[id as usize];
        if demand.number == 0 {
            self.lemmas += 1;
            demand.number = self.lemmas;
        }
        if excess > demand.excess {
            demand.excess = excess;
            self.pending.push(u64::from(DEAD - excess), id)?;
        }
        let _ = write!(self.line, "{}+", demand.number);
        Ok(())
    }
}
