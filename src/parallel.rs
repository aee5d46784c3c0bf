//! Work on several threads. Threads are scoped to one call, so the library has no pool.
//!
//! A thread that cannot be started is no error: the caller's own thread does its share.

use std::sync::{LazyLock, Mutex, PoisonError, mpsc};
use std::thread::{Builder, Scope, ScopedJoinHandle, scope};

/// Finding this reads several files on Linux.
static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// How many threads to use for `jobs` jobs, when the user asked for `wanted` (0: one for each core).
pub fn thread_count(wanted: usize, jobs: usize) -> usize {
    if jobs <= 1 || !cfg!(feature = "threads") {
        return 1;
    }
    if wanted == 0 { *CORES } else { wanted }.min(jobs)
}

/// `threads` if there is enough work to pay for starting them, and else 1.
pub fn threads_if(is_worth_it: bool, threads: usize) -> usize {
    if is_worth_it { threads } else { 1 }
}

/// Starts a thread for each job, and returns when all of them run.
///
/// Linux often queues a new thread behind its parent, where it waits for milliseconds although another core is idle. A
/// parent that sleeps until its child runs is woken on the idle core.
fn start<'s, R: Send + 's>(
    scope: &'s Scope<'s, '_>,
    jobs: impl IntoIterator<Item = impl FnOnce() -> R + Send + 's>,
) -> Vec<ScopedJoinHandle<'s, R>> {
    let (not_running, all_running) = mpsc::channel::<()>();
    let mut threads = Vec::new();
    for job in jobs {
        let not_running = not_running.clone();
        let run = move || {
            drop(not_running);
            job()
        };
        threads.extend(Builder::new().spawn_scoped(scope, run));
    }
    drop(not_running);
    // Nothing is ever sent, so this ends when the last sender is gone.
    _ = all_running.recv();
    threads
}

/// For jobs that can each use threads themselves: how many run at once, and how many threads each gets. Many jobs keep the
/// threads busy by themselves.
pub fn share(threads: usize, jobs: usize) -> (usize, usize) {
    let is_many = jobs >= 4 && jobs >= 2 * thread_count(threads, jobs);
    if is_many { (threads, 1) } else { (1, threads) }
}

/// The results of two jobs, which run side by side if there may be two threads.
pub fn both<A: Send, B>(threads: usize, mut first: impl FnMut() -> A + Send, second: impl FnOnce() -> B) -> (A, B) {
    if thread_count(threads, 2) == 1 {
        return (first(), second());
    }
    let (joined, own) = scope(|scope| {
        let (started, own) = (start(scope, [&mut first]).pop(), second());
        (
            started.map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
            own,
        )
    });
    (joined.unwrap_or_else(first), own)
}

/// `work` of each item, in the items' order.
pub fn map<T: Send, R: Send>(threads: usize, items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    map_with_states(&mut vec![(); thread_count(threads, items.len())], items, |(), item| {
        work(item)
    })
}

/// Like [`map`], with one thread for each of `states`. Each takes its items in rising order.
pub fn map_with_states<S: Send, T: Send, R: Send>(
    states: &mut [S],
    items: Vec<T>,
    work: impl Fn(&mut S, T) -> R + Sync,
) -> Vec<R> {
    let threads = states.len();
    let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
    let (states, queue) = (
        Mutex::new(states.iter_mut()),
        Mutex::new(items.into_iter().zip(&mut results)),
    );
    on_threads(threads, &|| {
        let state = take_next(&states).expect("each thread has a state");
        while let Some((item, result)) = take_next(&queue) {
            *result = Some(work(state, item));
        }
    });
    drop(queue);
    results.into_iter().flatten().collect()
}

fn take_next<I: Iterator>(shared: &Mutex<I>) -> Option<I::Item> {
    shared.lock().unwrap_or_else(PoisonError::into_inner).next()
}

/// Runs `work` on this thread and on `threads - 1` others. It is not generic, since starting threads takes much code.
#[inline(never)]
fn on_threads(threads: usize, work: &(dyn Fn() + Sync)) {
    if threads <= 1 {
        return work();
    }
    scope(|scope| {
        start(scope, vec![work; threads - 1]);
        work();
    });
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
        let (mut producers, mut receivers, produce) = (Vec::new(), Vec::new(), &produce);
        for first in 0..threads {
            let (sender, receiver) = mpsc::sync_channel(AHEAD);
            receivers.push(receiver);
            producers.push(move || {
                (first..jobs)
                    .step_by(threads)
                    .try_for_each(|job| sender.send(produce(job)).ok())
            });
        }
        start(scope, producers);
        (0..jobs).try_for_each(|job| consume(receivers[job % threads].recv().unwrap_or_else(|_| produce(job))))
    })
}
