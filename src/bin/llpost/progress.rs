//! What the command is doing: a spinner on a terminal once the work has lasted a second, and the times of `--time`.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::console;

const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

pub struct Progress {
    start: Instant,
    on_terminal: bool,
    times: Mutex<Vec<(&'static str, Duration)>>,
}

impl Progress {
    pub fn new() -> Self {
        Self {
            start: Instant::now(),
            on_terminal: io::stderr().is_terminal(),
            times: Mutex::default(),
        }
    }

    /// Does `work`, which prints nothing, and shows `label` meanwhile.
    pub fn working<T>(&self, label: &'static str, work: impl FnOnce() -> T) -> T {
        if !self.on_terminal {
            return work();
        }
        let (done, waiting) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let goes_on = |timeout: Duration| waiting.recv_timeout(timeout) == Err(RecvTimeoutError::Timeout);
                if goes_on(PATIENCE.saturating_sub(self.start.elapsed())) {
                    let style = ProgressStyle::with_template("{spinner} {msg} {elapsed}")
                        .unwrap_or_else(|_| ProgressStyle::default_spinner());
                    let spinner = ProgressBar::new_spinner()
                        .with_style(style)
                        .with_message(label)
                        .with_elapsed(self.start.elapsed());
                    spinner.tick();
                    while goes_on(TICK) {
                        spinner.tick();
                    }
                    spinner.finish_and_clear();
                }
            });
            let result = work();
            drop(done);
            result
        })
    }

    /// Like [`Self::working`], for a phase that the library does not time itself.
    pub fn phase<T>(&self, name: &'static str, work: impl FnOnce() -> T) -> T {
        self.timed(name, || self.working(name, work))
    }

    pub fn timed<T>(&self, name: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.record(name, start.elapsed());
        result
    }

    /// Notes a time. Each input is read and parsed in turn, and those times add up.
    pub fn record(&self, name: &'static str, time: Duration) {
        let mut times = self.times.lock().unwrap_or_else(PoisonError::into_inner);
        match times
            .iter_mut()
            .find(|(known, _)| *known == name && ["read", "scan", "parse"].contains(&name))
        {
            Some((_, sum)) => *sum += time,
            None => times.push((name, time)),
        }
    }

    pub fn print_times(&self) {
        let times = self.times.lock().unwrap_or_else(PoisonError::into_inner);
        for (name, time) in times.iter().copied().chain([("total", self.start.elapsed())]) {
            console::say(&format!("{:9.1} ms  {name}", time.as_secs_f64() * 1e3));
        }
    }
}
