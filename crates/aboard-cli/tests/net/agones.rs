//! `aboard serve --agones` beside a stand-in for the sidecar.

use std::net::UdpSocket;
use std::sync::{Arc, Mutex};

use super::*;

#[derive(Default)]
struct Cluster {
    /// Each POST's path.
    calls: Vec<String>,
    /// Requests that fail first, as while the sidecar starts.
    failures: u32,
    is_allocated: bool,
}

struct Pod {
    folder: TempDir,
    cluster: Arc<Mutex<Cluster>>,
    server: Server,
    address: String,
}

fn sidecar(cluster: Arc<Mutex<Cluster>>) -> u16 {
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let port = server.server_addr().to_ip().unwrap().port();
    std::thread::spawn(move || {
        for mut request in server.incoming_requests() {
            let (mut cluster, body) = (cluster.lock().unwrap(), std::io::read_to_string(request.as_reader()).unwrap());
            let state = if cluster.is_allocated { "Allocated" } else { "Ready" };
            let (status, answer) = match (request.method().as_str(), request.url(), body.as_str()) {
                _ if cluster.failures > 0 => (503, String::new()),
                ("GET", "/gameserver", _) => {
                    (200, format!(r#"{{"object_meta":{{"name":"fleet-1"}},"status":{{"state":"{state}"}}}}"#))
                }
                ("POST", path @ ("/ready" | "/health" | "/shutdown"), "{}") => {
                    cluster.calls.push(path.into());
                    (200, "{}".into())
                }
                _ => (404, String::new()),
            };
            cluster.failures = cluster.failures.saturating_sub(1);
            request.respond(tiny_http::Response::from_string(answer).with_status_code(status)).ok();
        }
    });
    port
}

impl Pod {
    fn start(flags: &str) -> Self {
        let (folder, cluster) =
            (folder_with(LEVEL), Arc::new(Mutex::new(Cluster { failures: 3, ..Cluster::default() })));
        assert!(aboard(folder.path(), "invite --new --identity id").status().unwrap().success());
        let address = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let mut command =
            aboard(folder.path(), &format!("serve level.toml --agones --identity id --listen {address} {flags}"));
        command.env("AGONES_SDK_HTTP_PORT", sidecar(cluster.clone()).to_string()).stdout(Stdio::piped());
        let server = Server { process: command.spawn().unwrap(), invite: String::new() };
        let mut pod = Self { folder, cluster, server, address };
        pod.await_calls("/ready", 1);
        pod.invite_to("fleet-1");
        pod
    }

    fn invite_to(&mut self, session: &str) {
        let words = format!("invite {} --identity id --session {session}", self.address);
        self.server.invite = String::from_utf8(aboard(self.folder.path(), &words).output().unwrap().stdout).unwrap();
    }

    fn count(&self, path: &str) -> usize {
        self.cluster.lock().unwrap().calls.iter().filter(|call| *call == path).count()
    }

    #[track_caller]
    fn await_calls(&self, path: &str, count: usize) {
        let start = Instant::now();
        while self.count(path) < count {
            assert!(start.elapsed() < Duration::from_secs(60), "no {path} came");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

#[test]
fn it_is_ready_and_healthy_lets_in_only_its_own_players_and_on_sigterm_saves_and_tells_all() {
    let mut pod = Pod::start("--save game.save");
    let mut player = pod.server.join(ClientSettings::default());
    pod.invite_to("fleet-2");
    let refusal = play_until(&mut pod.server.join(ClientSettings::default()), |_| true);
    assert_eq!(refusal, Err("the invite's secret is wrong".into()));
    play_until(&mut player, |_| pod.count("/health") >= 2).unwrap();

    assert!(Command::new("kill").arg(pod.server.process.id().to_string()).status().unwrap().success());
    assert_eq!(play_until(&mut player, |_| false), Err("the game has closed".into()));
    assert!(pod.server.process.wait().unwrap().success());
    assert!(Save::read(pod.folder.path().join("game.save")).unwrap().world().tick() > 60);
    let mut calls = pod.cluster.lock().unwrap().calls.clone();
    calls.dedup();
    assert_eq!(calls, ["/ready", "/health", "/shutdown"]);
    assert_eq!(std::io::read_to_string(pod.server.process.stdout.take().unwrap()).unwrap(), "");
}

#[test]
fn it_waits_while_it_is_spare_and_stops_when_those_it_was_given_to_never_come_or_have_left() {
    for comes in [false, true] {
        let mut pod = Pod::start("--stop-when-empty 0.5");
        pod.await_calls("/health", 2);
        assert_eq!(pod.count("/shutdown"), 0);
        match comes {
            true => play_until(&mut pod.server.join(ClientSettings::default()), |_| true).unwrap(),
            false => pod.cluster.lock().unwrap().is_allocated = true,
        }
        pod.await_calls("/shutdown", 1);
        assert!(pod.server.process.wait().unwrap().success());
    }
}

#[test]
fn what_is_missing_is_named() {
    let folder = folder_with(LEVEL);
    let call = |words: &str| {
        let mut command = aboard(folder.path(), words);
        command.env_remove("AGONES_SDK_HTTP_PORT");
        command
    };
    let serve = "serve level.toml --agones --identity id --listen 127.0.0.1:0";
    assert_fails(call("serve level.toml --agones --identity id"), 2, "--listen");
    assert_fails(call(serve), 1, "cannot read id");
    assert!(call("invite --new --identity id").status().unwrap().success());
    assert_fails(call("invite --new --identity id"), 1, "cannot write id");
    assert_fails(call("invite nowhere --identity id"), 2, "not an address");
    assert_fails(call(serve), 1, "AGONES_SDK_HTTP_PORT");
}
