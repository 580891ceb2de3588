//! Batches and long runs: plans, the journal, shards, and merging them.

mod checkpoint;
mod grid;
mod journal;
mod merge;
mod pivot;
mod plan;
mod report;
mod runner;
mod shard;
mod slurm;
mod task;

pub use checkpoint::{Checkpoint, Long};
pub use merge::merge;
pub use pivot::Pivot;
pub use plan::Plan;
pub use runner::{Settings, dry_run, run};
pub use shard::Shard;
pub use slurm::{Cluster, write_scripts};
