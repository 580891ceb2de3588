//! What a benchmark ran on.

use std::fmt;

use serde::Serialize;

use crate::kernel::Isa;

#[derive(Serialize)]
pub struct Machine {
    cpu: String,
    /// Those that the CPU affinity, the quota and `--threads` allow.
    pub threads: usize,
    os: &'static str,
    isas: Vec<String>,
    version: &'static str,
}

impl Machine {
    pub fn describe() -> Self {
        // Only Linux names its processor in a file; elsewhere the architecture has to do.
        let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = info
            .lines()
            .find_map(|line| line.strip_prefix("model name")?.split_once(':'))
            .map(|(_, name)| name.trim());
        Self {
            cpu: model.unwrap_or(std::env::consts::ARCH).to_owned(),
            threads: rayon::current_num_threads(),
            os: std::env::consts::OS,
            isas: Isa::available().map(|isa| isa.to_string()).collect(),
            version: env!("CARGO_PKG_VERSION"),
        }
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}, {} threads, {} ({}); nocomm {}",
            self.cpu,
            self.threads,
            self.os,
            self.isas.join(", "),
            self.version
        )
    }
}
