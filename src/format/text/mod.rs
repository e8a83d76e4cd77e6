//! Plain text: .xsb, .txt, .sok, Boxoban, and boards pasted from mail or the web.

mod drawing;
mod line;
mod parser;
mod rooms;
mod run;
mod stretch;
mod write;

pub(super) use drawing::{Drawing, layout_tiling};
pub(super) use line::{is_fence, run_length_fault, unquote};
pub(super) use parser::Parser;
pub(super) use write::TextWriter;
