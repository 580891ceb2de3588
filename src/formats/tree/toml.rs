//! TOML as a tree.

use toml::de::{DeTable, DeValue};

use super::value::{Map, Value};
use crate::base::error::{Error, Result, refuse};

pub fn from_toml(text: &str) -> Result<Value> {
    let table = DeTable::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Error::input(format!("not valid TOML: line {line}: {}", error.message()))
    })?;
    convert(&DeValue::Table(table.into_inner()))
}

fn convert(value: &DeValue) -> Result<Value> {
    Ok(match value {
        DeValue::String(text) => Value::String(text.to_string()),
        DeValue::Integer(whole) if whole.radix() == 10 => number(whole.as_str()),
        DeValue::Integer(whole) => {
            let whole = i128::from_str_radix(whole.as_str(), whole.radix());
            number(&whole.map_err(Error::input)?.to_string())
        }
        DeValue::Float(decimal) => number(decimal.as_str()),
        DeValue::Boolean(truth) => Value::Bool(*truth),
        DeValue::Datetime(date) => refuse!("{date} is a date; put text in quotes"),
        DeValue::Array(items) => {
            let items = items.iter().map(|item| convert(item.get_ref()));
            Value::Array(items.collect::<Result<_>>()?)
        }
        DeValue::Table(table) => {
            let mut keys = Map::new();
            for (key, item) in table {
                keys.insert(key.get_ref().to_string(), convert(item.get_ref())?);
            }
            Value::Object(keys)
        }
    })
}

/// `inf` and `nan` stay text, and are refused where they are used.
fn number(text: &str) -> Value {
    if text.ends_with(|last: char| last.is_ascii_digit()) {
        Value::number(text.trim_start_matches('+'))
    } else {
        Value::String(text.to_owned())
    }
}
