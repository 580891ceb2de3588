//! JSON and TOML as one kind of tree, with every number still as it was written.
//!
//! serde_json's own tree keeps a number's digits only with its feature `arbitrary_precision`,
//! which would break `untagged` and `flatten` in every program that uses this library.

mod cursor;
mod json;
mod toml;
mod value;

pub use self::toml::from_toml;
pub use cursor::Cursor;
pub use json::{check_version, first_json_value, from_json, keys_of_json, standard_json};
pub use value::{Map, Value, index, indices, list, scalar};

#[cfg(test)]
mod tests;
