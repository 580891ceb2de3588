//! Built-in games by name.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| nocomm::fuzzing::spec(&String::from_utf8_lossy(bytes)));
