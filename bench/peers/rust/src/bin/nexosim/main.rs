//! The workloads on the `nexosim` crate.
//!
//! Each workload defaults to the mailbox size at which it runs fastest. `MAILBOX=n` tries another.

mod bench;
mod delayed;
mod immediate;
mod mm1;
mod real_time;
mod ticked;

use bench::Bench;
use delayed::Phold;
use peers::Options;

fn main() {
    let options = Options::parse();
    match options.workload.clone().as_str() {
        "pingpong" => immediate::pingpong(Bench::new(options, 1)),
        "pinball" => immediate::pinball(Bench::new(options, 16)),
        "funnel" => ticked::funnel(Bench::new(options, 128)),
        "broadcast" => ticked::broadcast(Bench::new(options, 2)),
        "query" => ticked::query(Bench::new(options, 1)),
        "heavy" => ticked::heavy(Bench::new(options, 2)),
        "chain" => delayed::chain(Bench::new(options, 2)),
        "phold" => delayed::phold(Bench::new(options, 1), Phold::SPARSE),
        "phold-dense" => delayed::phold(Bench::new(options, 4), Phold::DENSE),
        "phold-large" => delayed::phold(Bench::new(options, 1), Phold::LARGE),
        "phold-work" => delayed::phold(Bench::new(options, 4), Phold::WORK),
        "phold-link" => delayed::phold(Bench::new(options, 1), Phold::LINK),
        "mm1" => mm1::mm1(Bench::new(options, 1)),
        "inject" => real_time::inject(Bench::new(options, 1024)),
        "lateness" => real_time::lateness(Bench::new(options, 1)),
        _ => options.refuse_workload(),
    }
}
