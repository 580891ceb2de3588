//! Sweep plans.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| nocomm::fuzzing::plan(bytes));
