//! What making and checking a certificate come to.

use std::fmt;

use crate::engine::budget::Halt;
use crate::engine::store::Arena;
use crate::game::referee::certificate::Claim;

/// A certificate that the checker has accepted. It counts against its memory limit while it lives.
pub struct Certificate {
    pub(super) claim: Claim,
    pub(super) text: Arena<u8>,
    pub(super) limit: Option<Shortfall>,
}

impl Certificate {
    /// What the certificate proves.
    pub fn claim(&self) -> Claim {
        self.claim
    }

    /// The text, in ASCII.
    pub fn as_bytes(&self) -> &[u8] {
        &self.text
    }

    /// What kept the claim from being stronger, unless it is all that was wanted or all that is true.
    pub fn shortfall(&self) -> Option<Shortfall> {
        self.limit
    }
}

/// The limit that ended the making of a certificate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortfall {
    /// The memory ran out.
    Memory,
    /// A longer proof does not fit in a certificate.
    Size,
    /// The time or the nodes ran out, or the work was cancelled.
    Effort,
}

impl Shortfall {
    pub(super) fn of(halt: Halt) -> Self {
        match halt {
            Halt::Memory => Self::Memory,
            Halt::Overflow => Self::Size,
            Halt::Stopped => Self::Effort,
        }
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Memory => "the memory ran out",
            Self::Size => "a longer proof does not fit in a certificate",
            Self::Effort => "the search for it reached its limit",
        })
    }
}

/// Why the checker does not accept a certificate. It prints as a clause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection(pub(super) String);

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Rejection {}

/// Why there is no certificate.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CertifyError {
    /// Certificates need squares, one player, no labels and forward play.
    NotClassic,
    /// A limit came before even the weakest certificate.
    Limit(Shortfall),
    /// The checker rejected what the search wrote, which is a fault in this library.
    Rejected(Rejection),
}

#[doc(hidden)]
impl From<Halt> for CertifyError {
    fn from(halt: Halt) -> Self {
        Self::Limit(Shortfall::of(halt))
    }
}

impl fmt::Display for CertifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotClassic => {
                f.write_str("certificates need squares, one player, no labels and forward play")
            }
            Self::Limit(shortfall) => shortfall.fmt(f),
            Self::Rejected(cause) => write!(f, "the certificate is rejected: {cause}"),
        }
    }
}

impl std::error::Error for CertifyError {}
