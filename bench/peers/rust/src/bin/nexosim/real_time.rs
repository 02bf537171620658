//! Workloads that involve the wall clock or another thread.

use std::thread;
use std::time::{Duration, Instant};

use nexosim::model::Model;
use nexosim::ports::{EventSinkReader, EventSource, Output, SinkState, event_queue, event_slot};
use nexosim::simulation::Simulation;
use nexosim::time::{AutoSystemClock, MonotonicTime, PeriodicTicker, SystemClock};
use peers::{checksum_pair, mix};
use serde::{Deserialize, Serialize};

use crate::bench::{Bench, Sum};

#[derive(Serialize, Deserialize)]
struct Receiver {
    done: Output<()>,
    awaited: u64,
    sum: Sum,
}

#[Model]
impl Receiver {
    async fn receive(&mut self, value: u64) {
        self.sum.add(mix(value));
        self.awaited -= 1;
        if self.awaited == 0 {
            self.done.send(()).await;
        }
    }
}

/// Another thread injects 0 to M - 1. The time runs until the last has been handled.
pub fn inject(mut bench: Bench) {
    let messages = bench.options.take("M", 1_000_000);
    // The injector is only read at a tick. `TICK` is in nanoseconds.
    let tick = Duration::from_nanos(bench.options.take("TICK", 100_000));
    let (sink, mut done) = event_slot(SinkState::Enabled);
    let mut receiver = Receiver {
        done: Output::new(),
        awaited: messages,
        sum: Sum::of_model(0),
    };
    receiver.done.connect_sink(sink);
    let mailbox = bench.mailbox();
    let input = EventSource::new()
        .connect(Receiver::receive, &mailbox)
        .register(bench.sim_init());
    bench.add(receiver, mailbox);
    let run = |sim: &mut Simulation| {
        sim.with_clock(AutoSystemClock::new(), PeriodicTicker::new(tick));
        let injector = sim.injector();
        thread::scope(|scope| {
            scope.spawn(|| (0..messages).for_each(|value| injector.inject_event(&input, value)));
            while done.try_read().is_none() {
                sim.step().unwrap();
            }
        });
    };
    bench.run_with(messages, run, checksum_pair);
}

#[derive(Serialize, Deserialize)]
struct Stopwatch {
    readings: Output<Instant>,
}

#[Model]
impl Stopwatch {
    async fn read(&mut self) {
        self.readings.send(Instant::now()).await;
    }
}

/// How long after its time on the wall clock a 1 kHz event's handler runs.
pub fn lateness(mut bench: Bench) {
    const PERIOD: Duration = Duration::from_millis(1);
    let ticks = bench.options.take("T", 2_000);
    let (sink, mut reader) = event_queue(SinkState::Enabled);
    let mut readings = Output::new();
    readings.connect_sink(sink);
    let mailbox = bench.mailbox();
    let input = EventSource::new()
        .connect(Stopwatch::read, &mailbox)
        .register(bench.sim_init());
    bench.add(Stopwatch { readings }, mailbox);
    // The margin keeps the time taken to start out of the first tick's lateness.
    let origin = Instant::now() + 10 * PERIOD;
    let run = |sim: &mut Simulation| {
        sim.with_tickless_clock(SystemClock::from_instant(MonotonicTime::EPOCH, origin));
        sim.scheduler()
            .schedule_periodic_event(PERIOD, PERIOD, &input, ())
            .unwrap();
        sim.step_until(PERIOD * ticks as u32).unwrap();
    };
    bench.run_with(ticks, run, |_| {
        let mut late: Vec<u128> = (1..=ticks as u32)
            .map(|k| {
                (reader.try_read().expect("a reading a tick") - (origin + PERIOD * k)).as_nanos()
            })
            .collect();
        late.sort_unstable();
        let percentile = |p: usize| late[late.len() * p / 100];
        format!("median_ns={} p99_ns={}", percentile(50), percentile(99))
    });
}
