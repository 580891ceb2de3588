//! JSON and TOML as one kind of tree, with every number still as it was written.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::{Map, Value};
use toml::de::{DeTable, DeValue};

use crate::base::error::{Error, Result, quoted, refuse, require};

/// The JSON parser's own limit on nesting.
const MAX_DEPTH: usize = 128;

/// Reads JSON, allowing comments and trailing commas.
pub fn from_json(text: &str) -> Result<Value> {
    let text = standard_json(text)?;
    if text.trim_start().starts_with('{') {
        return keys_of_json(&text, |_| true).map(Value::Object);
    }
    serde_json::from_str(&text).map_err(invalid_json)
}

/// The text as valid JSON, without its comments and trailing commas.
pub fn standard_json(text: &str) -> Result<Cow<'_, str>> {
    if serde_json::from_str::<IgnoredAny>(text).is_ok() {
        return Ok(text.into());
    }
    let text = strict(text);
    let Err(error) = serde_json::from_str::<IgnoredAny>(&text) else { return Ok(text.into()) };
    // The parser skips to any depth, so its error may come long after the cause.
    require!(
        depth(&text) <= MAX_DEPTH,
        "not valid JSON: it is nested deeper than the limit of {MAX_DEPTH}"
    );
    Err(invalid_json(error))
}

/// The most brackets that are open at once.
fn depth(text: &str) -> usize {
    let mut open = 0usize;
    let mut most = 0;
    for byte in text.bytes() {
        match byte {
            b'[' | b'{' => open += 1,
            b']' | b'}' => open = open.saturating_sub(1),
            _ => {}
        }
        most = most.max(open);
    }
    most
}

/// The value that the text starts with, as standard JSON of the same length.
pub fn first_json_value(text: &str) -> Option<String> {
    let mut text = strict(text);
    let mut values = serde_json::Deserializer::from_str(&text).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    let length = values.byte_offset();
    text.truncate(length);
    Some(text)
}

/// The keys of an object in standard JSON. Those whose values are not `wanted` get null.
pub fn keys_of_json(text: &str, wanted: fn(&str) -> bool) -> Result<Map<String, Value>> {
    serde_json::Deserializer::from_str(text).deserialize_map(Keys { wanted }).map_err(invalid_json)
}

pub fn invalid_json(error: serde_json::Error) -> Error {
    Error::input(format!("not valid JSON: {error}"))
}

/// Blanks out comments and trailing commas, so that an error still names the right place.
fn strict(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let (mut at, mut comma) = (0, None);
    while at < bytes.len() {
        let rest = &text.as_bytes()[at..];
        let until = |end: &[u8]| {
            rest.windows(end.len())
                .skip(1)
                .position(|window| window == end)
                .map_or(rest.len(), |found| found + 1 + end.len())
        };
        let comment = match rest {
            [b'/', b'/', ..] | [b'#', ..] => until(b"\n"),
            [b'/', b'*', ..] => until(b"*/"),
            _ => 0,
        };
        bytes[at..at + comment]
            .iter_mut()
            .filter(|byte| **byte != b'\n')
            .for_each(|byte| *byte = b' ');
        match bytes[at] {
            b']' | b'}' => comma.take().into_iter().for_each(|comma| bytes[comma] = b' '),
            b',' => comma = Some(at),
            b'"' => {
                let mut escaped = true;
                let closes = |&byte: &u8| {
                    let plain = !escaped;
                    escaped = plain && byte == b'\\';
                    plain && byte == b'"'
                };
                at += rest.iter().position(closes).unwrap_or(rest.len());
                comma = None;
            }
            byte if !byte.is_ascii_whitespace() => comma = None,
            _ => {}
        }
        at += comment.max(1);
    }
    String::from_utf8(bytes).expect("only whole letters were blanked out")
}

struct Keys {
    wanted: fn(&str) -> bool,
}

impl<'de> Visitor<'de> for Keys {
    type Value = Map<String, Value>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(
        self,
        mut map: A,
    ) -> std::result::Result<Self::Value, A::Error> {
        let mut keys = Map::new();
        while let Some(key) = map.next_key::<String>()? {
            if keys.contains_key(&key) {
                return Err(de::Error::custom(format!("the key {} is given twice", quoted(&key))));
            }
            let value = if (self.wanted)(&key) {
                map.next_value()?
            } else {
                map.next_value::<IgnoredAny>()?;
                Value::Null
            };
            keys.insert(key, value);
        }
        Ok(keys)
    }
}

pub fn from_toml(text: &str) -> Result<Value> {
    let line = |offset: usize| 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let located = |error: toml::de::Error| {
        Error::input(format!(
            "not valid TOML: line {}: {}",
            line(error.span().map_or(0, |span| span.start)),
            error.message()
        ))
    };
    convert(&DeValue::Table(DeTable::parse(text).map_err(located)?.into_inner()))
}

fn convert(value: &DeValue) -> Result<Value> {
    // What JSON cannot hold as a number, such as `inf`, stays text, and is refused where it is used.
    let number = |text: &str| {
        text.trim_start_matches('+').parse().map_or_else(|_| Value::from(text), Value::Number)
    };
    Ok(match value {
        DeValue::String(text) => Value::from(text.as_ref()),
        DeValue::Integer(whole) if whole.radix() == 10 => number(whole.as_str()),
        DeValue::Integer(whole) => number(
            &i128::from_str_radix(whole.as_str(), whole.radix()).map_err(Error::input)?.to_string(),
        ),
        DeValue::Float(decimal) => number(decimal.as_str()),
        DeValue::Boolean(truth) => Value::from(*truth),
        DeValue::Datetime(date) => refuse!("{date} is a date; put text in quotes"),
        DeValue::Array(items) => {
            Value::Array(items.iter().map(|item| convert(item.get_ref())).collect::<Result<_>>()?)
        }
        DeValue::Table(table) => Value::Object(
            table
                .iter()
                .map(|(key, item)| Ok((key.get_ref().to_string(), convert(item.get_ref())?)))
                .collect::<Result<_>>()?,
        ),
    })
}

/// The text of a number or a string.
pub fn scalar(value: &Value) -> Result<&str> {
    match value {
        Value::Number(number) => Ok(number.as_str()),
        Value::String(text) => Ok(text),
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

/// Refuses a JSON object whose `version` is later than `newest`.
pub fn check_version(text: &str, newest: usize) -> Result<()> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: usize,
    }
    let Versioned { version } = serde_json::from_str(text)
        .map_err(|error| Error::input(format!("nocomm did not write this: {error}")))?;
    require!(
        version <= newest,
        "this has format version {version}, and this nocomm reads up to {newest}; use a later release"
    );
    Ok(())
}
