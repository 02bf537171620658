//! What every Rust peer shares: the command line, the result line and the mixing function.

use std::collections::HashMap;
use std::time::{Duration, Instant};
use std::{env, fs, process};

use rand::{SeedableRng, rngs::SmallRng};

/// The M/M/1 queue's customers a second.
pub const ARRIVAL_RATE: f64 = 0.9;
/// The M/M/1 queue's services a second.
pub const SERVICE_RATE: f64 = 1.0;

/// One SplitMix64 step.
#[inline]
pub fn mix(x: u64) -> u64 {
    let z = x.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}

/// Applies `mix` the given number of times.
#[inline]
pub fn grind(x: u64, times: u64) -> u64 {
    (0..times).fold(x, |x, _| mix(x))
}

/// A fast generator for the given stream of random numbers.
pub fn generator(stream: u64) -> SmallRng {
    SmallRng::seed_from_u64(stream)
}

/// Ends the program over a bad command line.
pub fn refuse(reason: &str) -> ! {
    eprintln!("{reason}\nusage: WORKLOAD [NAME=VALUE ...] [--threads N]");
    process::exit(2)
}

/// The parsed command line.
pub struct Options {
    pub workload: String,
    pub threads: usize,
    parameters: HashMap<String, u64>,
    began: Instant,
}

impl Options {
    pub fn parse() -> Self {
        let number = |text: &str| -> u64 {
            text.parse()
                .unwrap_or_else(|_| refuse(&format!("'{text}' is not a whole number")))
        };
        let mut words = env::args().skip(1);
        let mut options = Self {
            workload: words.next().unwrap_or_else(|| refuse("no workload given")),
            threads: 1,
            parameters: HashMap::new(),
            began: Instant::now(),
        };
        while let Some(word) = words.next() {
            if word == "--threads" {
                options.threads = number(&words.next().unwrap_or_default()) as usize;
            } else if let Some((name, value)) = word.split_once('=') {
                options.parameters.insert(name.into(), number(value));
            } else {
                refuse(&format!("unknown option '{word}'"));
            }
        }
        options
    }

    /// Consumes a parameter, so that `time` can refuse those that no one asked for.
    pub fn take(&mut self, name: &str, default: u64) -> u64 {
        self.parameters.remove(name).unwrap_or(default)
    }

    pub fn refuse_workload(&self) -> ! {
        refuse(&format!("unknown workload '{}'", self.workload))
    }

    /// Times `run`. All that came before it counts as building the bench.
    pub fn time(&self, run: impl FnOnce()) -> Timing {
        if let Some(name) = self.parameters.keys().next() {
            refuse(&format!("{} has no parameter '{name}'", self.workload));
        }
        let start = Instant::now();
        run();
        Timing {
            run: start.elapsed(),
            build: start - self.began,
        }
    }

    /// Prints the result line, which ends with the workload's own `outcome` pairs.
    pub fn report(&self, timing: Timing, ops: u64, models: u64, outcome: &str) {
        println!(
            "workload={} threads={} ns_per_op={:.2} build_ns_per_model={:.0} peak_rss_bytes={} {outcome}",
            self.workload,
            self.threads,
            timing.run.as_nanos() as f64 / ops as f64,
            timing.build.as_nanos() as f64 / models as f64,
            peak_rss_bytes(),
        );
    }
}

pub struct Timing {
    build: Duration,
    run: Duration,
}

pub fn checksum_pair(checksum: u64) -> String {
    format!("checksum={checksum:016x}")
}

pub fn mean_time_pair(total_seconds: f64, customers: u64) -> String {
    format!("mean_time={:.4}", total_seconds / customers as f64)
}

fn peak_rss_bytes() -> u64 {
    let status = fs::read_to_string("/proc/self/status").expect("Linux reports memory here");
    let mut words = status.split_whitespace().skip_while(|&w| w != "VmHWM:");
    let kibibytes: u64 = words.nth(1).and_then(|w| w.parse().ok()).expect("VmHWM");
    kibibytes * 1024
}

/// The size of `hold` or `hold-large`.
pub struct Hold {
    pub pending: u64,
    pub ops: u64,
}

impl Hold {
    pub fn new(options: &mut Options) -> Self {
        let pending = match options.workload.as_str() {
            "hold" => 1_000,
            "hold-large" => 1_000_000,
            _ => options.refuse_workload(),
        };
        Self {
            pending: options.take("P", pending),
            ops: options.take("M", 10_000_000),
        }
    }

    /// The random part of the time of the event with this payload.
    #[inline]
    pub fn delay(payload: u64) -> u64 {
        mix(payload) % 1_000_000
    }
}
