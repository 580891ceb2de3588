//! The tree, and what readers take from it.

use std::fmt;

use indexmap::IndexMap;

use crate::base::error::{Result, quoted, refuse};

/// An object's keys, in the order of the file.
pub type Map = IndexMap<String, Value>;

pub enum Value {
    Null,
    Bool(bool),
    /// With all its digits.
    Number(String),
    String(String),
    Array(Vec<Value>),
    Object(Map),
}

impl Value {
    /// An exponent is always spelled as in `1e+3`, as this text goes into the keys of a sweep's tasks.
    pub(super) fn number(text: &str) -> Self {
        let Some((digits, exponent)) = text.split_once(['e', 'E']) else {
            return Self::Number(text.to_owned());
        };
        let sign = if exponent.starts_with(['+', '-']) { "" } else { "+" };
        Self::Number(format!("{digits}e{sign}{exponent}"))
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(truth) = self { Some(*truth) } else { None }
    }

    pub fn as_array(&self) -> Option<&Vec<Self>> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    pub fn as_object(&self) -> Option<&Map> {
        if let Self::Object(keys) = self { Some(keys) } else { None }
    }

    pub fn is_array(&self) -> bool {
        matches!(self, Self::Array(_))
    }

    pub fn is_text(&self, text: &str) -> bool {
        matches!(self, Self::String(own) if own == text)
    }
}

/// As JSON without spaces.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let escaped = |text: &str| serde_json::Value::from(text);
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Number(digits) => f.write_str(digits),
            Self::String(text) => write!(f, "{}", escaped(text)),
            Self::Array(items) => {
                let items: Vec<String> = items.iter().map(Self::to_string).collect();
                write!(f, "[{}]", items.join(","))
            }
            Self::Object(keys) => {
                let pairs = keys.iter().map(|(key, value)| format!("{}:{value}", escaped(key)));
                write!(f, "{{{}}}", Vec::from_iter(pairs).join(","))
            }
        }
    }
}

/// The text of a number or a string.
pub fn scalar(value: &Value) -> Result<&str> {
    match value {
        Value::Number(text) | Value::String(text) => Ok(text),
        Value::Bool(truth) => Ok(["0", "1"][usize::from(*truth)]),
        other => refuse!("expected a number, found {}", quoted(&other.to_string())),
    }
}

pub fn list(value: &Value) -> Result<&[Value]> {
    let Value::Array(items) = value else {
        refuse!("expected a list, found {}", quoted(&value.to_string()))
    };
    Ok(items)
}

pub fn index(value: &Value) -> Result<usize> {
    let text = scalar(value)?;
    let Ok(index) = text.strip_suffix(".0").unwrap_or(text).parse() else {
        refuse!("{} is not a whole number from 0 up", quoted(text))
    };
    Ok(index)
}

pub fn indices(value: &Value) -> Result<Vec<usize>> {
    list(value)?.iter().map(index).collect()
}
