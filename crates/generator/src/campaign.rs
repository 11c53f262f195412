//! Checks a range of seeds in several processes, and sums up what they found.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, anyhow};

use crate::check::{Blame, Case, Fault, Outcome, Tool, case_of};
use crate::generate::{Device, FAMILY_SEEDS};
use crate::shrink::shrink;
use crate::worker::Worker;

/// How many seeds the summary names for each kind of fault.
const NAMED_SEEDS: usize = 8;
/// How often progress is reported.
const SEEDS_PER_REPORT: u64 = 500;

#[derive(clap::Args)]
pub struct Campaign {
    /// The first seed, and the one after the last
    #[arg(long, value_name = "A..B", value_parser = parse_seeds)]
    seeds: Range<u64>,
    /// Take only every Nth, which gives more kinds of pipeline for each seed and costs more compiling
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    step: u64,
    /// How many run at once; by default one for each core
    #[arg(long)]
    jobs: Option<usize>,
    /// Run every seed under the validation layer, and not one in ten
    #[arg(long, conflicts_with = "no_validation")]
    validate: bool,
    /// Run none under it
    #[arg(long)]
    no_validation: bool,
    /// Shrink the first seed of each kind of fault, and save it as FOLDER/SEED-N.json
    #[arg(long, value_name = "FOLDER")]
    shrink_to: Option<PathBuf>,
    #[command(flatten)]
    tool: Tool,
}

fn parse_seeds(text: &str) -> Result<Range<u64>> {
    let (first, end) = text
        .split_once("..")
        .ok_or_else(|| anyhow!("seeds are given as A..B"))?;
    Ok(first.parse()?..end.parse()?)
}

#[derive(Default)]
struct Tally {
    seeds: u64,
    failed_seeds: BTreeMap<Blame, u64>,
    kinds: BTreeMap<(Blame, String), Vec<u64>>,
    times: Outcome,
    is_device_lost: bool,
}

pub fn describe(fault: &Fault) -> String {
    let question = fault.question.iter().filter_map(|it| serde_json::to_string(it).ok());
    let lines = question.chain(fault.detail.lines().map(str::to_owned));
    lines.fold(format!("{:?}: {}", fault.blame, fault.kind), |text, line| {
        text + "\n    " + &line
    })
}

impl Campaign {
    /// Gives whom the faults are put down to.
    pub fn run(&self) -> Result<Vec<Blame>> {
        let device = Device::examine()?;
        println!("{device}");
        // One job takes a whole family, so that no two compile the same pipelines at once.
        let seeds = Vec::from_iter(self.seeds.clone().step_by(self.step as usize));
        let families = Mutex::new(seeds.chunk_by(|one, next| one / FAMILY_SEEDS == next / FAMILY_SEEDS));
        let next_family = || families.lock().unwrap_or_else(PoisonError::into_inner).next();
        let tally = Mutex::new(Tally::default());
        let job = || {
            let mut worker = Worker::new(&self.tool);
            let goes_on = |_: &&u64| !tally.lock().unwrap_or_else(PoisonError::into_inner).is_device_lost;
            let mut seeds = std::iter::from_fn(next_family).flatten().take_while(goes_on);
            seeds.try_for_each(|&seed| self.check_seed(&mut worker, &device, seed, &tally))
        };
        let jobs = self
            .jobs
            .map_or_else(|| std::thread::available_parallelism().map(usize::from), Ok)?;
        std::thread::scope(|scope| {
            let threads = Vec::from_iter((0..jobs.max(1)).map(|_| scope.spawn(job)));
            threads
                .into_iter()
                .try_for_each(|thread| thread.join().map_err(|_| anyhow!("a job panicked"))?)
        })?;
        let tally = tally.into_inner().unwrap_or_else(PoisonError::into_inner);
        tally.print();
        Ok(tally.failed_seeds.into_keys().collect())
    }

    fn check_seed(&self, worker: &mut Worker<'_>, device: &Device, seed: u64, tally: &Mutex<Tally>) -> Result<()> {
        let mut generation = Outcome::default();
        let mut case = generation.timed("generate", || case_of(seed, device));
        case.validates = self.validate || (case.validates && !self.no_validation);
        let mut outcome = worker.check(&case, true)?;
        outcome.times.extend(generation.times);
        let new_faults = tally.lock().unwrap_or_else(PoisonError::into_inner).add(seed, outcome);
        for (number, fault) in new_faults.iter().enumerate() {
            println!("seed {seed}: {}", describe(fault));
            self.save_shrunk(worker, &case, fault, format!("{seed}-{number}.json"))?;
        }
        Ok(())
    }

    fn save_shrunk(&self, worker: &mut Worker<'_>, case: &Case, fault: &Fault, name: String) -> Result<()> {
        let Some(folder) = self.shrink_to.as_ref().filter(|_| !fault.is_device_loss()) else {
            return Ok(());
        };
        let ((case, fault), path) = (shrink(worker, case, fault)?, folder.join(name));
        std::fs::create_dir_all(folder)?;
        std::fs::write(&path, serde_json::to_string(&case)? + "\n")?;
        println!("{}: {}", path.display(), describe(&fault));
        Ok(())
    }
}

impl Tally {
    /// Gives the faults of a kind that is new.
    fn add(&mut self, seed: u64, outcome: Outcome) -> Vec<Fault> {
        self.seeds += 1;
        self.is_device_lost |= outcome.faults.iter().any(Fault::is_device_loss);
        outcome
            .times
            .iter()
            .for_each(|(name, time)| self.times.add_time(name, *time));
        if let Some(fault) = outcome.faults.first() {
            *self.failed_seeds.entry(fault.blame).or_default() += 1;
        }
        if self.seeds.is_multiple_of(SEEDS_PER_REPORT) {
            println!(
                "{} seeds are done, up to about {seed}; failed: {:?}",
                self.seeds, self.failed_seeds
            );
        }
        let mut new_faults = Vec::new();
        for fault in outcome.faults {
            let seeds = self.kinds.entry((fault.blame, fault.kind.clone())).or_default();
            if seeds.is_empty() {
                new_faults.push(fault);
            } else if seeds.last() != Some(&seed) {
                println!("seed {seed}: {:?}: {}", fault.blame, fault.kind);
            } else {
                continue;
            }
            seeds.push(seed);
        }
        new_faults
    }

    fn print(&self) {
        println!("\n{:<20}{:>8}{:>14}", "stage", "runs", "ms a seed");
        for (name, (count, seconds)) in &self.times.times {
            println!("{name:<20}{count:>8}{:>14.1}", seconds * 1000.0 / self.seeds as f64);
        }
        println!();
        for ((blame, kind), seeds) in &self.kinds {
            let named = &seeds[..seeds.len().min(NAMED_SEEDS)];
            println!("{:>5} {blame:?}: {kind}, as in {named:?}", seeds.len());
        }
        if self.is_device_lost {
            println!("The device was lost, so the remaining seeds did not run.");
        }
        let [wrong, set_aside] = [Blame::Vkreel, Blame::Driver].map(|it| self.failed_seeds.get(&it).unwrap_or(&0));
        println!(
            "{} seeds: {} agree, {wrong} show a fault of vkreel's, and {set_aside} fail without vkreel",
            self.seeds,
            self.seeds - wrong - set_aside
        );
    }
}
