//! A node and its thing. Godot tells of few changes, so each tick compares the node with what was last taken from it.

mod driven;
mod simulated;

use std::cell::RefCell;
use std::rc::Rc;

use aboard::glam::{DAffine3, DMat3, DVec3};
use aboard::{Error, Frame, FrameId, Object, Pose, World};
use aboard_engine::{Decomposed, Drive};
use godot::prelude::*;

use self::simulated::Shown;
use super::Stage;
use super::collision::Collision;
use crate::convert::ToCore;
use crate::error::{Outcome, Report};
use crate::nodes::{Edit, Kind, Role, role_of};

/// A frame's scale that differs by less than this is the rounding of its rotation.
const SAME_STRETCH: f64 = 1e-4;

pub type LinkRef = Rc<RefCell<Link>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    /// What riders stand on, and bodies are made of, is added before they are.
    Ground,
    All,
}

/// Where a node is, in metres in a frame. The core's frames are never scaled: a node's scale goes into what is on it.
#[derive(Clone, Copy)]
struct Site {
    frame: FrameId,
    affine: DAffine3,
    place: Decomposed,
}

pub struct Link {
    pub node: Gd<Node3D>,
    pub id: InstanceId,
    pub key: u64,
    pub kind: Kind,
    pub object: Option<Object>,
    pub role: Option<Box<dyn Role>>,
    pub collision: Collision,
    pub drive: Option<Box<Drive>>,
    /// Its move in this tick of Godot's, which the steps share out.
    pub sweep: Option<[Pose; 2]>,
    /// Scenery that has just become a frame stands still for one step, in which its riders pass to it, and is then put here.
    first_move: Option<Pose>,
    /// On a client: the host says what becomes of it.
    pub is_hosts: bool,
    /// A save or the host does not have it, so it is hidden and disabled.
    pub is_absent: bool,
    /// The world's data has its present settings.
    pub is_described: bool,
    pub is_teleporting: bool,
    /// It was there before the first step, or is in a scene's file, so a host would have it too.
    pub is_of_level: bool,
    /// It is drawn apart from its parent.
    is_detached: bool,
    parent: Option<LinkRef>,
    /// The node and its ancestors, up to its parent link's.
    chain: Vec<Gd<Node3D>>,
    site: Option<Site>,
    /// The frame that it is, or that it has.
    own_frame: Option<FrameId>,
    stretch: DMat3,
    shown: Option<Shown>,
}

impl Link {
    /// For a node that has entered the tree, perhaps again.
    pub fn enter(node: Gd<Node3D>, stage: &mut Stage) -> LinkRef {
        let Some(link) = stage.links.get(&node.instance_id()).cloned() else { return Self::new(node, stage) };
        link.borrow_mut().find_parent(stage);
        link.borrow_mut().note_new_parent();
        link.borrow_mut().is_described = false;
        link
    }

    fn new(node: Gd<Node3D>, stage: &mut Stage) -> LinkRef {
        simulated::reattach_copy(&node);
        let (id, role, key) =
            (node.instance_id(), role_of(&node), stage.free_key(&stage.path_of(&node.clone().upcast())));
        let kind = role.as_ref().map_or(Kind::Scenery, |role| role.kind());
        let mut link = Self {
            collision: Collision::of(&node, kind),
            is_detached: false,
            node: node.clone(),
            id,
            key,
            kind,
            object: None,
            role,
            drive: None,
            sweep: None,
            first_move: None,
            is_hosts: false,
            is_absent: false,
            is_described: false,
            is_teleporting: false,
            is_of_level: node.get_owner().is_some() || !stage.has_stepped,
            parent: None,
            chain: Vec::new(),
            site: None,
            own_frame: None,
            stretch: DMat3::IDENTITY,
            shown: None,
        };
        stage.keys.insert(key, node);
        link.find_parent(stage);
        link.is_hosts = stage.claims.are_the_hosts;
        link.claim(stage);
        stage.links.entry(id).or_insert(Rc::new(link.into())).clone()
    }

    fn find_parent(&mut self, stage: &Stage) {
        let above = std::iter::successors(self.node.get_parent_node_3d(), |node| node.get_parent_node_3d());
        self.chain = vec![self.node.clone()];
        self.parent = None;
        for node in above {
            self.parent = stage.links.get(&node.instance_id()).cloned();
            if self.parent.is_some() {
                return;
            }
            self.chain.push(node);
        }
    }

