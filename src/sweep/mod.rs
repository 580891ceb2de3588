//! Batches and long runs: plans, the journal, shards, and merging them.

mod checkpoint;
mod columns;
mod grid;
mod inputs;
mod journal;
mod layout;
mod ledger;
mod long_run;
mod manifest;
mod merge;
mod old_rows;
mod pivot;
mod plan;
mod record;
mod report;
mod revision;
mod runner;
mod shard;
mod slurm;
mod tables;
mod tally;
mod task;

pub use checkpoint::Checkpoint;
pub use layout::Layout;
pub use long_run::LongRun;
pub use merge::Shards;
pub use pivot::Pivot;
pub use plan::SweepPlan;
pub use runner::{CHECKPOINT_AFTER, Settings, dry_run, run};
pub use shard::Shard;
pub use slurm::{Cluster, write_scripts};
