//! Workloads in which a model holds each message for a while before passing it on.

use std::time::Duration;

use nexosim::model::{Context, Model, schedulable};
use nexosim::ports::Output;
use nexosim::simulation::Mailbox;
use peers::{grind, mix};
use serde::{Deserialize, Serialize};

use crate::bench::{Bench, SECOND, Sum, Ticker, now};

#[derive(Serialize, Deserialize)]
struct Stage {
    output: Output<u64>,
}

#[Model]
impl Stage {
    fn receive(&mut self, value: u64, cx: &Context<Self>) {
        let product = value.wrapping_mul(3).wrapping_add(1);
        cx.schedule_event(SECOND, schedulable!(Self::send), product)
            .unwrap();
    }

    #[nexosim(schedulable)]
    async fn send(&mut self, value: u64) {
        self.output.send(value).await;
    }
}

#[derive(Serialize, Deserialize)]
struct Collector {
    sum: Sum,
}

#[Model]
impl Collector {
    fn receive(&mut self, value: u64, cx: &Context<Self>) {
        self.sum.add(mix(value ^ now(cx)));
    }
}

pub fn chain(mut bench: Bench) {
    let stages = bench.options.take("N", 1_000);
    let ticks = bench.options.take("T", 5_000);
    let source = Ticker::until(ticks);
    let mut output = source.output.clone();
    for _ in 0..stages {
        let mailbox = bench.mailbox();
        output.connect(Stage::receive, &mailbox);
        output = Output::new();
        // Clones of a port share their connections.
        let output = output.clone();
        bench.add(Stage { output }, mailbox);
    }
    let mailbox = bench.mailbox();
    output.connect(Collector::receive, &mailbox);
    let sum = Sum::of_model(0);
    bench.add(Collector { sum }, mailbox);
    bench.add_source(source);
    bench.run(stages * ticks);
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Phold {
    models: u64,
    tokens: u64,
    hops: u64,
    spread: u64,
    work: u64,
    latency: u64,
}

impl Phold {
    pub const SPARSE: Self = Self {
        models: 1_024,
        tokens: 16,
        hops: 200,
        spread: 1_000_000_000,
        work: 0,
        latency: 0,
    };
    pub const DENSE: Self = Self {
        spread: 8,
        ..Self::SPARSE
    };
    pub const LARGE: Self = Self {
        models: 262_144,
        tokens: 4,
        hops: 8,
        ..Self::SPARSE
    };
    pub const WORK: Self = Self {
        hops: 20,
        work: 200,
        ..Self::DENSE
    };
    pub const LINK: Self = Self {
        models: 16_384,
        tokens: 4,
        hops: 50,
        spread: 1_000_000,
        work: 0,
        latency: 100_000,
    };
}

#[derive(Serialize, Deserialize)]
struct Node {
    outputs: [Output<(u64, u64)>; 4],
    shape: Phold,
    index: u64,
    sum: Sum,
}

#[Model]
impl Node {
    #[nexosim(init)]
    async fn init(&mut self, cx: &Context<Self>) {
        for e in 0..self.shape.tokens {
            let token = (mix(self.index * self.shape.tokens + e), self.shape.hops);
            cx.schedule_event(Duration::from_nanos(1), schedulable!(Self::receive), token)
                .unwrap();
        }
    }

    #[nexosim(schedulable)]
    fn receive(&mut self, token: (u64, u64), cx: &Context<Self>) {
        let (r, left) = token;
        self.sum.add(grind(r, self.shape.work) ^ now(cx));
        if left > 1 {
            // Connections have no latency here. Waiting longer to send saves a second event.
            let delay = Duration::from_nanos(1 + (r >> 8) % self.shape.spread + self.shape.latency);
            cx.schedule_event(delay, schedulable!(Self::send), token)
                .unwrap();
        }
    }

    #[nexosim(schedulable)]
    async fn send(&mut self, token: (u64, u64)) {
        let (r, left) = token;
        self.outputs[(r % 4) as usize]
            .send((mix(r), left - 1))
            .await;
    }
}

pub fn phold(mut bench: Bench, defaults: Phold) {
    let shape = Phold {
        models: bench.options.take("N", defaults.models),
        tokens: bench.options.take("E", defaults.tokens),
        hops: bench.options.take("H", defaults.hops),
        spread: bench.options.take("D", defaults.spread),
        work: bench.options.take("W", defaults.work),
        latency: bench.options.take("L", defaults.latency),
    };
    let mailboxes = bench.mailboxes(shape.models);
    let addresses: Vec<_> = mailboxes.iter().map(Mailbox::address).collect();
    for (index, mailbox) in (0..).zip(mailboxes) {
        let outputs = [1, 7, 61, 509].map(|stride| {
            let mut output = Output::new();
            let target = (index + stride) % shape.models;
            output.connect(Node::receive, &addresses[target as usize]);
            output
        });
        let node = Node {
            outputs,
            shape,
            index,
            sum: Sum::of_model(index),
        };
        bench.add(node, mailbox);
    }
    bench.run(shape.models * shape.tokens * shape.hops);
}
