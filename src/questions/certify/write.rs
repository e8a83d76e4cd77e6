//! Writes down the part of the table that a claim needs, in the format of `docs/certificates.md`.

use std::fmt::Write;

use crate::engine::board::{Cell, CellGraph, CellMap, Push, Way};
use crate::engine::budget::{Halt, MemoryLimit, Meter};
use crate::engine::expand::{Edge, Edges};
use crate::engine::search::relaxed::{Argument, DEAD, Table, less};
use crate::engine::store::{Arena, BucketQueue, KeyId};
use crate::game::referee::certificate::{FormatVersion, MAX_BYTES, MAX_LINE_BYTES};

/// The first of two parts, as text. Bounds in a table rise, and their reasons change with them, so a
/// later writing could count other pushes than those that the second part has been searched without.
pub(super) struct FirstPart {
    pub share: u32,
    /// The most that the lemmas rely on of each push's excess, by the box's cell and the direction.
    counted: CellMap<[u32; 8]>,
    /// The lines before the prices, and the others.
    head: String,
    text: Arena<u8>,
}

impl FirstPart {
    /// Writes the part for a bound that the table bears out.
    pub fn new(
        table: &mut Table,
        share: u32,
        memory: &MemoryLimit,
        meter: &mut Meter,
    ) -> Result<Self, Halt> {
        let (mut counted, mut text) = (table.game.graph().map([0; 8]), Arena::new(memory));
        write_part(table, share, Some(&mut counted), &mut text, memory, meter)?;
        let (graph, mut line) = (table.game.graph(), format!("share {share} counts"));
        for &cell in &graph.cells {
            for direction in graph.directions {
                if let excess @ 1.. = counted[cell][*direction as usize] {
                    let _ =
                        write!(line, " {}{}:{excess}", graph.position(cell), direction.letter());
                }
            }
        }
        if line.len() > MAX_LINE_BYTES {
            return Err(Halt::Overflow);
        }
        Ok(Self { share, counted, head: format!("{}{line}\n", part_line(table)), text })
    }

    pub fn counted(&self, push: Push) -> u32 {
        self.counted[push.from][push.direction as usize]
    }
}

/// All that is needed to write a certificate, for any bound up to its own.
pub(super) struct ProofDraft {
    pub first: Option<FirstPart>,
    /// The table of the only part, or of the second.
    pub table: Table,
    /// The bound on pushes that the parts bear out together.
    pub bound: u32,
}

impl ProofDraft {
    /// The oldest version that has the rules which the proof uses.
    pub fn version(&self) -> FormatVersion {
        let only_pushes = self.first.is_none() && self.table.game.way() == Way::Push;
        if only_pushes { FormatVersion::One } else { FormatVersion::Two }
    }

    /// What the first part gives of the bound.
    pub fn share(&self) -> u32 {
        self.first.as_ref().map_or(0, |first| first.share)
    }

    /// Appends to `text` what follows the header.
    pub fn write_body(
        &mut self,
        bound: u32,
        text: &mut Arena<u8>,
        memory: &MemoryLimit,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        text.extend(claim_line(bound).as_bytes())?;
        if let Some(first) = &self.first {
            text.extend(first.head.as_bytes())?;
            text.extend(&first.text)?;
        }
        if self.version() == FormatVersion::Two {
            text.extend(part_line(&self.table).as_bytes())?;
        }
        let rest = less(bound, self.share());
        write_part(&mut self.table, rest, None, text, memory, meter)
    }
}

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
    /// See [`FirstPart::counted`]. Other parts count all excess.
    counted: Option<&'a mut CellMap<[u32; 8]>>,
}

/// Appends to `text` a part from its prices on, for a bound that the table bears out.
fn write_part(
    table: &mut Table,
    bound: u32,
    counted: Option<&mut CellMap<[u32; 8]>>,
    text: &mut Arena<u8>,
    memory: &MemoryLimit,
    meter: &mut Meter,
) -> Result<(), Halt> {
    let (demands, pending) = (Arena::new(memory), BucketQueue::new(memory));
    let line = prices_line(table.game.prices()) + "start";
    let mut writer = LemmaWriter { table, meter, demands, lemmas: 0, pending, line, counted };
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
    let mut text = claim_line(DEAD) + &prices_line(&vec![0; goals]);
    write_cells(&mut text, graph, "crowded", crowded);
    text + "\n"
}

fn claim_line(bound: u32) -> String {
    if bound == DEAD { "claim unsolvable\n".to_owned() } else { format!("claim pushes {bound}\n") }
}

fn part_line(table: &Table) -> &'static str {
    match table.game.way() {
        Way::Push => "part pushing\n",
        Way::Pull => "part pulling\n",
    }
}

fn prices_line(prices: &[u32]) -> String {
    let prices: String = prices.iter().map(|price| format!(" {price}")).collect();
    format!("prices{prices}\n")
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
        line.push_str(if game.way() == Way::Push { " pushes" } else { " pulls" });
        game.successors(key, steps, self.meter)?;
        self.cite_steps(steps, excess)
    }

    /// Cites what each step needs to come to this excess.
    fn cite_steps(&mut self, steps: &Edges, excess: u32) -> Result<(), Halt> {
        for (key, step) in steps.iter() {
            let own = self.count(step, excess);
            if own >= excess {
                continue;
            }
            let (game, line) = (&self.table.game, &mut self.line);
            let place = |cell| game.graph().position(cell);
            let _ = match (step.push, game.way()) {
                (Some(push), _) => {
                    write!(line, " {}{}:", place(push.from), push.direction.letter())
                }
                (None, Way::Pull) => write!(line, " {}:", place(game.codec().player(key))),
                (None, Way::Push) => write!(line, " "),
            };
            let id = self.position_after(key, step)?;
            self.cite(id, less(excess, own))?;
            self.line.pop();
        }
        Ok(())
    }

    /// How much of a step's own excess goes towards the `needed` one. A first part counts no more
    /// than it must, which leaves more to the second.
    fn count(&mut self, step: Edge, needed: u32) -> u32 {
        let (Some(counted), Some(push)) = (&mut self.counted, step.push) else {
            return step.excess;
        };
        let counted = &mut counted[push.from][push.direction as usize];
        if !step.is_fatal && needed != DEAD {
            *counted = step.excess.min(needed).max(*counted);
        }
        step.excess.min(*counted)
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
            Argument::Parts => self.table.parts(id).to_vec(),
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