    /// For a node that has left, and may have been freed.
    pub fn dissolve(&mut self, stage: &mut Stage) {
        if !self.is_hosts {
            self.withdraw(stage);
        }
        self.set_object(stage, None);
        stage.links.remove(&self.id);
        stage.keys.remove(&self.key);
    }

    fn withdraw(&mut self, stage: &mut Stage) {
        if let Some(object) = self.object {
            self.role.iter_mut().for_each(|role| role.release(&stage.world, object));
            remove(&mut stage.world, object).ok();
        }
        self.collision.clear(&mut stage.world);
        self.forget(stage);
    }

    /// Lets go of its things, which are gone or are no longer known.
    pub fn forget(&mut self, stage: &mut Stage) {
        self.set_object(stage, None);
        self.collision.forget();
        self.site = None;
        self.drive = None;
        self.sweep = None;
        self.first_move = None;
        self.shown = None;
    }

    pub fn set_object(&mut self, stage: &mut Stage, object: Option<Object>) {
        self.object.take().and_then(|old| stage.things.remove(&old));
        stage.things.extend(object.map(|object| (object, self.node.clone())));
        self.object = object;
        self.is_described = false;
        self.own_frame = match object {
            Some(Object::Frame(id)) if self.kind != Kind::Root => Some(id),
            Some(Object::Crate(id)) => stage.world.crate_ref(id).ok().map(|it| it.own_frame()),
            Some(Object::Character(id)) => stage.world.character(id).ok().and_then(|it| it.own_frame()),
            _ => None,
        };
    }

    pub fn is_an_actor(&self) -> bool {
        self.role.is_some() || self.object.is_some()
    }

    /// Whether what it is below has become another frame.
    pub fn has_been_rehung(&self) -> bool {
        let above = self.parent.as_ref().and_then(|parent| parent.try_borrow().ok()?.frame());
        self.site.is_none_or(|site| site.frame != above.unwrap_or_default())
    }

    /// One in the world that holds all its shapes.
    pub fn sphere(&self, world: &World) -> Option<(DVec3, f64)> {
        let Site { frame, place, .. } = self.site.as_ref()?;
        let centre = world.frame(*frame).ok()?.pose().point(place.pose.position);
        Some((centre, self.collision.reach()? * place.scale.abs().max_element()))
    }

    pub fn frame(&self) -> Option<FrameId> {
        self.own_frame.or(self.site.map(|site| site.frame))
    }

    /// The frame of what is below it, and where it is there. None while it is out of the world.
    fn base(&mut self, stage: &mut Stage) -> Option<(FrameId, DAffine3)> {
        if let (Some(Object::Character(id)), None) = (self.object, self.own_frame) {
            self.own_frame = Some(stage.world.character_mut(id).ok()?.own_frame());
        }
        match (self.own_frame, self.kind) {
            (Some(frame), _) => Some((frame, DAffine3::from_mat3(self.stretch))),
            (None, Kind::Frame | Kind::Rider) => None,
            (None, _) => self.site.map(|site| (site.frame, site.affine)),
        }
    }

    fn find_site(&self, stage: &mut Stage) -> Option<Site> {
        let (top, rest) = self.chain.split_last()?;
        let (frame, top) = match &self.parent {
            Some(parent) => {
                let (frame, base) = parent.try_borrow_mut().ok()?.base(stage)?;
                (frame, base * top.get_transform().to_core())
            }
            None => (FrameId::WORLD, stage.affine_of_root(top)),
        };
        let affine = rest.iter().rev().fold(top, |above, node| above * node.get_transform().to_core());
        let is_same = |old: &Site| {
            old.frame == frame
                && old.affine.to_cols_array().map(f64::to_bits) == affine.to_cols_array().map(f64::to_bits)
        };
        Some(self.site.filter(is_same).unwrap_or_else(|| Site {
            frame,
            affine,
            place: Decomposed::of(affine, DVec3::ONE),
        }))
    }

    fn set_stretch(&mut self, place: &Decomposed) {
        let stretch = place.stretch();
        if stretch.is_finite() && !stretch.abs_diff_eq(self.stretch, SAME_STRETCH * place.scale.abs().max_element()) {
            self.stretch = stretch;
        }
    }

