//! Running the library without the GIL, while Ctrl-C still works.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use nocomm::{Control, Error, ErrorKind};
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyTimeoutError, PyValueError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// How long work may keep the calling thread, and how often signals are looked for after that.
const BRIEF: Duration = Duration::from_millis(2);
const POLL: Duration = Duration::from_millis(50);

/// A forked child has none of its parent's threads, so it must not touch rayon's global pool.
static FIRST_PROCESS: LazyLock<u32> = LazyLock::new(std::process::id);
/// The pool last used, with its process and the number of threads that was asked for.
static POOL: Mutex<Option<(u32, usize, Arc<ThreadPool>)>> = Mutex::new(None);

pub fn raise(error: Error) -> PyErr {
    match error.kind() {
        ErrorKind::Input => PyValueError::new_err(error.to_string()),
        ErrorKind::Io | ErrorKind::ClosedPipe => PyOSError::new_err(error.to_string()),
        ErrorKind::Stopped => PyTimeoutError::new_err(error.to_string()),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}

/// `threads` is 0 for all of them.
fn pool(threads: usize) -> PyResult<Arc<ThreadPool>> {
    let (mut kept, process) = (POOL.lock().unwrap(), std::process::id());
    let pool = match kept.take() {
        Some((owner, size, pool)) if (owner, size) == (process, threads) => pool,
        other => {
            std::mem::forget(other.filter(|(owner, ..)| *owner != process));
            Arc::new(
                ThreadPoolBuilder::new()
                    .num_threads(threads)
                    .build()
                    .map_err(|error| PyOSError::new_err(error.to_string()))?,
            )
        }
    };
    *kept = Some((process, threads, pool.clone()));
    Ok(pool)
}

/// Runs `work` on the pool, and cancels it if a signal handler raises.
pub fn run<R: Send>(
    py: Python,
    threads: usize,
    work: impl FnOnce(&Control) -> nocomm::Result<R> + Send,
) -> PyResult<R> {
    run_under(py, threads, &Control::default(), work)
}

/// As [`run`], for work that has a control already.
pub fn run_under<R: Send>(
    py: Python,
    threads: usize,
    control: &Control,
    work: impl FnOnce(&Control) -> nocomm::Result<R> + Send,
) -> PyResult<R> {
    let pool = pool(threads)?;
    py.detach(|| {
        let (sender, receiver) = channel();
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| _ = sender.send(work(control)));
            loop {
                match receiver.recv_timeout(POLL) {
                    Ok(result) => return result.map_err(raise),
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(PyRuntimeError::new_err("the worker panicked"));
                    }
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals()).inspect_err(|_| control.cancel())?
                    }
                }
            }
        })
    })
}

/// Handing work to another thread costs more than a textbook game does, so it is tried here first.
pub fn run_briefly_first<R: Send>(
    py: Python,
    threads: usize,
    work: impl Fn(&Control) -> nocomm::Result<R> + Sync,
) -> PyResult<R> {
    if threads == 0 && *FIRST_PROCESS == std::process::id() {
        let started = Instant::now();
        let result = py.detach(|| work(&Control::default().with_time_limit(BRIEF)));
        if started.elapsed() < BRIEF {
            return result.map_err(raise);
        }
    }
    run(py, threads, &work)
}
