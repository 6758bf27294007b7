//! The files beside a chain, and the arguments that name its states.
#![no_main]

const CHAIN: &str = "3 5\n0 0 1/2 wait\n0 1 1/8 walk\n0 1 3/8 ride\n1 2 1\n2 2 1\n";

libfuzzer_sys::fuzz_target!(|input: (u8, &str)| {
    let (kind, text) = input;
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let write = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).expect("it can be written")
    };
    write("m.tra", CHAIN);
    write("m.sta", "(x,ok)\n0:(0,false)\n1:(5,false)\n2:(5,true)\n");
    let mut words = ["reach", "m.tra", "--target", "2"]
        .map(String::from)
        .to_vec();
    match kind % 7 {
        0 => words[3] = text.into(),
        1 => words.push(format!("--from={text}")),
        2 => {
            write("pay.csv", text);
            words.push("--reward=pay.csv".into());
        }
        other => write(
            ["m.lab", "m.sta", "m.srew", "m.rew"][usize::from(other) - 3],
            text,
        ),
    }
    markovq::fuzzing::command(&words, folder.path());
});
