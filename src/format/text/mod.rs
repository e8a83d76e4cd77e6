//! Plain text: .xsb, .txt, .sok, Boxoban, and boards pasted from mail or the web.

mod drawing;
mod parser;
mod role;
mod rooms;
mod run;
mod stretch;
mod title;
mod write;

pub(super) use drawing::{DrawnRows, layout_tiling};
pub(super) use parser::{Parser, read, read_commented};
pub(super) use write::TextWriter;
