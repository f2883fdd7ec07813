//! Shows on a terminal that a long step is still running.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// A step that is over by then shows nothing.
const TICK: Duration = Duration::from_millis(400);

/// Runs `step`, which must print nothing, beside a line that says what is being done and for how long.
pub fn during<T>(doing: &str, step: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return step();
    }
    let (running, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let (start, mut shown) = (Instant::now(), String::new());
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                shown = format!("{doing}... {:.1} s", start.elapsed().as_secs_f32());
                _ = write!(io::stderr(), "\r{shown}");
            }
            if !shown.is_empty() {
                _ = write!(io::stderr(), "\r{}\r", " ".repeat(shown.len()));
            }
        });
        let _running = running;
        step()
    })
}
