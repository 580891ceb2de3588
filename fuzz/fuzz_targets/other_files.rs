//! Edge lists, graph6, boards, strategies, counts and matrices.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| nocomm::fuzzing::other_files(bytes));
