//! The `hold` workloads on the standard library's `BinaryHeap`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use peers::{Hold, Options, checksum_pair};

/// Orders events by time, then by payload, in one branch-free comparison.
fn event(time: u64, payload: u64) -> Reverse<u128> {
    Reverse(u128::from(time) << 64 | u128::from(payload))
}

fn main() {
    let mut options = Options::parse();
    let Hold { pending, ops } = Hold::new(&mut options);
    let mut queue: BinaryHeap<_> = (0..pending).map(|p| event(Hold::delay(p), p)).collect();
    let mut sum = 0u64;
    let timing = options.time(|| {
        for n in pending..pending + ops {
            let Reverse(first) = queue.pop().expect("P is at least 1");
            let (time, payload) = ((first >> 64) as u64, first as u64);
            sum = sum.wrapping_add(time ^ payload);
            queue.push(event(time + 1 + Hold::delay(n), n));
        }
    });
    options.report(timing, ops, 1, &checksum_pair(sum));
}
