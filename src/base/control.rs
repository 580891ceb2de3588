//! What a caller passes into long work: when to stop, where to report, what is already done.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use super::error::{Error, Result};
use crate::kernel::Isa;

/// Cancellation, a time limit and progress reports for one piece of work.
///
/// Clones share the cancel switch. Work runs on the current rayon pool.
#[derive(Clone, Default)]
pub struct Control {
    cancelled: Arc<AtomicBool>,
    deadline: Option<Instant>,
    progress: Option<Arc<dyn Fn(u64, u64) + Send + Sync>>,
    ledger: Option<Arc<dyn Ledger>>,
    pub(crate) isa: Isa,
}

/// A record of the finished parts of one long computation, which makes checkpoints and shards.
pub trait Ledger: Send + Sync {
    /// Whether this process should compute a part that is not on record.
    fn owns(&self, part: usize) -> bool;
    fn recall(&self, stage: &str, part: usize) -> Option<String>;
    fn record(&self, stage: &str, part: usize, result: String) -> Result<()>;
}

/// What became of one part of a computation.
pub enum Part<R> {
    Done(R),
    /// Stopped on the way, with what it had so far.
    Cut(R),
}

/// The parts of a computation, combined.
pub struct Gathered<R> {
    pub result: R,
    /// The parts that were cut short, never started, or are another shard's.
    pub missing: Vec<usize>,
}

impl<R> Gathered<R> {
    pub fn whole(self) -> Result<R> {
        if self.missing.is_empty() { Ok(self.result) } else { Err(Error::stopped()) }
    }
}

impl Control {
    /// Stops the work `limit` from now, unless an earlier limit is already set.
    #[must_use]
    pub fn with_time_limit(mut self, limit: Duration) -> Self {
        self.deadline = self.deadline.into_iter().chain(Instant::now().checked_add(limit)).min();
        self
    }

    /// Calls `report(done, total)` from the working threads as the work goes on.
    #[must_use]
    pub fn with_progress(mut self, report: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        self.progress = Some(Arc::new(report));
        self
    }

    /// Runs the kernels on this instruction set instead of the best one. Results do not change.
    #[must_use]
    pub fn with_isa(mut self, isa: Isa) -> Self {
        self.isa = isa;
        self
    }

    /// Asks the work to stop soon. A search then returns the best that it has.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub(crate) fn with_ledger(mut self, ledger: Arc<dyn Ledger>) -> Self {
        self.ledger = Some(ledger);
        self
    }

    /// The control for a side computation, which neither reports progress nor keeps records.
    pub(crate) fn aside(&self) -> Self {
        Self { progress: None, ledger: None, ..self.clone() }
    }

    pub(crate) fn cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    pub(crate) fn stopped(&self) -> bool {
        self.cancelled() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// A copy of this control that also keeps to `limit`, if there is one.
    pub(crate) fn limited_by(&self, limit: Option<Duration>) -> Self {
        limit.map_or_else(|| self.clone(), |limit| self.clone().with_time_limit(limit))
    }

    /// This control, with `limit` if it has no time limit of its own.
    pub(crate) fn or_time_limit(self, limit: Duration) -> Self {
        if self.deadline.is_some() { self } else { self.with_time_limit(limit) }
    }

    /// Whether other processes compute some of the parts.
    pub(crate) fn is_shard(&self) -> bool {
        self.ledger.as_ref().is_some_and(|ledger| !(ledger.owns(0) && ledger.owns(1)))
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.stopped() { Err(Error::stopped()) } else { Ok(()) }
    }

    pub(crate) fn report(&self, done: u64, total: u64) {
        if let Some(report) = &self.progress {
            report(done, total);
        }
    }

    /// Computes `count` independent parts in parallel and combines them, in order, with `merge`.
    ///
    /// Parts on record are not computed again, and parts of other shards are left out. `stage`
    /// must change whenever the parts would; `scratch` makes a worker's reusable state.
    pub(crate) fn gather<S, R>(
        &self,
        stage: impl FnOnce() -> String,
        count: usize,
        scratch: impl Fn() -> S + Sync,
        compute: impl Fn(&mut S, usize) -> Result<Part<R>> + Sync,
        merge: impl Fn(R, R) -> R + Sync,
    ) -> Result<Gathered<R>>
    where
        R: Default + Send + Serialize + DeserializeOwned,
    {
        let ledger = self.ledger.as_ref().map(|ledger| (ledger, stage()));
        let finished = AtomicU64::new(0);
        let one = |state: &mut Option<S>, part: usize| {
            let recalled = ledger.as_ref().and_then(|(ledger, stage)| ledger.recall(stage, part));
            // A stage of one part is not worth sharing out, and later stages may need it.
            let foreign =
                count > 1 && ledger.as_ref().is_some_and(|(ledger, _)| !ledger.owns(part));
            let (result, missing) = match recalled.and_then(|text| serde_json::from_str(&text).ok())
            {
                Some(result) => (result, vec![]),
                None if foreign || self.stopped() => (R::default(), vec![part]),
                None => match compute(state.get_or_insert_with(&scratch), part)? {
                    Part::Cut(result) => (result, vec![part]),
                    Part::Done(result) => {
                        if let Some((ledger, stage)) = &ledger {
                            let text = serde_json::to_string(&result).map_err(Error::internal)?;
                            ledger.record(stage, part, text)?;
                        }
                        (result, vec![])
                    }
                },
            };
            self.report(finished.fetch_add(1, Relaxed) + 1, count as u64);
            Ok(Gathered { result, missing })
        };
        if count == 1 {
            return one(&mut None, 0);
        }
        let nothing = || Gathered { result: R::default(), missing: vec![] };
        // Short runs of parts keep every thread busy when the parts differ greatly in cost.
        let run = count.div_ceil(32 * rayon::current_num_threads()).max(1);
        (0..count).into_par_iter().with_max_len(run).map_init(|| None, one).try_reduce(
            nothing,
            |mut a, b| {
                a.missing.extend(b.missing);
                Ok(Gathered { result: merge(a.result, b.result), missing: a.missing })
            },
        )
    }
}
