//! The M/M/1 queue, as a source model and a server model.

use std::collections::VecDeque;
use std::time::Duration;

use nexosim::model::{Context, Model, schedulable};
use nexosim::ports::Output;
use peers::{ARRIVAL_RATE, SERVICE_RATE, generator, mean_time_pair};
use rand::{Rng, rngs::SmallRng};
use rand_distr::Exp1;
use serde::{Deserialize, Serialize};

use crate::bench::{Bench, Sum, now};

/// At least a nanosecond, because an event must lie in the future.
fn exponential(random: &mut SmallRng, rate: f64) -> Duration {
    let draw: f64 = random.sample(Exp1);
    Duration::from_nanos(1 + (draw * (1e9 / rate)) as u64)
}

/// Models must be serializable, though this program saves none.
fn restored_generator() -> SmallRng {
    generator(0)
}

#[derive(Serialize, Deserialize)]
struct Source {
    output: Output<()>,
    yet_to_arrive: u64,
    #[serde(skip, default = "restored_generator")]
    random: SmallRng,
}

#[Model]
impl Source {
    #[nexosim(init)]
    async fn init(&mut self, cx: &Context<Self>) {
        self.schedule_arrival(cx);
    }

    #[nexosim(schedulable)]
    async fn arrive(&mut self, _: (), cx: &Context<Self>) {
        self.yet_to_arrive -= 1;
        self.schedule_arrival(cx);
        self.output.send(()).await;
    }

    fn schedule_arrival(&mut self, cx: &Context<Self>) {
        if self.yet_to_arrive > 0 {
            let gap = exponential(&mut self.random, ARRIVAL_RATE);
            cx.schedule_event(gap, schedulable!(Self::arrive), ())
                .unwrap();
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Server {
    arrival_times: VecDeque<u64>,
    total_ns: Sum,
    #[serde(skip, default = "restored_generator")]
    random: SmallRng,
}

#[Model]
impl Server {
    fn admit(&mut self, _: (), cx: &Context<Self>) {
        self.arrival_times.push_back(now(cx));
        if self.arrival_times.len() == 1 {
            self.serve(cx);
        }
    }

    #[nexosim(schedulable)]
    fn depart(&mut self, _: (), cx: &Context<Self>) {
        let arrived = self.arrival_times.pop_front().expect("someone is served");
        self.total_ns.add(now(cx) - arrived);
        if !self.arrival_times.is_empty() {
            self.serve(cx);
        }
    }

    fn serve(&mut self, cx: &Context<Self>) {
        let service = exponential(&mut self.random, SERVICE_RATE);
        cx.schedule_event(service, schedulable!(Self::depart), ())
            .unwrap();
    }
}

pub fn mm1(mut bench: Bench) {
    let customers = bench.options.take("M", 1_000_000);
    let mut source = Source {
        output: Output::new(),
        yet_to_arrive: customers,
        random: generator(1),
    };
    let server = Server {
        arrival_times: VecDeque::new(),
        total_ns: Sum::of_model(0),
        random: generator(2),
    };
    let mailbox = bench.mailbox();
    source.output.connect(Server::admit, &mailbox);
    bench.add_source(source);
    bench.add(server, mailbox);
    bench.run_with(
        customers,
        |sim| sim.run().unwrap(),
        |total_ns| mean_time_pair(total_ns as f64 / 1e9, customers),
    );
}
