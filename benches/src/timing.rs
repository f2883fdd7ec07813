//! Times rivals in rounds. Each round runs every rival once, in a fresh order, so that a ratio taken within
//! a round cancels drift in the machine's speed.

use std::hint::black_box;
use std::time::{Duration, Instant};

const MIN_ROUNDS: usize = 7;

/// The seconds that one rival took in each round.
#[derive(Clone, Default)]
pub struct Samples(Vec<f64>);

impl Samples {
    pub fn seconds(&self) -> f64 {
        median(self.0.clone())
    }

    pub fn megabytes_per_second(&self, bytes: usize) -> f64 {
        bytes as f64 / 1e6 / self.seconds()
    }

    /// How many times as fast as `other` this rival is.
    pub fn speed_over(&self, other: &Self) -> f64 {
        median(self.0.iter().zip(&other.0).map(|(own, other)| other / own).collect())
    }
}

/// Calls `run` with the index of each rival, for about `budget`. Dropping what it returns is not timed.
pub fn rounds<T>(rivals: usize, budget: Duration, mut run: impl FnMut(usize) -> T) -> Vec<Samples> {
    keep_heap_warm();
    let mut samples = vec![Samples::default(); rivals];
    let mut order: Vec<_> = (0..rivals).collect();
    let (mut random, begin) = (fastrand::Rng::with_seed(4), Instant::now());
    while samples[0].0.len() < MIN_ROUNDS || begin.elapsed() < budget {
        random.shuffle(&mut order);
        for &rival in &order {
            let start = Instant::now();
            let output = black_box(run(rival));
            samples[rival].0.push(start.elapsed().as_secs_f64());
            drop(output);
            // glibc merges freed small blocks on the next large request: keep that off the next rival's clock.
            drop(black_box(Vec::<u8>::with_capacity(1 << 16)));
        }
    }
    samples
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Stops glibc from giving memory back, or a rival's page faults would depend on which one ran before it.
fn keep_heap_warm() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        unsafe extern "C" {
            safe fn mallopt(parameter: i32, value: i32) -> i32;
        }
        const M_TRIM_THRESHOLD: i32 = -1;
        const M_MMAP_MAX: i32 = -4;
        mallopt(M_TRIM_THRESHOLD, i32::MAX);
        mallopt(M_MMAP_MAX, 0);
    }
}
