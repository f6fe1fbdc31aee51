//! `aboard inspect`: what a model, a level or a save holds.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use aboard::glam::IVec3;
use aboard::{World, voxel};
use aboard_level::{Level, Model, Save, SaveError};
use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct InspectArgs {
    /// A .glb, .gltf or .vox file, a .toml level or a save
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn inspect(args: &InspectArgs) -> Result<()> {
    let facts = facts(&args.file)?;
    let mut out = io::stdout().lock();
    if args.json {
        return Ok(writeln!(out, "{facts}")?);
    }
    for (name, value) in facts.as_object().into_iter().flatten() {
        writeln!(out, "{name:<14} {value}")?;
    }
    Ok(())
}

fn facts(file: &Path) -> Result<Value> {
    let facts = match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("glb" | "gltf") => model_facts(file),
        Some("vox") => voxel_facts(file),
        // A level's errors name the file themselves.
        Some("toml") => return Ok(world_facts(Level::load(file)?.world())),
        _ => return save_facts(file),
    };
    facts.with_context(|| file.display().to_string())
}

fn save_facts(file: &Path) -> Result<Value> {
    match Save::read(file) {
        Err(SaveError::NotASave) => {
            bail!("{}: not a save, and the name does not end in .glb, .gltf, .vox or .toml", file.display())
        }
        save => Ok(world_facts(&save.map_err(|error| crate::run::naming(file, error))?.world())),
    }
}

fn world_facts(world: &World) -> Value {
    // Each crate is a frame and a solid too, and the root is a frame.
    let crates = world.crates().count();
    let (frames, solids) =
        (world.frames().count().saturating_sub(crates + 1), world.solids().count().saturating_sub(crates));
    let characters = world.characters().count();
    json!({ "tick": world.tick(), "frames": frames, "solids": solids, "characters": characters, "crates": crates })
}

fn model_facts(file: &Path) -> Result<Value> {
    let model = Model::load(file)?;
    let mesh = model.triangles()?;
    // The file holds `f32`; more digits would be noise.
    let rounded = |corner: aboard::glam::DVec3| corner.to_array().map(|metres| (metres * 1e6).round() / 1e6);
    let (min, max) = mesh.bounds().map(|(min, max)| (rounded(min), rounded(max))).unzip();
    Ok(json!({ "triangles": mesh.indices().len(), "min": min, "max": max }))
}

fn voxel_facts(file: &Path) -> Result<Value> {
    let mut bytes = Vec::new();
    File::open(file)?.take(voxel::limits::MAX_VOX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let grid = voxel::read_vox(&bytes)?;
    let size = grid.bounds().map_or(IVec3::ZERO, |(min, max)| max - min + 1);
    Ok(json!({ "cells": grid.solid_count(), "size": size.to_array(), "exposed_faces": grid.exposed_faces() }))
}
