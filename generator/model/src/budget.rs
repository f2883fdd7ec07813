//! Bounds an analysis in steps and never in seconds, so that builds are reproducible.

/// The steps that are left.
pub struct Budget(pub usize);

#[derive(Debug)]
pub struct OverBudget;

impl Budget {
    /// Fails if none is left afterwards.
    pub fn spend(&mut self, steps: usize) -> Result<(), OverBudget> {
        self.0 = self.0.saturating_sub(steps);
        if self.0 > 0 { Ok(()) } else { Err(OverBudget) }
    }

    /// Lets `task` spend at most `share` of them.
    pub fn lend<T>(&mut self, share: usize, task: impl FnOnce(&mut Budget) -> T) -> T {
        let mut loan = Budget(share.min(self.0));
        self.0 -= loan.0;
        let result = task(&mut loan);
        self.0 += loan.0;
        result
    }
}
