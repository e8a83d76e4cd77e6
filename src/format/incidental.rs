//! Details that play no part in comparing values.

/// A detail of where a value came from, which plays no part in comparing it.
#[derive(Clone, Debug, Default)]
pub(super) struct Incidental<T>(pub(super) T);

impl<T> PartialEq for Incidental<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Incidental<T> {}
