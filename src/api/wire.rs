//! What all wire types share: optional fields may be null, and enums grow.

use serde::{Deserialize, Deserializer};

/// Unix milliseconds.
pub type Millis = i64;

/// Reads a blank string as absent.
pub(crate) fn non_blank<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<String>::deserialize(input)?.filter(|text| !text.trim().is_empty()))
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
