//! The long lists of a game file, gone through item by item.
//!
//! As a tree, JSON takes up to 70 times its size, so its lists are read straight from the text.

use std::fmt;

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::array::{Array, Collector};
use crate::base::error::{Error, Locate, Result, quoted, refuse, require};
use crate::formats::tree;

/// The value of a key.
#[derive(Clone, Copy)]
pub enum List<'a> {
    InTree(&'a Value),
    /// In the object that this standard JSON holds.
    InJson {
        text: &'a str,
        key: &'a str,
    },
}

pub enum Step<'a> {
    Open,
    Item(&'a Value),
    Close,
}

type Visit<'a> = &'a mut dyn FnMut(Step) -> Result<()>;

impl List<'_> {
    /// Opens the lists down to `depth` levels, and hands over all else whole.
    pub fn walk(self, depth: usize, visit: Visit) -> Result<()> {
        match self {
            Self::InTree(value) => walk_tree(value, depth, visit),
            Self::InJson { text, key } => {
                let mut walk = Walk { depth, visit, error: None };
                let mut json = serde_json::Deserializer::from_str(text);
                let walked = json.deserialize_map(Key { key, walk: &mut walk });
                walked.map_err(|error| walk.error.unwrap_or_else(|| tree::invalid_json(error)))
            }
        }
    }

    /// Lists within lists, which must form a box.
    pub fn to_array(self, key: &str) -> Result<Array> {
        let mut nest = Nest::default();
        let walked = self.walk(usize::MAX, &mut |step| nest.take(step));
        walked.at(nest
            .path
            .iter()
            .fold(key.to_owned(), |place, index| format!("{place}[{index}]")))?;
        nest.numbers.into_array(nest.lengths.into_iter().flatten().collect()).at(key)
    }

    /// Whether the value is this text.
    pub fn is(self, text: &str) -> bool {
        let mut is_text = |step: Step| match step {
            Step::Item(value) if value == text => Ok(()),
            _ => refuse!("it is something else"),
        };
        self.walk(1, &mut is_text).is_ok()
    }
}

fn walk_tree(value: &Value, depth: usize, visit: Visit) -> Result<()> {
    let Some(items) = value.as_array().filter(|_| depth > 0) else {
        return visit(Step::Item(value));
    };
    visit(Step::Open)?;
    for item in items {
        walk_tree(item, depth - 1, visit)?;
    }
    visit(Step::Close)
}

#[derive(Default)]
struct Nest {
    numbers: Collector,
    /// The length of the first list at each depth, once that is closed.
    lengths: Vec<Option<usize>>,
    /// The items so far in each open list.
    path: Vec<usize>,
    has_items: bool,
}

impl Nest {
    fn take(&mut self, step: Step) -> Result<()> {
        match step {
            Step::Open => {
                if self.path.len() == self.lengths.len() {
                    require!(!self.has_items, "expected a number, found a list");
                    self.lengths.push(None);
                }
                self.path.push(0);
                return Ok(());
            }
            Step::Item(value) => {
                let is_deepest = self.path.len() == self.lengths.len();
                require!(is_deepest, "expected a list, found {}", quoted(&value.to_string()));
                self.numbers.push(tree::scalar(value)?)?;
                self.has_items = true;
            }
            Step::Close => {
                let length = self.path.pop().expect("the list was opened");
                let first = *self.lengths[self.path.len()].get_or_insert(length);
                require!(
                    length == first,
                    "this list has {length} entries, but the first like it has {first}"
                );
            }
        }
        if let Some(items) = self.path.last_mut() {
            *items += 1;
        }
        Ok(())
    }
}

/// Finds a key in an object, and walks its value.
struct Key<'a, 'v> {
    key: &'a str,
    walk: &'a mut Walk<'v>,
}

impl<'de> Visitor<'de> for Key<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            if key == self.key {
                map.next_value_seed(&mut *self.walk)?;
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}

struct Walk<'a> {
    depth: usize,
    visit: Visit<'a>,
    /// Why `visit` stopped the walk; the parser's own errors cannot carry that.
    error: Option<Error>,
}

impl Walk<'_> {
    fn step<E: de::Error>(&mut self, step: Step) -> std::result::Result<(), E> {
        (self.visit)(step).map_err(|error| E::custom(self.error.insert(error)))
    }
}

impl<'de> DeserializeSeed<'de> for &mut Walk<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> std::result::Result<(), D::Error> {
        if self.depth == 0 {
            return self.step(Step::Item(&Value::deserialize(from)?));
        }
        from.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Walk<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or a number")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<(), A::Error> {
        self.step(Step::Open)?;
        self.depth -= 1;
        while items.next_element_seed(&mut *self)?.is_some() {}
        self.depth += 1;
        self.step(Step::Close)
    }

    /// The parser also hands over a decimal as a map, to keep its digits.
    fn visit_map<A: MapAccess<'de>>(self, map: A) -> std::result::Result<(), A::Error> {
        self.step(Step::Item(&Value::deserialize(MapAccessDeserializer::new(map))?))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> std::result::Result<(), E> {
        self.step(Step::Item(&number.into()))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> std::result::Result<(), E> {
        self.step(Step::Item(&number.into()))
    }

    fn visit_bool<E: de::Error>(self, truth: bool) -> std::result::Result<(), E> {
        self.step(Step::Item(&truth.into()))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> std::result::Result<(), E> {
        self.step(Step::Item(&text.into()))
    }

    fn visit_unit<E: de::Error>(self) -> std::result::Result<(), E> {
        self.step(Step::Item(&Value::Null))
    }
}
