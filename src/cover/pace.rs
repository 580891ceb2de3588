//! Looking at the control from loops whose steps are too short to read the clock in each.

use crate::base::control::Control;

/// The elementary steps between two looks at the control: about a millisecond.
const STRIDE: usize = 1 << 16;

/// Counts work, and looks at the control once in every stride. Less work than that always finishes.
pub struct Pace<'a> {
    control: &'a Control,
    since_last_look: usize,
}

impl<'a> Pace<'a> {
    /// Starts counting from nothing.
    pub fn new(control: &'a Control) -> Self {
        Self { control, since_last_look: 0 }
    }

    /// `None` if the work is to stop.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.since_last_look += steps;
        if self.since_last_look >= STRIDE {
            if self.control.stopped() {
                return None;
            }
            self.since_last_look = 0;
        }
        Some(())
    }
}
