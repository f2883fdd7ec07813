//! TOML's own ABNF beside the crates that read TOML by hand: validation against `toml_parser`'s events, and the tree
//! against `toml`'s `DeTable`. `TOML_ABNF` must name that file when this is built.

use benches::markdown::print_table;
use benches::timing;
use std::any::Any;
use std::time::Duration;
use std::{env, fs, io};
use toml::de::DeTable;
use toml_parser::parser::{Event, parse_document};

include!(concat!(env!("OUT_DIR"), "/toml_abnf.rs"));

const LOCK_FILE_BYTES: usize = 500_000;

/// The packages of this folder's lock file, again and again.
fn lock_file() -> String {
    let lock = include_str!("../../Cargo.lock");
    let (head, packages) = lock.split_at(lock.find("[[package]]").expect("a lock file has packages"));
    head.to_owned() + &format!("{packages}\n").repeat(LOCK_FILE_BYTES / packages.len())
}

fn count_events(text: &str) -> usize {
    let (mut events, mut error) = (0, None);
    parse_document(&toml_parser::Source::new(text).lex().into_vec(), &mut |_: Event| events += 1, &mut error);
    assert_eq!(error, None::<toml_parser::ParseError>);
    events
}

fn rows((label, text): (String, String)) -> [Vec<String>; 2] {
    let text = &*text.leak();
    assert_eq!(toml_abnf::tree::toml(text).errors(), []);
    let samples = timing::rounds(4, Duration::from_secs(4), |rival| match rival {
        0 => Box::new(toml_abnf::toml(text).is_ok().then_some(()).expect("parsegen accepts it"))
            as Box<dyn Any>,
        1 => Box::new(count_events(text)),
        2 => Box::new(toml_abnf::tree::toml(text)),
        _ => Box::new(DeTable::parse(text).expect("the crate accepts it")),
    });
    [(0, "validated", "toml_parser"), (2, "to a tree", "toml")].map(|(ours, work, peer)| {
        let [own, theirs] =
            [ours, ours + 1].map(|it| format!("{:.0}", samples[it].megabytes_per_second(text.len())));
        let ratio = format!("{:.2}", samples[ours].speed_over(&samples[ours + 1]));
        vec![format!("{label}, {} KB, {work}", text.len() / 1000), own, peer.to_owned(), theirs, ratio]
    })
}

fn main() -> io::Result<()> {
    let mut inputs = vec![("A lock file".to_owned(), lock_file())];
    for path in env::args().skip(1) {
        inputs.push((path.clone(), fs::read_to_string(path)?));
    }
    let rows = Vec::from_iter(inputs.into_iter().flat_map(rows));
    print_table(&["Work", "parsegen, MB/s", "Peer", "Its MB/s", "parsegen's speed over it"], &rows);
    Ok(())
}
