//! Checks run in a process of their own, so that a driver's crash ends one check and not the run.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use crate::check::{Blame, Case, Fault, Outcome, Tool, check, own_executable};

/// Sets an answer apart from whatever a driver or a layer prints.
const ANSWER: &str = "outcome: ";
const WITH_VKREEL: &str = "with vkreel";
const WITHOUT_VKREEL: &str = "without vkreel";
/// For one check, or one run of the program.
const TIME_LIMIT: Duration = Duration::from_secs(300);

/// Ends this process unless the result is dropped in time.
pub fn watchdog() -> Sender<()> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        if receiver.recv_timeout(TIME_LIMIT) == Err(RecvTimeoutError::Timeout) {
            eprintln!("error: no result in time");
            std::process::abort();
        }
    });
    sender
}

/// The worker's side: a case on each line of input, and its outcome on a line of output.
pub fn serve(tool: &Tool) -> Result<()> {
    // Keeps the driver's libraries loaded between replays.
    let _device = vkreel_scenes::kit::Gpu::new()?;
    let beware = |blame| {
        println!(
            "\n{}",
            if blame == Blame::Driver {
                WITHOUT_VKREEL
            } else {
                WITH_VKREEL
            }
        )
    };
    for line in std::io::stdin().lines() {
        let _watchdog = watchdog();
        let (case, suspects_driver) = serde_json::from_str(&line?)?;
        let outcome = check(tool, &case, suspects_driver, beware).map_err(|error| format!("{error:#}"));
        println!("\n{ANSWER}{}", serde_json::to_string(&outcome)?);
    }
    Ok(())
}

pub struct Worker<'a> {
    tool: &'a Tool,
    process: Option<(Child, BufReader<ChildStdout>)>,
}

impl<'a> Worker<'a> {
    pub fn new(tool: &'a Tool) -> Self {
        Self { tool, process: None }
    }

    fn start(&self) -> Result<(Child, BufReader<ChildStdout>)> {
        let mut command = Command::new(own_executable()?);
        command
            .arg("worker")
            .args(self.tool.without_vkreel.then_some("--without-vkreel"));
        if let Some(executable) = &self.tool.vkreel {
            command.arg("--vkreel").arg(executable);
        }
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(child.stdout.take().context("the worker has no output")?);
        Ok((child, output))
    }

    /// As [`check`].
    pub fn check(&mut self, case: &Case, suspects_driver: bool) -> Result<Outcome> {
        let (mut child, mut output) = self.process.take().map_or_else(|| self.start(), Ok)?;
        let input = child.stdin.as_mut().context("the worker has no input")?;
        writeln!(input, "{}", serde_json::to_string(&(case, suspects_driver))?)?;
        let mut blame = Blame::Vkreel;
        let mut lines = (&mut output)
            .lines()
            .map_while(Result::ok)
            .inspect(|line| match line.as_str() {
                WITH_VKREEL => blame = Blame::Vkreel,
                WITHOUT_VKREEL => blame = Blame::Driver,
                _ => {}
            });
        let Some(answer) = lines.find_map(|line| Some(line.strip_prefix(ANSWER)?.to_owned())) else {
            let status = child.wait()?.to_string();
            return Ok(Outcome {
                faults: vec![Fault {
                    blame,
                    ..Fault::of_message("a crash", &status)
                }],
                ..Outcome::default()
            });
        };
        self.process = Some((child, output));
        serde_json::from_str::<Result<Outcome, String>>(&answer)?.map_err(|error| anyhow!(error))
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        if let Some((mut child, _)) = self.process.take() {
            let _ = child.wait();
        }
    }
}
