//! Walks over JSON text by the places of its values, so that no tree of them is built.

use std::ops::Range;

use serde::de::IgnoredAny;

/// The place of the value that starts at `offset`, after any white space.
pub(super) fn value_at(json: &str, offset: usize) -> Option<serde_json::Result<Range<usize>>> {
    let rest = json[offset..].trim_ascii_start();
    let start = json.len() - rest.len();
    let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
    Some(values.next()?.map(|_| start..start + values.byte_offset()))
}

/// A place among the members of an array or an object that is known to be well formed.
pub(super) struct MemberCursor {
    offset: usize,
    is_object: bool,
}

impl MemberCursor {
    pub(super) fn of(json: &str, container: &Range<usize>) -> Self {
        Self { offset: container.start + 1, is_object: json[container.start..].starts_with('{') }
    }

    /// The next member: its key, which is empty in an array, and the place of its value.
    pub(super) fn next(&mut self, json: &str) -> Option<(String, Range<usize>)> {
        let key = if self.is_object { text(&json[self.value(json)?]) } else { None };
        Some((key.unwrap_or_default(), self.value(json)?))
    }

    fn value(&mut self, json: &str) -> Option<Range<usize>> {
        let rest = json[self.offset..].trim_ascii_start().trim_start_matches([',', ':']);
        if rest.starts_with([']', '}']) {
            return None;
        }
        let value = value_at(json, json.len() - rest.len())?.ok()?;
        self.offset = value.end;
        Some(value)
    }
}

/// The members of an array or an object. Any other value has none.
pub(super) fn members<'a>(
    json: &'a str,
    value: &Range<usize>,
) -> impl Iterator<Item = (String, Range<usize>)> + use<'a> {
    let mut members =
        json[value.start..].starts_with(['[', '{']).then(|| MemberCursor::of(json, value));
    std::iter::from_fn(move || members.as_mut()?.next(json))
}

/// The place of an object's field.
pub(super) fn field(json: &str, object: &Range<usize>, name: &str) -> Option<Range<usize>> {
    let mut members = json[object.start..].starts_with('{').then(|| members(json, object))?;
    members.find(|member| member.0 == name).map(|member| member.1)
}

/// A string without its quotes and escapes, or a number as it is written.
pub(super) fn text(value: &str) -> Option<String> {
    let number = || value.starts_with(|c: char| c.is_ascii_digit()).then(|| value.to_owned());
    value.starts_with('"').then(|| serde_json::from_str(value).ok()).flatten().or_else(number)
}
