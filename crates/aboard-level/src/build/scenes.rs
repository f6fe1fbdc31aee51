//! `[[scene]]`: a glTF scene whose animated nodes become moving frames.

use aboard::{Ends, Frame, FrameId, Motion, OnCrush, Pose, Shape, Solid};

use super::{Builder, Cost, OrRefused, naming, shapes, solids};
use crate::error::excerpt;
use crate::model::{Moving, Part};
use crate::text::{Result, Table};

impl Builder<'_, '_> {
    pub(super) fn scene(&mut self, table: &Table, name: &str) -> Result<FrameId> {
        let file = table.need("file")?;
        let model = self.assets.model(file)?;
        let mut selection = shapes::selection(table, &model)?;
        let animation = table.value("animation").map(|value| value.one_of("animation", model.animation_names()));
        (selection.animated, selection.animation) = (true, animation.transpose()?);
        let (ends, on_crush) = (table.or("ends", Ends::Loop)?, table.or("on_crush", OnCrush::Continue)?);

        let root = self.world.add_frame(self.still_frame(table)?).or_refused(table)?;
        self.note_sockets(table, root)?;
        let mut frames = Vec::new();
        for Part { triangles, moving } in shapes::parts(&model, &selection, file)? {
            let mut frame = root;
            if let Some(Moving { name: node, parent, keys }) = moving {
                self.budget.spend(table, Cost::Things, 1)?;
                self.budget.spend(table, Cost::Keyframes, keys.len() as u64)?;
                let keys = keys.iter().map(|key| (key.time, Pose::new(key.position, key.rotation)));
                let part = Frame::new().on(frames[parent]).moving(Motion::new().keyframes(keys, ends));
                frame = self.world.add_frame(part.on_crush(on_crush)).map_err(|error| file.refused(error))?;
                self.names.insert(self.part_name(name, &node, frames.len()), frame);
                self.objects.push(frame.into());
            }
            frames.push(frame);
            if !triangles.indices.is_empty() {
                let shape = Shape::mesh(triangles.vertices, triangles.indices).map_err(|error| file.refused(error))?;
                self.count_triangles(table, &shape)?;
                let solid = solids::surface(table, Solid::new(shape))?.on(frame);
                self.objects.push(self.world.add_solid(solid).or_refused(table)?.into());
            }
        }
        self.scene_parts.insert(root, frames.split_off(1));
        self.start_playheads(table, root)?;
        self.box_interior(table, root)?;
        Ok(root)
    }

    /// `scene/node`. Nodes need not have names of their own, so one that is taken gets the part's number.
    fn part_name(&self, scene: &str, node: &str, number: usize) -> String {
        let mut name = format!("{scene}/{}", if naming::is_plain(node) { node.to_owned() } else { excerpt(node) });
        while self.names.object(&name).is_some() || self.declared.contains_key(name.as_str()) {
            name += &format!("#{number}");
        }
        name
    }
}
