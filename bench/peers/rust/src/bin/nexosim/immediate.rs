//! Workloads in which every message passes within one instant.

use nexosim::model::{Context, Model, schedulable};
use nexosim::ports::Output;
use nexosim::simulation::Mailbox;
use peers::mix;
use serde::{Deserialize, Serialize};

use crate::bench::{Bench, SECOND, Sum, Ticker};

#[derive(Serialize, Deserialize)]
struct Player {
    output: Output<u64>,
    sum: Sum,
}

#[Model]
impl Player {
    async fn receive(&mut self, value: u64) {
        self.sum.add(mix(value));
        if value > 1 {
            self.output.send(value - 1).await;
        }
    }
}

pub fn pingpong(mut bench: Bench) {
    let messages = bench.options.take("M", 5_000_000);
    let mailboxes = bench.mailboxes(2);
    let addresses: Vec<_> = mailboxes.iter().map(Mailbox::address).collect();
    for (i, mailbox) in mailboxes.into_iter().enumerate() {
        let mut output = Output::new();
        output.connect(Player::receive, &addresses[1 - i]);
        let sum = Sum::of_model(i as u64);
        bench.add(Player { output, sum }, mailbox);
    }
    let mut serve = Ticker::until(1);
    serve
        .output
        .map_connect(move |_| messages, Player::receive, &addresses[0]);
    bench.add_source(serve);
    bench.run(messages);
}

const GROUP: u64 = 13;

#[derive(Serialize, Deserialize)]
struct Bumper {
    /// Output k leads to the model k + 1 places further round the group.
    outputs: [Output<(u64, u64)>; GROUP as usize - 1],
    place: u64,
    visitors: Vec<(u64, u64)>,
    sum: Sum,
}

#[Model]
impl Bumper {
    #[nexosim(init)]
    async fn init(&mut self, cx: &Context<Self>) {
        for visitor in self.visitors.drain(..) {
            cx.schedule_event(SECOND, schedulable!(Self::receive), visitor)
                .unwrap();
        }
    }

    #[nexosim(schedulable)]
    async fn receive(&mut self, visitor: (u64, u64)) {
        let (r, left) = visitor;
        self.sum.add(r ^ self.place);
        if left > 1 {
            let output = &mut self.outputs[((r >> 32) % (GROUP - 1)) as usize];
            output.send((mix(r), left - 1)).await;
        }
    }
}

pub fn pinball(mut bench: Bench) {
    let groups = bench.options.take("G", 61);
    let visitors = bench.options.take("V", 17);
    let hops = bench.options.take("H", 5_000);
    for group in 0..groups {
        let mailboxes = bench.mailboxes(GROUP);
        let addresses: Vec<_> = mailboxes.iter().map(Mailbox::address).collect();
        for (place, mailbox) in (0..).zip(mailboxes) {
            let mut bumper = Bumper {
                outputs: Default::default(),
                place,
                visitors: (place..visitors)
                    .step_by(GROUP as usize)
                    .map(|j| (mix(group * visitors + j), hops))
                    .collect(),
                sum: Sum::of_model(group * GROUP + place),
            };
            for (target, output) in (place + 1..).zip(&mut bumper.outputs) {
                output.connect(Bumper::receive, &addresses[(target % GROUP) as usize]);
            }
            bench.add(bumper, mailbox);
        }
    }
    bench.run(groups * visitors * hops);
}
