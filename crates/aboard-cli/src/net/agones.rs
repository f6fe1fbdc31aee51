//! Telling the sidecar of Agones how the server is, by its REST calls.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::log;
use super::metronome::Metronome;

const PORT: &str = "AGONES_SDK_HTTP_PORT";
/// The sidecar may start after the server.
const STARTING: Duration = Duration::from_secs(30);
const RETRIES_A_SECOND: f64 = 4.0;
const ANSWERING: Duration = Duration::from_secs(2);
const HEALTH_PERIOD: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Sidecar {
    agent: ureq::Agent,
    url: String,
}

/// What the game's thread and the one that reports share.
#[derive(Default)]
struct Signs {
    has_ticked: AtomicBool,
    is_allocated: AtomicBool,
}

/// Reports health while the game ticks, and the shutdown when it is dropped.
pub struct Reporter {
    signs: Arc<Signs>,
    thread: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Sidecar {
    /// Waits for it to answer, and returns the game server's name too.
    pub fn find(metronome: &mut Metronome) -> Result<(Self, String)> {
        let port = std::env::var(PORT).with_context(|| format!("--agones needs {PORT}, which Agones sets"))?;
        let port: u16 = port.trim().parse().with_context(|| format!("{PORT} is not a port"))?;
        // A cluster's proxy is not for a sidecar.
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0).timeout_global(Some(ANSWERING));
        let sidecar = Self { agent: config.build().into(), url: format!("http://127.0.0.1:{port}") };
        let server = sidecar.retry(metronome, Self::game_server)?;
        let name = server["object_meta"]["name"]
            .as_str()
            .filter(|name| !name.is_empty())
            .context("the Agones sidecar gave no game server's name")?;
        Ok((sidecar, name.to_owned()))
    }

    pub fn report_ready(self, metronome: &mut Metronome) -> Result<Reporter> {
        self.retry(metronome, |sidecar| sidecar.post("ready"))?;
        let (signs, (stop, stopped)) = (Arc::<Signs>::default(), mpsc::channel());
        let seen = signs.clone();
        let thread = std::thread::spawn(move || {
            while stopped.recv_timeout(HEALTH_PERIOD) == Err(RecvTimeoutError::Timeout) {
                self.report_health(&seen).unwrap_or_else(|error| log(format_args!("Agones: {error:#}")));
            }
            self.post("shutdown").unwrap_or_else(|error| log(format_args!("Agones: {error:#}")));
        });
        Ok(Reporter { signs, thread: Some((stop, thread)) })
    }

    /// A game that hangs says nothing, and so is replaced.
    fn report_health(&self, signs: &Signs) -> Result<()> {
        let reported = if signs.has_ticked.swap(false, Ordering::Relaxed) { self.post("health") } else { Ok(()) };
        if !signs.is_allocated.load(Ordering::Relaxed) {
            signs.is_allocated.store(self.game_server()?["status"]["state"] == "Allocated", Ordering::Relaxed);
        }
        reported
    }

    fn retry<T>(&self, metronome: &mut Metronome, call: impl Fn(&Self) -> Result<T>) -> Result<T> {
        let start = Instant::now();
        while metronome.wait(RETRIES_A_SECOND) {
            let answer = call(self);
            if answer.is_ok() || start.elapsed() > STARTING {
                return answer.with_context(|| format!("no Agones sidecar answers at {}", self.url));
            }
        }
        bail!("stopped while waiting for the Agones sidecar at {}", self.url)
    }

    fn post(&self, call: &str) -> Result<()> {
        let request = self.agent.post(format!("{}/{call}", self.url)).content_type("application/json");
        request.send("{}").map(drop).with_context(|| format!("POST /{call}"))
    }

    fn game_server(&self) -> Result<Value> {
        let mut answer = self.agent.get(format!("{}/gameserver", self.url)).call().context("GET /gameserver")?;
        Ok(serde_json::from_slice(&answer.body_mut().read_to_vec()?)?)
    }
}

impl Reporter {
    pub fn note_tick(&self) {
        self.signs.has_ticked.store(true, Ordering::Relaxed);
    }

    /// Whether a matchmaker has given the server to players.
    pub fn is_allocated(&self) -> bool {
        self.signs.is_allocated.load(Ordering::Relaxed)
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.thread.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}
