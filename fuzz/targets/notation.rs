//! Dice, formulas, ranges and claims files.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: (u8, &str)| markovq::fuzzing::notation(input.0, input.1));
