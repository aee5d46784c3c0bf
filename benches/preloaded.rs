//! Prints the median seconds that it takes to link and prune a program against a library that is already loaded.
//! `benches/compare.py` runs it as `cargo bench --bench preloaded -- PROGRAM LIBRARY`.

use std::error::Error;
use std::time::Instant;

use llpost::{Module, Options, Pipeline, Source};

fn main() -> Result<(), Box<dyn Error>> {
    const RUNS: usize = 51;
    let paths: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();
    let [program, library] = &paths[..] else {
        return Err("usage: preloaded PROGRAM LIBRARY".into());
    };
    let (program, library) = (std::fs::read(program)?, Source::new(library, std::fs::read(library)?)?);
    let options = Options::default();
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let start = Instant::now();
        let (mut linked, _) = llpost::link([Module::parse(&program)?], &[&library], &options)?;
        linked.run(&Pipeline::default(), &options)?;
        std::hint::black_box(linked.to_bytes());
        times.push(start.elapsed());
    }
    times.sort();
    println!("{}", times[RUNS / 2].as_secs_f64());
    Ok(())
}
