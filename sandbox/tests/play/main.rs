//! Plays the built-in level with no renderer, by the input that a player has.

#![allow(clippy::unwrap_used, clippy::panic)]

mod bot;
mod coop;
mod harbour;
mod island;
mod journeys;
mod levels;
mod puzzle;
mod ship;
