//! The files that a level names, each read once.

use std::collections::HashMap;
use std::io;
use std::rc::Rc;

use aboard::Shape;
use aboard::voxel::{self, Grid};

use crate::error::excerpt;
use crate::files::{self, Resolver};
use crate::text::{Result, Value};
use crate::{Model, Problem, limits};

pub(super) struct Assets<'f> {
    files: &'f mut Resolver<'f>,
    bytes_read: u64,
    checksum: crc32fast::Hasher,
    models: HashMap<String, Rc<Model>>,
    grids: HashMap<String, Grid>,
    /// By file, node and skipped nodes, so that instances share their triangles.
    pub meshes: HashMap<(String, Option<String>, Vec<String>), Shape>,
}

impl<'f> Assets<'f> {
    pub fn new(files: &'f mut Resolver<'f>) -> Self {
        let (models, grids, meshes) = Default::default();
        Self { files, bytes_read: 0, checksum: crc32fast::Hasher::new(), models, grids, meshes }
    }

    pub fn model(&mut self, file: Value) -> Result<Rc<Model>> {
        let path = files::portable(file.read()?);
        if let Some(model) = self.models.get(&path) {
            return Ok(model.clone());
        }
        let bytes = self.read_named(file, &path)?;
        let model = Model::parse_with(&bytes, |buffer| self.read(&files::beside_path(&path, buffer)));
        let model = Rc::new(model.map_err(|error| file.error(Problem::Model(excerpt(&path), error)))?);
        self.models.insert(path, model.clone());
        Ok(model)
    }

    pub fn grid(&mut self, file: Value) -> Result<Grid> {
        let path = files::portable(file.read()?);
        if let Some(grid) = self.grids.get(&path) {
            return Ok(grid.clone());
        }
        let grid = voxel::read_vox(&self.read_named(file, &path)?);
        let grid = grid.map_err(|error| file.error(Problem::Vox(excerpt(&path), error)))?;
        self.grids.insert(path, grid.clone());
        Ok(grid)
    }

    pub fn fingerprint(&self, text: &str) -> u64 {
        let mut lines = crc32fast::Hasher::new();
        text.split('\r').for_each(|piece| lines.update(piece.as_bytes()));
        u64::from(lines.finalize()) << 32 | u64::from(self.checksum.clone().finalize())
    }

    fn read_named(&mut self, file: Value, path: &str) -> Result<Vec<u8>> {
        self.read(path).map_err(|error| file.error(Problem::MissingFile(excerpt(path), error)))
    }

    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        let bytes = (self.files)(path)?;
        self.bytes_read += bytes.len() as u64;
        files::check_size(self.bytes_read, limits::MAX_ASSET_BYTES)?;
        // Version control may change the line ends of a `.gltf`, as it does a level's.
        bytes.split(|&byte| byte == b'\r').for_each(|piece| self.checksum.update(piece));
        Ok(bytes)
    }
}
