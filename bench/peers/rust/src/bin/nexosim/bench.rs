//! Assembling, running and reporting a bench, and the models that several workloads use.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use nexosim::model::{Context, Model, ProtoModel, schedulable};
use nexosim::ports::Output;
use nexosim::simulation::{Mailbox, SimInit, Simulation};
use nexosim::time::MonotonicTime;
use peers::{Options, checksum_pair};
use serde::{Deserialize, Serialize};

pub const SECOND: Duration = Duration::from_secs(1);

/// Nanoseconds since the start.
pub fn now<M: Model>(cx: &Context<M>) -> u64 {
    let time = cx.time();
    time.as_secs() as u64 * 1_000_000_000 + u64::from(time.subsec_nanos())
}

static CHECKSUM: AtomicU64 = AtomicU64::new(0);

/// A model's sum. It joins the checksum when the simulation is dropped, at no cost to the run.
#[derive(Serialize, Deserialize)]
pub struct Sum {
    weight: u64,
    value: u64,
}

impl Sum {
    pub fn of_model(index: u64) -> Self {
        Self {
            weight: 2 * index + 1,
            value: 0,
        }
    }

    pub fn add(&mut self, term: u64) {
        self.value = self.value.wrapping_add(term);
    }
}

impl Drop for Sum {
    fn drop(&mut self) {
        CHECKSUM.fetch_add(self.weight.wrapping_mul(self.value), Relaxed);
    }
}

/// Sends k at k seconds. One ticker for all is faster than a periodic event on each model.
#[derive(Serialize, Deserialize)]
pub struct Ticker {
    pub output: Output<u64>,
    last: u64,
}

#[Model]
impl Ticker {
    pub fn until(last: u64) -> Self {
        Self {
            output: Output::new(),
            last,
        }
    }

    #[nexosim(init)]
    async fn init(&mut self, cx: &Context<Self>) {
        cx.schedule_event(SECOND, schedulable!(Self::tick), 1)
            .unwrap();
    }

    #[nexosim(schedulable)]
    async fn tick(&mut self, k: u64, cx: &Context<Self>) {
        if k < self.last {
            cx.schedule_event(SECOND, schedulable!(Self::tick), k + 1)
                .unwrap();
        }
        self.output.send(k).await;
    }
}

pub struct Bench {
    pub options: Options,
    init: Option<SimInit>,
    mailbox_size: usize,
    models: u64,
}

impl Bench {
    pub fn new(mut options: Options, best_mailbox_size: u64) -> Self {
        Self {
            init: Some(SimInit::with_num_threads(options.threads)),
            mailbox_size: options.take("MAILBOX", best_mailbox_size) as usize,
            models: 0,
            options,
        }
    }

    pub fn mailbox<M: Model>(&self) -> Mailbox<M> {
        Mailbox::with_capacity(self.mailbox_size)
    }

    pub fn mailboxes<M: Model>(&self, count: u64) -> Vec<Mailbox<M>> {
        (0..count).map(|_| self.mailbox()).collect()
    }

    pub fn sim_init(&mut self) -> &mut SimInit {
        self.init.as_mut().expect("the bench has not started")
    }

    pub fn add<P: ProtoModel>(&mut self, model: P, mailbox: Mailbox<P::Model>) {
        let name = self.models.to_string();
        self.init = self.init.take().map(|i| i.add_model(model, mailbox, &name));
        self.models += 1;
    }

    /// Adds a model to which no other sends.
    pub fn add_source<P: ProtoModel>(&mut self, model: P) {
        self.add(model, Mailbox::with_capacity(1));
    }

    pub fn start(&mut self) -> Simulation {
        let init = self.init.take().expect("the bench has not started");
        init.init(MonotonicTime::EPOCH).unwrap()
    }

    /// Runs until nothing is left, and reports the checksum.
    pub fn run(self, ops: u64) {
        self.run_with(ops, |sim| sim.run().unwrap(), checksum_pair);
    }

    /// Times `run`, and reports what `outcome` makes of the checksum.
    pub fn run_with(
        mut self,
        ops: u64,
        run: impl FnOnce(&mut Simulation),
        outcome: impl FnOnce(u64) -> String,
    ) {
        let mut sim = self.start();
        let timing = self.options.time(|| run(&mut sim));
        drop(sim);
        let outcome = outcome(CHECKSUM.load(Relaxed));
        self.options.report(timing, ops, self.models, &outcome);
    }
}
