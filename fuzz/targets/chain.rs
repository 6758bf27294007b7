//! Every format of chain, told by its contents.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(file) = markovq::ChainFile::parse(bytes) {
        assert!(!file.chain().closed_classes().is_empty());
    }
});
