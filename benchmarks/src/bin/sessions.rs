//! How many sessions of eight players one core holds: real `aboard serve` processes on the first core, and their `aboard bots` on
//! the second. It needs Linux.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use benchmarks::Outcome;
use clap::Parser;

const JOINING: Duration = Duration::from_secs(5);
const MEASURED: Duration = Duration::from_secs(15);

#[derive(Parser)]
struct Options {
    /// The command, built in release
    aboard: PathBuf,
    /// The level that each session plays
    level: PathBuf,
    /// How many run at once, in each run
    #[arg(long, value_delimiter = ',', default_value = "1,8")]
    sessions: Vec<u32>,
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

impl Process {
    /// Of all its threads, with the kernel's work for them.
    fn cpu_seconds(&self) -> Outcome<f64> {
        let mut nanoseconds = 0.0;
        for thread in std::fs::read_dir(format!("/proc/{}/task", self.0.id()))? {
            let counts = std::fs::read_to_string(thread?.path().join("schedstat"))?;
            nanoseconds += counts.split(' ').next().unwrap_or_default().parse::<f64>()?;
        }
        Ok(nanoseconds / 1e9)
    }

    fn megabytes(&self) -> Outcome<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.0.id()))?;
        let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        Ok(kilobytes.ok_or("the kernel gives no peak of memory")?.parse::<f64>()? / 1e3)
    }
}

/// The server, and its players.
fn session(options: &Options) -> Outcome<(Process, Process)> {
    let on_core = |core| {
        let mut command = Command::new("taskset");
        command.args(["-c", core]).arg(&options.aboard).stdout(Stdio::piped()).stderr(Stdio::null());
        command
    };
    let (mut server, mut invite) = (Process(on_core("0").arg("serve").arg(&options.level).spawn()?), String::new());
    BufReader::new(server.0.stdout.take().ok_or("the server has no output")?).read_line(&mut invite)?;
    Ok((server, Process(on_core("1").args(["bots", &invite, "--count", "8"]).spawn()?)))
}

fn main() -> Outcome {
    let options = Options::parse();
    println!("| sessions at once | of the core, each | peak memory, each | would fill the core |\n|---|---|---|---|");
    for &count in &options.sessions {
        let mut sessions = (0..count).map(|_| session(&options)).collect::<Outcome<Vec<_>>>()?;
        std::thread::sleep(JOINING);
        let mean = |read: fn(&Process) -> Outcome<f64>| -> Outcome<f64> {
            Ok(sessions.iter().map(|it| read(&it.0)).sum::<Outcome<f64>>()? / f64::from(count))
        };
        let (before, start) = (mean(Process::cpu_seconds)?, Instant::now());
        std::thread::sleep(MEASURED);
        let share = (mean(Process::cpu_seconds)? - before) / start.elapsed().as_secs_f64();
        let memory = mean(Process::megabytes)?;
        if sessions.iter_mut().any(|(_, bots)| !matches!(bots.0.try_wait(), Ok(None))) {
            return Err("some players were disconnected".into());
        }
        println!("| {count} | {:.1}% | {memory:.0} MB | {:.0} |", 100.0 * share, share.recip());
    }
    Ok(())
}
