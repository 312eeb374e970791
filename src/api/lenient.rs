//! Reads a type from parsed JSON by the API's rules: a null field is an absent one, and only an object is a struct.
//!
//! serde_json would also take an array as a struct, and so read `[]` as a record with every field missing.

use serde::{
    Deserializer,
    de::{
        DeserializeOwned, DeserializeSeed, Error as _, IntoDeserializer, MapAccess, Visitor,
        value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer},
    },
};
use serde_json::{Error, Number, Value, map};

pub fn from_slice<T: DeserializeOwned>(json: &[u8]) -> Result<T, Error> {
    from_value(&crate::json::parse(json)?)
}

pub fn from_value<T: DeserializeOwned>(json: &Value) -> Result<T, Error> {
    T::deserialize(Lenient(json))
}

#[derive(Clone, Copy)]
struct Lenient<'a>(&'a Value);

impl<'a> Lenient<'a> {
    fn mismatch(self, expected: &str) -> Error {
        let found = match self.0 {
            Value::Null => "null",
            Value::Bool(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::String(_) => "a string",
            Value::Array(_) => "a list",
            Value::Object(_) => "an object",
        };
        Error::custom(format_args!("{found} where {expected} belongs"))
    }

    fn fields(self) -> Result<Fields<'a>, Error> {
        let fields = self.0.as_object().ok_or_else(|| self.mismatch("an object"))?;
        Ok(Fields { rest: fields.iter(), value: self.0, is_enum: false })
    }
}

struct Fields<'a> {
    rest: map::Iter<'a>,
    value: &'a Value,
    is_enum: bool,
}

impl<'a> Fields<'a> {
    fn next_name(&mut self) -> Option<&'a str> {
        // An enum's one field names its variant, so it counts even where it holds null.
        let (name, value) = self.rest.find(|(_, value)| self.is_enum || !value.is_null())?;
        self.value = value;
        Some(name)
    }
}

impl<'de> MapAccess<'de> for Fields<'de> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Error> {
        self.next_name().map(|name| seed.deserialize(name.into_deserializer())).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Error> {
        seed.deserialize(Lenient(self.value))
    }
}

impl<'de> IntoDeserializer<'de, Error> for Lenient<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! leave_to_serde_json {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            self.0.$method(visitor)
        }
    )*};
}

/// serde_json's own error would quote the value and name a Rust type.
macro_rules! read_whole_numbers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            self.0.as_number().ok_or_else(|| self.mismatch("a number"))?.$method(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Lenient<'de> {
    type Error = Error;

    leave_to_serde_json!(deserialize_bool deserialize_string deserialize_unit deserialize_ignored_any);
    read_whole_numbers!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_i64);
    serde::forward_to_deserialize_any!(i8 i16 i32 f32 char str bytes byte_buf unit_struct tuple tuple_struct identifier);

    /// The API may write any decimal as a string.
    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let digits = self.0.as_str().or_else(|| self.0.as_number().map(Number::as_str));
        // The standard library's parser would add a table of 10 kB to the first download.
        let number = digits.and_then(|digits| serde_json::from_str(digits).ok());
        visitor.visit_f64(number.ok_or_else(|| self.mismatch("a number"))?)
    }

    /// Free-form JSON keeps its nulls and its digits.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(truth) => visitor.visit_bool(*truth),
            // A `Number` would hand itself over as a float, which turns 0.000001 into 1e-6.
            Value::Number(number) => serde_json::Deserializer::from_str(number.as_str()).deserialize_any(visitor),
            Value::String(text) => visitor.visit_borrowed_str(text),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(fields) => visitor
                .visit_map(MapDeserializer::new(fields.iter().map(|(name, value)| (name.as_str(), Lenient(value))))),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let items = self.0.as_array().ok_or_else(|| self.mismatch("a list"))?;
        visitor.visit_seq(SeqDeserializer::new(items.iter().map(Lenient)))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(self.fields()?)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::String(bare_name) => visitor.visit_enum(bare_name.as_str().into_deserializer()),
            _ => visitor.visit_enum(MapAccessDeserializer::new(Fields { is_enum: true, ..self.fields()? })),
        }
    }
}
