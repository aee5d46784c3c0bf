//! Work on several threads. Threads are scoped to one call, so the library has no pool and no global state.
//!
//! A thread that cannot be started is no error: the caller's own thread does its share.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread::{Builder, scope};

/// How many threads to use for `jobs` jobs, when the user asked for `wanted` (0: one for each core).
pub fn thread_count(wanted: usize, jobs: usize) -> usize {
    if jobs <= 1 || !cfg!(feature = "threads") {
        return 1;
    }
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    if wanted == 0 { cores() } else { wanted }.min(jobs)
}

/// Runs `work` once for each job, each time with the state of the thread that took it. There is one thread
/// for each of `states`, and each takes its jobs in rising order.
pub fn with_states<S: Send>(states: &mut [S], jobs: usize, work: impl Fn(&mut S, usize) + Sync) {
    let next = AtomicUsize::new(0);
    let take_jobs = |state: &mut S| {
        let claimed = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        claimed.take_while(|&job| job < jobs).for_each(|job| work(state, job));
    };
    let Some((own, others)) = states.split_first_mut() else { return };
    if others.is_empty() {
        return take_jobs(own);
    }
    scope(|scope| {
        for state in others {
            let _ = Builder::new().spawn_scoped(scope, || take_jobs(state));
        }
        take_jobs(own);
    });
}

/// `work` of each item, in the items' order.
pub fn map<T: Send, R: Send>(threads: usize, items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let threads = thread_count(threads, items.len());
    if threads == 1 {
        return items.into_iter().map(work).collect();
    }
    let slots: Vec<Mutex<Option<T>>> = items.into_iter().map(|item| Mutex::new(Some(item))).collect();
    let mut results: Vec<Vec<(usize, R)>> = (0..threads).map(|_| Vec::new()).collect();
    with_states(&mut results, slots.len(), |results, job| {
        let item = slots[job].lock().unwrap_or_else(PoisonError::into_inner).take();
        results.extend(item.map(|item| (job, work(item))));
    });
    let mut results: Vec<(usize, R)> = results.into_iter().flatten().collect();
    results.sort_by_key(|(job, _)| *job);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Produces the results of `jobs` jobs side by side and consumes them in order, holding only a few at a time.
pub fn stream<R: Send, E>(
    threads: usize,
    jobs: usize,
    produce: impl Fn(usize) -> R + Sync,
    mut consume: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    const AHEAD: usize = 4;
    let threads = thread_count(threads, jobs);
    if threads == 1 {
        return (0..jobs).try_for_each(|job| consume(produce(job)));
    }
    scope(|scope| {
        let produce = &produce;
        let start = |first: usize| {
            let (sender, receiver) = mpsc::sync_channel(AHEAD);
            let work = move || (first..jobs).step_by(threads).try_for_each(|job| sender.send(produce(job)).ok());
            let _ = Builder::new().spawn_scoped(scope, work);
            receiver
        };
        let receivers: Vec<mpsc::Receiver<R>> = (0..threads).map(start).collect();
        (0..jobs).try_for_each(|job| consume(receivers[job % threads].recv().unwrap_or_else(|_| produce(job))))
    })
}
