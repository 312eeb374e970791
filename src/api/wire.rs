//! What all wire types share: optional fields may be null, and enums grow.

use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// Unix milliseconds.
pub type Millis = i64;

/// Reads a blank string as absent.
pub(crate) fn non_blank<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<String>::deserialize(input)?.filter(|text| !text.trim().is_empty()))
}

/// For a field whose type is not documented. Anything but a text reads as absent, and does not cost the whole answer.
pub(crate) fn any_text<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    Ok(Value::deserialize(input)?.as_str().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned))
}

/// Reads a problem that is a sentence, or an object with a `message` and a `kind`.
pub(crate) fn problem<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    let problem = Value::deserialize(input)?;
    let texts = [problem.get("message"), problem.get("kind"), Some(&problem)];
    let text = texts.into_iter().filter_map(|text| text?.as_str()).find(|text| !text.trim().is_empty());
    Ok(text.map(str::to_owned))
}

/// Reads the upper-case name of an object's `kind` or `type`.
pub(crate) fn kind<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    let object = Value::deserialize(input)?;
    let names = [object.get("kind"), object.get("type"), Some(&object)];
    let mut names = names.into_iter().filter_map(|name| Some(name?.as_str()?.trim().to_ascii_uppercase()));
    Ok(names.find(|name| !name.is_empty() && name != "UNSPECIFIED"))
}

/// Declares an API enum with each value's wire name and label. Any other value, or none, reads as `Unknown`.
macro_rules! open_enum {
    ($name:ident { $($variant:ident = $wire:literal, $label:literal;)* }) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub enum $name {
            $($variant,)*
            #[default]
            Unknown,
        }

        impl $name {
            pub const KNOWN: &[Self] = &[$(Self::$variant),*];

            /// The value with this wire name, in either letter case.
            pub fn parse(text: &str) -> Option<Self> {
                Self::KNOWN.iter().copied().find(|value| value.wire().eq_ignore_ascii_case(text))
            }

            pub fn wire(self) -> &'static str {
                match self {
                    $(Self::$variant => $wire,)*
                    Self::Unknown => "UNSPECIFIED",
                }
            }

            pub fn label(self) -> &'static str {
                match self {
                    $(Self::$variant => $label,)*
                    Self::Unknown => "Unknown",
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let value: serde_json::Value = serde::Deserialize::deserialize(input)?;
                Ok(value.as_str().and_then(Self::parse).unwrap_or_default())
            }
        }
    };
}
pub(crate) use open_enum;