    /// Gives the core whatever the game has changed.
    pub fn follow(&mut self, stage: &mut Stage, pass: Pass) {
        if self.object.is_some_and(|object| !self.is_hosts && stage.world.user_id(object).is_err()) {
            self.forget(stage);
        }
        if pass == Pass::All || self.kind != Kind::Rider {
            self.try_to_follow(stage, pass).or_report(&self.node);
        }
        self.is_teleporting = false;
    }

    fn try_to_follow(&mut self, stage: &mut Stage, pass: Pass) -> Outcome {
        let is_active = stage.is_paused || self.node.can_process();
        let stays = self.role.as_ref().is_none_or(|role| role.stays_when_disabled()) && !self.is_absent;
        if !(is_active || stays || self.is_hosts) {
            self.withdraw(stage);
            return Ok(());
        }
        self.is_absent &= !is_active || self.is_hosts;
        self.follow_moves(stage).or_report(&self.node);
        let place = match self.site {
            Some(site) if !self.is_simulated(&stage.world) => site.place,
            _ if self.object.is_some() => Decomposed::of(DAffine3::from_mat3(self.stretch), DVec3::ONE),
            _ => return Ok(()),
        };
        let frame = self.site.map_or(FrameId::WORLD, |site| site.frame);
        if !self.is_hosts {
            self.follow_settings(&mut Edit { stage, node: &self.node.clone(), frame, place, is_active })
                .or_report(&self.node);
            let base = if self.collision.is_wanted() { self.base(stage) } else { None };
            if let Some(base) = base {
                self.is_described &= !self.collision.follow(&self.node, self.key, stage, base, is_active);
            }
        }
        match (&mut self.role, self.object, pass) {
            (Some(role), Some(object), Pass::All) => {
                role.tend(&mut Edit { stage, node: &self.node, frame, place, is_active }, object)
            }
            _ => Ok(()),
        }
    }

    /// Takes in what the game has done to its transform.
    pub fn follow_moves(&mut self, stage: &mut Stage) -> Outcome {
        if self.is_simulated(&stage.world) {
            return self.follow_write(stage);
        }
        if self.shown.take().is_some() {
            // Its motion has been taken away, and it is the game's to move again.
            self.site = None;
            self.drive = None;
        }
        let Some(site) = self.find_site(stage) else { return Ok(()) };
        let old = self.site.replace(site);
        self.set_stretch(&site.place);
        match self.kind {
            _ if self.is_hosts => Ok(()),
            Kind::Fixture if old.is_some_and(|old| old.frame != site.frame) => {
                self.withdraw(stage);
                self.site = Some(site);
                Ok(())
            }
            Kind::Scenery | Kind::Frame => self.follow_drive(stage, old, site),
            _ => Ok(()),
        }
    }

    fn follow_settings(&mut self, edit: &mut Edit) -> Outcome {
        let Some(role) = &mut self.role else { return Ok(()) };
        if let Some(object) = self.object {
            let changed = role.update(edit, object);
            self.is_described &= matches!(changed, Ok(false));
            if edit.stage.world.user_id(object).is_ok() {
                return changed.map(drop);
            }
            // It could not be changed in place.
            self.set_object(edit.stage, None);
            return self.follow_settings(edit);
        }
        let Some(object) = role.add(edit)? else { return Ok(()) };
        edit.stage.world.set_user_id(object, self.key)?;
        self.set_object(edit.stage, Some(object));
        self.take_as_shown(edit.stage);
        Ok(())
    }

    fn add_frame(&mut self, stage: &mut Stage, site: Site) -> Result<FrameId, Error> {
        let Pose { position, rotation } = site.place.pose;
        let frame =
            stage.world.add_frame(Frame::new().on(site.frame).at(position).rotated(rotation).user_id(self.key))?;
        self.set_object(stage, Some(frame.into()));
        Ok(frame)
    }
}

pub fn remove(world: &mut World, object: Object) -> Result<(), Error> {
    match object {
        Object::Frame(id) => world.remove_frame(id),
        Object::Solid(id) => world.remove_solid(id),
        Object::Character(id) => world.remove_character(id),
        Object::Crate(id) => world.remove_crate(id),
        Object::Field(id) => world.remove_field(id),
        Object::Volume(id) => world.remove_volume(id),
        Object::Spawner(id) => world.remove_spawner(id),
        Object::Seat(id) => world.remove_seat(id),
        Object::Joint(id) => world.remove_joint(id),
        _ => Ok(()),
    }
}
