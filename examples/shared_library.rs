//! A device library that is loaded once, and linked into many programs, each on its own thread.
//!
//! `cargo run --example shared_library corpus/opencl-library.22.ll corpus/opencl-app.22.ll`

use std::error::Error;
use std::{env, fs, thread};

use llpost::{Module, Options, Pipeline, Source};

type Failure = Box<dyn Error + Send + Sync>;

fn build(path: &str, library: &Source) -> Result<Module, Failure> {
    let options = Options::default();
    let (program, _) = Source::new(path, fs::read(path)?)?.run(&Pipeline::new([]), &options)?;
    let (mut linked, mut report) = llpost::link([program], &[library], &options)?;
    report.append(linked.run(&Pipeline::default(), &options)?);
    report
        .warnings
        .iter()
        .for_each(|warning| eprintln!("{path}: warning: {warning}"));
    Ok(linked)
}

fn main() -> Result<(), Failure> {
    let paths: Vec<String> = env::args().skip(1).collect();
    let (library, programs) = paths
        .split_first()
        .ok_or("usage: shared_library LIBRARY.ll PROGRAM.ll...")?;
    let library = &Source::new(library, fs::read(library)?)?;
    thread::scope(|scope| {
        let jobs: Vec<_> = programs
            .iter()
            .map(|path| scope.spawn(move || build(path, library)))
            .collect();
        for (path, job) in programs.iter().zip(jobs) {
            let linked = job.join().expect("building does not panic")?;
            println!(
                "{path}: {} symbols, {} bytes",
                linked.symbols().count(),
                linked.to_bytes().len()
            );
        }
        Ok(())
    })
}
