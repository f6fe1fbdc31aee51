//! A token bucket.

/// How much of something may be done: so much a second, after a burst.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rate {
    pub per_second: f64,
    pub burst: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    rate: Rate,
    left: f64,
}

impl Allowance {
    pub fn new(rate: Rate) -> Self {
        Self { rate, left: rate.burst }
    }

    /// Lets a tick pass.
    pub fn refill(&mut self, tick_rate: f64) {
        self.left = (self.left + self.rate.per_second / tick_rate).min(self.rate.burst);
    }

    /// False, and nothing is spent, if there is not that much.
    pub fn spend(&mut self, amount: f64) -> bool {
        let is_enough = amount <= self.left;
        if is_enough {
            self.left -= amount;
        }
        is_enough
    }
}
