//! Enums that users choose from by name.

/// Implements `FromStr`, which ignores case and suggests a near name, and `Display`.
macro_rules! named {
    ($type:ty, $what:literal, { $($variant:ident: $name:literal $(| $alias:literal)*),* $(,)? }) => {
        impl std::str::FromStr for $type {
            type Err = $crate::base::error::Error;

            fn from_str(text: &str) -> $crate::base::error::Result<Self> {
                match text.to_lowercase().as_str() {
                    $($name $(| $alias)* => Ok(Self::$variant),)*
                    _ => Err($crate::base::error::unknown($what, text, [$($name),*])),
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(match self {
                    $(Self::$variant => $name,)*
                })
            }
        }
    };
}

pub(crate) use named;
