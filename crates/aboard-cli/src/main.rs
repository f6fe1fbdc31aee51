//! The `aboard` command: plays levels without a display, and reports on model files.

mod inspect;
mod net;
mod record;
mod run;
mod tour;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Plays levels of characters in worlds that move. With no command, plays the built-in tour.
#[derive(Parser)]
#[command(name = "aboard", version)]
struct Call {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play a level and report what its characters did
    Run(run::RunArgs),
    /// Count what is in a glTF or MagicaVoxel file, a level or a save
    Inspect(inspect::InspectArgs),
    /// Host a level for friends to join, and print the invite
    Serve(Box<net::ServeArgs>),
    /// Join a host with players who wander
    Bots(Box<net::BotsArgs>),
    /// Print the invite to a host from its identity, as a matchmaker does
    Invite(net::InviteArgs),
    /// Play the built-in tour
    Tour(tour::TourArgs),
}

fn main() -> ExitCode {
    let outcome = match Call::parse().command {
        Some(Command::Run(args)) => run::run(&args),
        Some(Command::Inspect(args)) => inspect::inspect(&args),
        Some(Command::Serve(args)) => net::serve(&args),
        Some(Command::Bots(args)) => net::bots(&args),
        Some(Command::Invite(args)) => net::invite(&args),
        Some(Command::Tour(args)) => tour::tour(&args),
        None => tour::tour(&tour::TourArgs::default()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if reader_left(&error) => ExitCode::SUCCESS,
        Err(error) => match error.downcast::<clap::Error>() {
            Ok(bad_call) => bad_call.exit(),
            Err(error) => {
                eprintln!("error: {error:#}");
                ExitCode::FAILURE
            }
        },
    }
}

/// `aboard | head` is no failure.
fn reader_left(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
