//! The command line.

use std::net::SocketAddr;
use std::path::PathBuf;

use bevy::prelude::*;
use clap::Parser;

const MAX_PIXELS: u32 = 8192;

/// A playable tour of aboard.
#[derive(Parser, Resource)]
#[command(version)]
pub struct Options {
    /// A level to play in place of the built-in one
    pub level: Option<PathBuf>,
    /// Start at a place: plaza, tower, puzzle, planets, room, island, dock, ship or harbour in the built-in level
    #[arg(long, value_name = "PLACE")]
    pub at: Option<String>,
    /// Save a PNG picture and exit
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
    /// The window's size in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x720", value_parser = size)]
    pub size: UVec2,
    /// Start with the overlay hidden
    #[arg(long)]
    pub no_overlay: bool,
    /// Draw no shadows, glow or smooth edges, for a slow graphics driver
    #[arg(long)]
    pub plain: bool,
    /// The file that F5 saves to and F9 loads
    #[arg(long, value_name = "FILE", default_value = "sandbox.save")]
    pub save: PathBuf,
    /// Let friends join, and print their invite. Give this machine's address to reach beyond it
    #[arg(long, value_name = "IP:PORT", num_args = 0..=1, require_equals = true, default_missing_value = "127.0.0.1:0")]
    pub host: Option<SocketAddr>,
    /// Let friends join from anywhere, through these relays or iroh's `public` ones. It needs the feature `iroh`
    #[arg(long, value_name = "URL,...", conflicts_with_all = ["host", "join"])]
    pub relay: Option<String>,
    /// Trust this certificate, in PEM form, for a relay of your own
    #[arg(long, value_name = "FILE")]
    pub relay_certificate: Option<PathBuf>,
    /// Join the host that printed this invite
    #[arg(long, value_name = "INVITE", conflicts_with = "host")]
    pub join: Option<String>,
}

fn size(text: &str) -> Result<UVec2, String> {
    let side = |side: &str| side.parse().ok().filter(|pixels| (1..=MAX_PIXELS).contains(pixels));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or(format!("expected a size such as 1280x720, each side from 1 to {MAX_PIXELS}"))
}
