//! Reads one JSON object into several typed requests, and names the field that is at fault.

use std::collections::BTreeMap;

use serde::de::value::MapDeserializer;
use serde::de::{DeserializeOwned, Deserializer, Error as _, Visitor};
use serde_json::value::RawValue;

use super::error::Error;

/// The fields of a request that have not been read yet. A null counts as a field left out.
pub(super) struct RequestFields<'a> {
    unread: BTreeMap<String, &'a RawValue>,
    /// The fields of all the types that were read.
    known: Vec<&'static str>,
    /// The field whose value is being read.
    current: Option<&'static str>,
}

impl<'a> RequestFields<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Error> {
        let unread = serde_json::from_str(text)
            .map_err(|error| Error::bad_request(error).at("the request is not a JSON object"))?;
        Ok(Self { unread, known: vec!["id"], current: None })
    }

    /// The id as it was written, on one line.
    pub fn take_id(&mut self) -> Option<Box<RawValue>> {
        let id = self.unread.remove("id")?;
        RawValue::from_string(id.get().replace(['\t', '\r', '\n'], " ")).ok()
    }

    /// Reads the fields that a struct has, and leaves the others. The struct must not use `flatten`.
    pub fn take<T: DeserializeOwned>(&mut self) -> Result<T, Error> {
        T::deserialize(&mut *self).map_err(|error| {
            // The line and the column would count from the start of the value.
            let text = error.to_string();
            let cause = text.rsplit_once(" at line ").map_or(&text[..], |(cause, _)| cause);
            Error::bad_request(match self.current {
                Some(name) => format!("`{name}`: {cause:.300}"),
                None => cause.to_owned(),
            })
        })
    }

    /// As [`RequestFields::take`], for the last struct: no other field may be left.
    pub fn finish_with<T: DeserializeOwned>(mut self) -> Result<T, Error> {
        let last = self.take();
        if self.current.is_none() {
            self.finish()?;
        }
        last
    }

    /// Refuses any field that is left.
    pub fn finish(self) -> Result<(), Error> {
        let Some(name) = self.unread.keys().next() else { return Ok(()) };
        let (name, known) = (format!("{name:.40}"), self.known.join(", "));
        Err(Error::bad_request(format!("there is no field {name:?}; the fields are {known}")))
    }
}

impl<'a> Deserializer<'a> for &mut RequestFields<'a> {
    type Error = serde_json::Error;

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        self.known.extend(fields);
        let mut names = fields.iter().copied();
        let values = std::iter::from_fn(|| {
            let field = names.find_map(|name| {
                self.unread.remove(name).filter(|it| it.get() != "null").map(|it| (name, it))
            });
            self.current = field.map(|(name, _)| name);
            field
        });
        visitor.visit_map(MapDeserializer::new(values))
    }

    fn deserialize_any<V: Visitor<'a>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(Self::Error::custom("a request is a struct with named fields"))
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
