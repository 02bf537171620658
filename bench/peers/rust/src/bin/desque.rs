//! The `hold` workloads and `mm1` on the `desque` crate.

use std::collections::VecDeque;

use desque::serial::{Event, Simulation};
use desque::{Result, SimState};
use peers::{ARRIVAL_RATE, Hold, Options, SERVICE_RATE, checksum_pair, generator, mean_time_pair};
use rand::{Rng, rngs::SmallRng};
use rand_distr::Exp1;

struct Holder {
    next_payload: u64,
    last_payload: u64,
    sum: u64,
}

impl SimState<u64> for Holder {
    fn is_complete(&self, _: &u64) -> bool {
        self.next_payload > self.last_payload
    }
}

#[derive(Debug)]
struct Payload(u64);

impl Event<Holder, u64> for Payload {
    fn execute(&mut self, sim: &mut Simulation<Holder, u64>) -> Result {
        let now = *sim.current_time();
        let holder = sim.state_mut();
        let payload = holder.next_payload;
        holder.next_payload += 1;
        holder.sum = holder.sum.wrapping_add(now ^ self.0);
        sim.schedule(Payload(payload), now + 1 + Hold::delay(payload))
    }
}

fn hold(mut options: Options) -> Result {
    let Hold { pending, ops } = Hold::new(&mut options);
    let holder = Holder {
        next_payload: pending,
        last_payload: pending + ops - 1,
        sum: 0,
    };
    let mut sim = Simulation::new(holder, 0);
    for payload in 0..pending {
        sim.schedule(Payload(payload), Hold::delay(payload))?;
    }
    let timing = options.time(|| sim.run().expect("no event lies in the past"));
    options.report(timing, ops, 1, &checksum_pair(sim.state().sum));
    Ok(())
}

struct Shop {
    random: SmallRng,
    yet_to_arrive: u64,
    arrival_times: VecDeque<u64>,
    total_ns: u64,
}

impl SimState<u64> for Shop {}

type ShopSim = Simulation<Shop, u64>;

fn schedule_at_rate(
    sim: &mut ShopSim,
    event: impl Event<Shop, u64> + 'static,
    rate: f64,
) -> Result {
    let draw: f64 = sim.state_mut().random.sample(Exp1);
    sim.schedule_with_delay(event, (draw * (1e9 / rate)) as u64)
}

#[derive(Debug)]
struct Arrival;

impl Event<Shop, u64> for Arrival {
    fn execute(&mut self, sim: &mut ShopSim) -> Result {
        let now = *sim.current_time();
        sim.state_mut().arrival_times.push_back(now);
        sim.state_mut().yet_to_arrive -= 1;
        if sim.state().arrival_times.len() == 1 {
            schedule_at_rate(sim, Departure, SERVICE_RATE)?;
        }
        if sim.state().yet_to_arrive > 0 {
            schedule_at_rate(sim, Arrival, ARRIVAL_RATE)?;
        }
        Ok(())
    }
}

#[derive(Debug)]
struct Departure;

impl Event<Shop, u64> for Departure {
    fn execute(&mut self, sim: &mut ShopSim) -> Result {
        let now = *sim.current_time();
        let shop = sim.state_mut();
        shop.total_ns += now - shop.arrival_times.pop_front().expect("someone is served");
        if !shop.arrival_times.is_empty() {
            schedule_at_rate(sim, Departure, SERVICE_RATE)?;
        }
        Ok(())
    }
}

fn mm1(mut options: Options) -> Result {
    let customers = options.take("M", 1_000_000);
    let shop = Shop {
        random: generator(1),
        yet_to_arrive: customers,
        arrival_times: VecDeque::new(),
        total_ns: 0,
    };
    let mut sim = Simulation::new(shop, 0);
    schedule_at_rate(&mut sim, Arrival, ARRIVAL_RATE)?;
    let timing = options.time(|| sim.run().expect("no event lies in the past"));
    let outcome = mean_time_pair(sim.state().total_ns as f64 / 1e9, customers);
    options.report(timing, customers, 2, &outcome);
    Ok(())
}

fn main() -> Result {
    let options = Options::parse();
    match options.workload.as_str() {
        "mm1" => mm1(options),
        _ => hold(options),
    }
}
