//! A node of any of our classes, with the settings that were last taken from it.

use aboard::{Object, World};
use godot::prelude::*;

use super::{Edit, Kind, Thing};
use crate::error::{Outcome, Report};

pub trait Role {
    fn kind(&self) -> Kind;
    fn stays_when_disabled(&self) -> bool;
    fn is_sent(&self) -> bool;
    fn fits(&self, object: Object) -> bool;
    fn add(&mut self, edit: &mut Edit) -> Outcome<Option<Object>>;
    /// Returns whether anything had changed.
    fn update(&mut self, edit: &mut Edit, object: Object) -> Outcome<bool>;
    /// For a thing that is there already, and has the node's settings or is to be given them.
    fn bind(&mut self, edit: &mut Edit, has_settings: bool);
    /// It is not added again until its settings change.
    fn retire(&mut self);
    fn tend(&mut self, edit: &mut Edit, object: Object) -> Outcome;
    fn release(&mut self, world: &World, object: Object);
    fn drop_presses(&mut self);
    fn replicated(&self) -> PackedStringArray;
    fn warnings(&self) -> PackedStringArray;
}

struct Played<T: Thing> {
    node: Gd<T>,
    last: Option<T::Settings>,
    /// The last could not be added.
    is_retired: bool,
    /// What was last refused, which is told only once.
    refusal: Option<String>,
}

pub fn role_of(node: &Gd<Node3D>) -> Option<Box<dyn Role>> {
    fn play<T: Thing + godot::obj::WithBaseField>(node: &Gd<Node3D>) -> Option<Box<dyn Role>> {
        Some(Box::new(Played::<T> {
            node: node.clone().try_cast().ok()?,
            last: None,
            is_retired: false,
            refusal: None,
        }))
    }
    let classes = [
        play::<super::AboardCharacter>,
        play::<super::AboardSpawner>,
        play::<super::AboardWorld>,
        play::<super::body::AboardBody>,
        play::<super::crates::AboardCrate>,
        play::<super::field::AboardField>,
        play::<super::frame::AboardFrame>,
        play::<super::joint::AboardJoint>,
        play::<super::seat::AboardSeat>,
        play::<super::volume::AboardVolume>,
        play::<super::voxels::AboardVoxels>,
        play::<super::water::AboardWater>,
    ];
    classes.into_iter().find_map(|play| play(node))
}

impl<T: Thing> Played<T> {
    fn is_same(&self, settings: &T::Settings) -> bool {
        // A number that is not one differs from itself.
        #[allow(clippy::eq_op)]
        self.last.as_ref().is_some_and(|last| {
            last == settings || (settings != settings && format!("{last:?}") == format!("{settings:?}"))
        })
    }

    fn once<V: Default>(&mut self, outcome: Outcome<V>) -> Outcome<V> {
        let Err(cause) = &outcome else { return outcome };
        if self.refusal.replace(cause.to_string()) == self.refusal { Ok(V::default()) } else { outcome }
    }

    fn read(&mut self, edit: &mut Edit) -> Outcome<Option<T::Settings>> {
        let settings = self.node.bind().settings(edit).map(Some);
        self.once(settings)
    }
}

impl<T: Thing + godot::obj::WithBaseField> Role for Played<T> {
    fn kind(&self) -> Kind {
        T::KIND
    }

    fn stays_when_disabled(&self) -> bool {
        T::STAYS_WHEN_DISABLED
    }

    fn is_sent(&self) -> bool {
        T::IS_SENT
    }

    fn fits(&self, object: Object) -> bool {
        T::id(object).is_some()
    }

    fn add(&mut self, edit: &mut Edit) -> Outcome<Option<Object>> {
        let Some(settings) = self.read(edit)?.filter(|it| !(self.is_retired && self.is_same(it))) else {
            return Ok(None);
        };
        let added = self.node.bind().add(&settings, edit);
        self.is_retired = added.is_err();
        if let Ok(Some(id)) = added {
            T::update(&settings, None, edit, id).or_report(edit.node);
        }
        self.last = Some(settings);
        Ok(added?.map(Into::into))
    }

    fn update(&mut self, edit: &mut Edit, object: Object) -> Outcome<bool> {
        let (Some(settings), Some(id)) = (self.read(edit)?.filter(|it| !self.is_same(it)), T::id(object)) else {
            return Ok(false);
        };
        // It may have to be made anew.
        self.node.bind_mut().release(&edit.stage.world, id);
        let updated = T::update(&settings, self.last.as_ref(), edit, id);
        self.last = Some(settings);
        self.refusal = None;
        updated.map(|()| true)
    }

    fn bind(&mut self, edit: &mut Edit, has_settings: bool) {
        self.last = has_settings.then(|| self.node.bind().settings(edit).ok()).flatten();
        self.is_retired = false;
    }

    fn retire(&mut self) {
        self.is_retired = true;
    }

    fn tend(&mut self, edit: &mut Edit, object: Object) -> Outcome {
        let tended = T::id(object).map_or(Ok(()), |id| T::tend(&mut self.node, edit, id));
        self.once(tended)
    }

    fn release(&mut self, world: &World, object: Object) {
        if let Some(id) = T::id(object).filter(|_| self.node.is_instance_valid()) {
            self.node.bind_mut().release(world, id);
        }
    }

    fn drop_presses(&mut self) {
        self.node.bind_mut().drop_presses();
    }

    fn replicated(&self) -> PackedStringArray {
        self.node.bind().replicated()
    }

    fn warnings(&self) -> PackedStringArray {
        crate::editor::warnings(&*self.node.bind())
    }
}
