//! The trained weights of the four networks, as a value and as a file.
//!
//! | Bytes | Contents |
//! |---|---|
//! | 0 to 15 | The text `sokosolve ranker` |
//! | 16 to 31 | Four little-endian `u32`: the version of the inputs, the hidden units, and the rows of the network for boxes and of that for moves |
//! | 32 to 63 | Zeros |
//! | The rest | A signed byte for each weight, row by row: the networks for boxes and for moves when pushing, then when pulling. Each ends with the row of its output |

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, LazyLock};

use super::inputs::{ROWS, VERSION};
use super::network::{HIDDEN, Network};
use crate::engine::board::Way;

const MAGIC: &[u8; 16] = b"sokosolve ranker";
const HEADER_BYTES: usize = 64;
/// The rows of the two networks for one way, with those of their outputs.
const ROWS_PER_WAY: usize = ROWS[0] + ROWS[1] + 2;

/// The weights of the move ranker. Clones share their memory.
#[doc(hidden)]
#[derive(Clone)]
pub struct Weights(Arc<Cow<'static, [u8]>>);

/// The header of weights that suit this build.
pub(super) fn header() -> Vec<u8> {
    let numbers = [VERSION, HIDDEN as u32, ROWS[0] as u32, ROWS[1] as u32];
    let mut header = [MAGIC, numbers.map(u32::to_le_bytes).as_flattened()].concat();
    header.resize(HEADER_BYTES, 0);
    header
}

impl Weights {
    /// Takes the contents of a file of weights, or says why they do not suit this build.
    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self, &'static str> {
        match bytes.into() {
            bytes if !bytes.starts_with(MAGIC) => Err("these are not weights of the move ranker"),
            bytes if !bytes.starts_with(&header()) => Err("the weights are for other inputs"),
            bytes if bytes.len() != HEADER_BYTES + 2 * ROWS_PER_WAY * HIDDEN => {
                Err("the weights are not as long as their header says")
            }
            bytes => Ok(Self(Arc::new(bytes))),
        }
    }

    /// The contents of their file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The network for boxes and that for moves.
    #[inline]
    pub(super) fn networks(&self, way: Way) -> [Network<'_>; 2] {
        let rows = bytemuck::cast_slice(&self.as_bytes()[HEADER_BYTES..]).as_chunks::<HIDDEN>().0;
        let (boxes, moves) =
            rows[way as usize * ROWS_PER_WAY..][..ROWS_PER_WAY].split_at(ROWS[0] + 1);
        [boxes, moves].map(|rows| Network { rows })
    }
}

/// The built-in weights. A tuning build takes those that `SOKOSOLVE_WEIGHTS` names instead.
impl Default for Weights {
    fn default() -> Self {
        static DEFAULT: LazyLock<Weights> = LazyLock::new(|| {
            let bytes = Cow::from(include_bytes!("weights.bin"));
            #[cfg(feature = "tuning")]
            let bytes = std::env::var_os("SOKOSOLVE_WEIGHTS")
                .map_or(bytes, |path| std::fs::read(path).expect("SOKOSOLVE_WEIGHTS").into());
            Weights::from_bytes(bytes).unwrap_or_else(|cause| panic!("{cause}"))
        });
        DEFAULT.clone()
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Weights").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_does_not_suit_this_build_is_refused() {
        let good = Weights::default().as_bytes().to_vec();
        let mut other_inputs = good.clone();
        other_inputs[MAGIC.len()] += 1;
        for bad in [&good[HEADER_BYTES..], &good[..good.len() - 1], &other_inputs, &[]] {
            assert!(Weights::from_bytes(bad.to_vec()).is_err());
        }
        assert!(Weights::from_bytes(good).is_ok());
    }
}
