//! Visits all of a module's symbols or nodes, on several threads.

use crate::ir::{Module, Symbol};
use crate::parallel;

/// How many symbols a thread takes at a time. A small module is one job, and starts no thread.
pub const SYMBOLS_PER_JOB: usize = 256;

/// Lets `edit` work on every one of `entities`, in parallel.
pub fn for_each_in<T: Send>(entities: &mut [Option<T>], per_job: usize, threads: usize, edit: impl Fn(&mut T) + Sync) {
    // After a sweep most slots of a library are empty, so jobs are cut from the occupied ones.
    let mut present: Vec<&mut T> = entities.iter_mut().flatten().collect();
    parallel::map(threads, present.chunks_mut(per_job).collect(), |job| {
        job.iter_mut().for_each(|entity| edit(entity))
    });
}

/// Lets `edit` work on every symbol, in parallel.
pub fn for_each_symbol(module: &mut Module, threads: usize, edit: impl Fn(&mut Symbol) + Sync) {
    for_each_in(module.symbols.slots_mut(), SYMBOLS_PER_JOB, threads, |symbol| {
        edit(symbol)
    });
}
