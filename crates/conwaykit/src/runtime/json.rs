//! How values stand in JSON, for `#[serde(serialize_with, deserialize_with)]`.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::value::RawValue;

pub(crate) fn text<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

pub(crate) fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(deserializer: D) -> Result<T, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
}

/// A whole number of any size as a plain number, or null.
pub(crate) fn number<S: Serializer>(number: &Option<impl Display>, serializer: S) -> Result<S::Ok, S::Error> {
    let digits = number.as_ref().map(|number| RawValue::from_string(number.to_string()));
    digits.transpose().map_err(ser::Error::custom)?.serialize(serializer)
}

/// A step right and down, as [`ByAxis`].
pub(crate) fn step<S: Serializer>(&(x, y): &(i64, i64), serializer: S) -> Result<S::Ok, S::Error> {
    ByAxis(&[x, y]).serialize(serializer)
}

/// Steps under the keys `x`, `y`, `z`, and then `axis4` and so on.
pub(crate) struct ByAxis<'a>(pub(crate) &'a [i64]);

impl Serialize for ByAxis<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let further = (4..).map(|axis| Cow::from(format!("axis{axis}")));
        let keys = ["x", "y", "z"].into_iter().map(Cow::from).chain(further);
        serializer.collect_map(keys.take(self.0.len()).zip(self.0))
    }
}
