//! Workloads driven by a tick every second.

use nexosim::model::Model;
use nexosim::ports::{Output, UniRequestor};
use nexosim::simulation::Mailbox;
use peers::{grind, mix};
use serde::{Deserialize, Serialize};

use crate::bench::{Bench, Sum, Ticker};

#[derive(Serialize, Deserialize)]
struct Receiver {
    offset: u64,
    sum: Sum,
}

#[Model]
impl Receiver {
    fn receive(&mut self, value: u64) {
        self.sum.add(mix(value + self.offset));
    }
}

pub fn broadcast(mut bench: Bench) {
    let receivers = bench.options.take("N", 1_000);
    let ticks = bench.options.take("T", 5_000);
    let mut ticker = Ticker::until(ticks);
    for offset in 0..receivers {
        let mailbox = bench.mailbox();
        ticker.output.connect(Receiver::receive, &mailbox);
        let sum = Sum::of_model(offset);
        bench.add(Receiver { offset, sum }, mailbox);
    }
    bench.add_source(ticker);
    bench.run(receivers * ticks);
}

#[derive(Serialize, Deserialize)]
struct Sender {
    output: Output<u64>,
    base: u64,
    burst: u64,
}

#[Model]
impl Sender {
    async fn tick(&mut self, k: u64) {
        for b in 0..self.burst {
            self.output.send(self.base + k * self.burst + b).await;
        }
    }
}

pub fn funnel(mut bench: Bench) {
    const SENDERS: u64 = 13;
    let groups = bench.options.take("G", 61);
    let burst = bench.options.take("B", 100);
    let ticks = bench.options.take("T", 100);
    let mut ticker = Ticker::until(ticks);
    for group in 0..groups {
        let funnel = bench.mailbox();
        for index in group * SENDERS..(group + 1) * SENDERS {
            let mut sender = Sender {
                output: Output::new(),
                base: index * 1_000_003,
                burst,
            };
            let mailbox = Mailbox::with_capacity(1);
            sender.output.connect(Receiver::receive, &funnel);
            ticker.output.connect(Sender::tick, &mailbox);
            bench.add(sender, mailbox);
        }
        let sum = Sum::of_model(group);
        bench.add(Receiver { offset: 0, sum }, funnel);
    }
    bench.add_source(ticker);
    bench.run(SENDERS * groups * burst * ticks);
}

#[derive(Serialize, Deserialize)]
struct Server;

#[Model]
impl Server {
    async fn reply(&mut self, request: u64) -> u64 {
        mix(request)
    }
}

#[derive(Serialize, Deserialize)]
struct Client {
    server: UniRequestor<u64, u64>,
    index: u64,
    sum: Sum,
}

#[Model]
impl Client {
    async fn tick(&mut self, k: u64) {
        let first = self.server.send(k + self.index).await;
        self.sum.add(self.server.send(first).await);
    }
}

pub fn query(mut bench: Bench) {
    let clients = bench.options.take("N", 64);
    let ticks = bench.options.take("T", 20_000);
    let mut ticker = Ticker::until(ticks);
    for index in 0..clients {
        let (client_mailbox, server_mailbox) = (bench.mailbox(), bench.mailbox());
        let server = UniRequestor::new(Server::reply, &server_mailbox);
        let sum = Sum::of_model(index);
        ticker.output.connect(Client::tick, &client_mailbox);
        bench.add(Client { server, index, sum }, client_mailbox);
        bench.add(Server, server_mailbox);
    }
    bench.add_source(ticker);
    bench.run(2 * clients * ticks);
}

#[derive(Serialize, Deserialize)]
struct Grinder {
    output: Output<u64>,
    index: u64,
    ring_size: u64,
    work: u64,
    sum: Sum,
}

#[Model]
impl Grinder {
    async fn tick(&mut self, k: u64) {
        let result = grind(k * self.ring_size + self.index, self.work);
        self.output.send(result).await;
    }

    fn receive(&mut self, value: u64) {
        self.sum.add(value);
    }
}

pub fn heavy(mut bench: Bench) {
    let ring_size = bench.options.take("N", 64);
    let ticks = bench.options.take("T", 500);
    let work = bench.options.take("W", 4_000);
    let mut ticker = Ticker::until(ticks);
    let mailboxes = bench.mailboxes(ring_size);
    let addresses: Vec<_> = mailboxes.iter().map(Mailbox::address).collect();
    for (index, mailbox) in (0..).zip(mailboxes) {
        let mut grinder = Grinder {
            output: Output::new(),
            index,
            ring_size,
            work,
            sum: Sum::of_model(index),
        };
        let next = &addresses[((index + 1) % ring_size) as usize];
        grinder.output.connect(Grinder::receive, next);
        ticker.output.connect(Grinder::tick, &mailbox);
        bench.add(grinder, mailbox);
    }
    bench.add_source(ticker);
    bench.run(ring_size * ticks);
}
