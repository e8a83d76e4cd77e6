//! The fields of a JSON collection, puzzle or saved game that the form does not define, which are kept as text.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};
use serde_json::Value;
use serde_json::value::RawValue;

use super::Notes;

/// A longer value is never parsed, since its tree would take thirty times its size.
const MAX_PARSED: usize = 1 << 16;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct UnknownFields(BTreeMap<String, JsonText>);

/// A value, as a part of the text that it was read from.
#[derive(Clone)]
struct JsonText {
    source: Arc<String>,
    place: Range<usize>,
}

/// Where a part of some text lies in it.
pub(super) fn place_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

impl UnknownFields {
    /// Adds a field whose value is a part of `source`.
    pub(super) fn insert(&mut self, key: String, source: &Arc<String>, value: &str) {
        self.0.insert(key, JsonText { source: Arc::clone(source), place: place_in(source, value) });
    }

    /// The length of all the values.
    pub(super) fn text_len(&self) -> usize {
        self.0.values().map(|value| value.place.len()).sum()
    }

    /// Notes that end with these fields as keys, for formats that have no other place for them.
    pub(super) fn under(&self, notes: &Notes) -> Notes {
        let mut lines = String::new();
        for (key, value) in &self.0 {
            lines.extend([key, ": "]);
            match (serde_json::from_str::<String>(value.as_str()), value.parsed()) {
                (Ok(text), _) => lines.push_str(&text),
                (_, Some(value)) => lines.push_str(&value.to_string()),
                _ => lines.extend(value.as_str().lines().map(str::trim)),
            }
            lines.push('\n');
        }
        let mut notes = notes.clone();
        notes.append(&lines);
        notes
    }
}

impl JsonText {
    fn as_str(&self) -> &str {
        &self.source[self.place.clone()]
    }

    /// `None` for a value that is too long, or that has more digits in a row than a double holds.
    fn parsed(&self) -> Option<Value> {
        let mut numbers = self.as_str().split(|c: char| !c.is_ascii_digit() && c != '.');
        let is_exact = self.as_str().starts_with('"') || numbers.all(|it| it.len() <= 16);
        (self.place.len() <= MAX_PARSED && is_exact)
            .then(|| serde_json::from_str(self.as_str()).ok())
            .flatten()
    }
}

impl PartialEq for JsonText {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
            || self.parsed().is_some_and(|own| Some(own) == other.parsed())
    }
}

impl Eq for JsonText {}

impl std::fmt::Debug for JsonText {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Serialize for JsonText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.parsed() {
            Some(value) => value.serialize(serializer),
            None => serde_json::from_str::<&RawValue>(self.as_str())
                .map_err(ser::Error::custom)?
                .serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for JsonText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Value::deserialize(deserializer)?.to_string();
        Ok(Self { place: 0..text.len(), source: Arc::new(text) })
    }
}
