//! Batches and long runs: plans, the journal, shards, and merging them.

mod checkpoint;
mod grid;
mod journal;
mod layout;
mod ledger;
mod merge;
mod old_rows;
mod pivot;
mod plan;
mod report;
mod revision;
mod runner;
mod shard;
mod slurm;
mod task;

pub use checkpoint::{Checkpoint, Long};
pub use layout::Layout;
pub use merge::Shards;
pub use pivot::Pivot;
pub use plan::Plan;
pub use runner::{CHECKPOINT_AFTER, Settings, dry_run, run};
pub use shard::Shard;
pub use slurm::{Cluster, write_scripts};
