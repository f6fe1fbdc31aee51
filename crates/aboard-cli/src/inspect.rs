//! `aboard inspect`: what a model file holds, as a level would load it.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use aboard::glam::IVec3;
use aboard_level::Model;
use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct InspectArgs {
    /// A .glb, .gltf or .vox file
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn inspect(args: &InspectArgs) -> Result<()> {
    let facts = facts(&args.file).with_context(|| args.file.display().to_string())?;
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
    match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("glb" | "gltf") => model_facts(file),
        Some("vox") => voxel_facts(file),
        _ => bail!("the name must end in .glb, .gltf or .vox"),
    }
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
    File::open(file)?.take(aboard_voxel::limits::MAX_VOX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let grid = aboard_voxel::read_vox(&bytes)?;
    let size = grid.bounds().map_or(IVec3::ZERO, |(min, max)| max - min + 1);
    Ok(json!({ "cells": grid.solid_count(), "size": size.to_array(), "exposed_faces": grid.exposed_faces() }))
}
