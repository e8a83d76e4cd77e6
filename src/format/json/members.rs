//! The members of an array or an object, each as its own text, so that no tree of values is built.

use serde::Deserializer as _;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// The members that are wanted, with their keys, which are empty in an array. Any other value has
/// none.
pub(super) fn members(
    value: &str,
    is_wanted: impl FnMut(&str, &str) -> bool,
) -> Vec<(String, &str)> {
    let mut json = serde_json::Deserializer::from_str(value);
    let members = value.starts_with(['[', '{']).then(|| json.deserialize_any(Wanted(is_wanted)));
    members.and_then(Result::ok).unwrap_or_default()
}

pub(super) fn field<'a>(object: &'a str, name: &str) -> Option<&'a str> {
    Some(object.starts_with('{').then(|| members(object, |key, _| key == name))?.first()?.1)
}

struct Wanted<F>(F);

impl<'a, F: FnMut(&str, &str) -> bool> Visitor<'a> for Wanted<F> {
    type Value = Vec<(String, &'a str)>;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut array: A) -> Result<Self::Value, A::Error> {
        let mut wanted = Vec::new();
        while let Some(value) = array.next_element::<&RawValue>()? {
            wanted.extend(self.0("", value.get()).then(|| (String::new(), value.get())));
        }
        Ok(wanted)
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut object: A) -> Result<Self::Value, A::Error> {
        let mut wanted = Vec::new();
        while let Some((key, value)) = object.next_entry::<&RawValue, &RawValue>()? {
            // Half a surrogate pair is no text, and must not cost the other members.
            let key = serde_json::from_str(key.get()).unwrap_or_else(|_| key.get().to_owned());
            wanted.extend(self.0(&key, value.get()).then(|| (key, value.get())));
        }
        Ok(wanted)
    }
}
