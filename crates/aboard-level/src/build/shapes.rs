//! The keys that give a shape.

use aboard::{Outline, Shape};
use glam::DVec3;

use super::{Builder, Cost};
use crate::error::excerpt;
use crate::model::{Part, Selection};
use crate::text::{Result, Table, Value};
use crate::{Model, Problem};

pub(super) const SHAPES: [&str; 7] = ["box", "sphere", "cylinder", "capsule", "hull", "height_field", "mesh"];

impl Builder<'_, '_> {
    /// `value` is the one of [`SHAPES`] that `table` has.
    pub(super) fn shape(&mut self, table: &Table, value: Value) -> Result<Shape> {
        let upright =
            |make: fn(f64, f64) -> Shape| value.table(|size| Ok(make(size.need("radius")?, size.need("height")?)));
        let shape = match value.key() {
            "box" => Shape::cuboid(value.read::<DVec3>()?),
            "cylinder" => upright(Shape::cylinder)?,
            "capsule" => upright(Shape::capsule)?,
            "hull" => Shape::hull(value.read::<Vec<DVec3>>()?).map_err(|error| value.refused(error))?,
            "height_field" => value.table(|field| height_field(value, field))?,
            "mesh" => self.mesh(table, value)?,
            _ => Shape::sphere(value.read()?),
        };
        self.count_triangles(table, &shape)?;
        Ok(shape)
    }

    pub(super) fn count_triangles(&mut self, table: &Table, shape: &Shape) -> Result<()> {
        match shape.outline() {
            Outline::Triangles { triangles, .. } => self.budget.spend(table, Cost::Triangles, triangles.len() as u64),
            _ => Ok(()),
        }
    }

    fn mesh(&mut self, table: &Table, file: Value) -> Result<Shape> {
        let model = self.assets.model(file)?;
        let selection = selection(table, &model)?;
        let skipped = selection.skip.iter().map(|&name| name.to_owned()).collect();
        let key = (file.read::<&str>()?.to_owned(), selection.only.map(str::to_owned), skipped);
        if let Some(shape) = self.assets.meshes.get(&key) {
            return Ok(shape.clone());
        }
        let still = parts(&model, &selection, file)?.into_iter().next().unwrap_or_default().triangles;
        let shape = Shape::mesh(still.vertices, still.indices).map_err(|error| file.refused(error))?;
        self.assets.meshes.insert(key, shape.clone());
        Ok(shape)
    }
}

/// Reads `node` and `skip`.
pub(super) fn selection<'a>(table: &Table<'a>, model: &Model) -> Result<Selection<'a>> {
    let node = |value: Value<'a>| value.one_of("node", model.node_names());
    let skip = table.or::<Vec<Value>>("skip", Vec::new())?.into_iter().map(node).collect::<Result<_>>()?;
    Ok(Selection { only: table.value("node").map(node).transpose()?, skip, ..Selection::default() })
}

pub(super) fn parts(model: &Model, selection: &Selection, file: Value) -> Result<Vec<Part>> {
    let name = excerpt(file.read()?);
    let parts = model.parts(selection).map_err(|error| file.error(Problem::Model(name.clone(), error)))?;
    if parts.iter().all(|part| part.triangles.indices.is_empty() && part.moving.is_none()) {
        return Err(file.error(Problem::Keys(format!("`{name}` gives no triangles"))));
    }
    Ok(parts)
}

fn height_field(value: Value, field: &Table) -> Result<Shape> {
    let rows: Vec<Value> = field.need("heights")?;
    let (mut heights, mut columns) = (Vec::new(), None);
    for row in rows {
        let samples: Vec<f64> = row.read()?;
        let wanted = *columns.get_or_insert(samples.len());
        if samples.len() != wanted {
            return Err(row.not(format!("rows of {wanted} numbers, like the first")));
        }
        heights.extend(samples);
    }
    Shape::height_field(heights, columns.unwrap_or(0), field.or("spacing", 1.0)?).map_err(|error| value.refused(error))
}
