//! A small bench behind NeXosim's gRPC server, for timing remote calls.
//!
//! - `Step` runs one tick of a periodic event. With the configuration `false` there is none.
//! - `ProcessEvent` on the source `add` adds an integer to a total, which the query `total` returns.
//! - `ProcessEvent` on the source `emit` with n puts the integers 0 to n - 1 in the sink `events`.

use std::error::Error;
use std::time::Duration;

use nexosim::model::{Context, Model, schedulable};
use nexosim::ports::{EventSource, Output, QuerySource, SinkState, event_queue_endpoint};
use nexosim::server;
use nexosim::simulation::{Mailbox, SimInit};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
struct Counter {
    events: Output<u64>,
    total: u64,
    ticks: bool,
}

#[Model]
impl Counter {
    #[nexosim(init)]
    async fn init(&mut self, cx: &Context<Self>) {
        if !self.ticks {
            return;
        }
        let second = Duration::from_secs(1);
        cx.schedule_periodic_event(second, second, schedulable!(Self::add), 1)
            .unwrap();
    }

    #[nexosim(schedulable)]
    fn add(&mut self, amount: u64) {
        self.total = self.total.wrapping_add(amount);
    }

    async fn emit(&mut self, count: u64) {
        for value in 0..count {
            self.events.send(value).await;
        }
    }

    async fn total(&mut self) -> u64 {
        self.total
    }
}

fn build(ticks: Option<bool>) -> Result<SimInit, Box<dyn Error>> {
    // One thread spares each call a hand-over to a worker and back.
    let mut bench = SimInit::with_num_threads(1);
    let mut counter = Counter {
        ticks: ticks.unwrap_or(true),
        ..Counter::default()
    };
    let mailbox = Mailbox::new();
    let events = event_queue_endpoint(&mut bench, SinkState::Enabled, "events")?;
    counter.events.connect_sink(events);
    EventSource::new()
        .connect(Counter::add, &mailbox)
        .bind_endpoint(&mut bench, "add")?;
    EventSource::new()
        .connect(Counter::emit, &mailbox)
        .bind_endpoint(&mut bench, "emit")?;
    QuerySource::new()
        .connect(Counter::total, &mailbox)
        .bind_endpoint(&mut bench, "total")?;
    Ok(bench.add_model(counter, mailbox, "counter"))
}

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    match words.as_slice() {
        [flag, address] if flag == "--serve" => match address.strip_prefix("unix:") {
            Some(path) => server::run_local(build, path),
            None => server::run(build, address.parse()?),
        },
        _ => Err("usage: nexosim-server --serve IP:PORT | --serve unix:PATH".into()),
    }
}
