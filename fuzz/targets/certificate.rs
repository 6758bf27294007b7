//! The checker.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(markovq::check::verify(bytes)));
