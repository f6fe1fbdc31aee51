//! Runs the conformance suite on Steam's real sockets, over loopback. Steam must be running:
//! `SteamAppId=480 cargo run -p aboard-steam --example conformance`

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::process::ExitCode;
use std::time::Duration;

use aboard_net::conformance::{self, End, Network, Outcome};
use aboard_steam::steamworks::Client;
use aboard_steam::{Steam, SteamError};

struct Loopback {
    steam: Client,
    host: SocketAddr,
}

impl Network for Loopback {
    fn host(&mut self) -> Outcome<End> {
        // Steam does not choose a free port itself.
        self.host = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
        let socket = self.steam.networking_sockets().create_listen_socket_ip(self.host, []);
        let own = self.steam.user().steam_id();
        Ok(Box::new(Steam::from_listen_socket(&self.steam, socket.or(Err(SteamError::Listen))?, move |it| it == own)))
    }

    fn join(&mut self) -> Outcome<End> {
        let connection = self.steam.networking_sockets().connect_by_ip_address(self.host, []);
        Ok(Box::new(Steam::from_connection(&self.steam, connection.or(Err(SteamError::Connect))?)))
    }

    fn wait(&mut self, time: Duration) {
        std::thread::sleep(time);
        self.steam.run_callbacks();
    }
}

fn check() -> Outcome {
    let mut network = Loopback { steam: aboard_steam::init()?, host: (Ipv4Addr::LOCALHOST, 0).into() };
    conformance::check(&mut network)?;
    println!("all {} cases pass", conformance::CASES.len());
    Ok(())
}

fn main() -> ExitCode {
    check().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
