//! Turning a level's tables into a world.

mod assets;
#[cfg(feature = "bodies")]
mod bodies;
mod budget;
mod carriers;
mod cues;
mod frames;
mod joints;
mod naming;
mod placement;
mod refusal;
mod riders;
mod scenes;
mod shapes;
mod solids;
mod spawners;
mod voxels;
mod zones;

use std::collections::HashMap;

use aboard::{FrameId, Object, World};

use self::assets::Assets;
use self::budget::{Budget, Cost};
use self::refusal::OrRefused;
use crate::files::Resolver;
use crate::text::{Result, Source, Table, Value};
use crate::{Level, Names, Problem, Script, limits};

/// The kinds of table that make a thing, in the order that they are built: each refers only to earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Frame,
    Scene,
    Crate,
    Solid,
    Voxels,
    Field,
    Interior,
    Trigger,
    Water,
    Ladder,
    Seat,
    Character,
    Spawner,
    Joint,
}

const KINDS: &[(&str, Kind)] = &[
    ("frame", Kind::Frame),
    ("scene", Kind::Scene),
    ("crate", Kind::Crate),
    ("solid", Kind::Solid),
    ("voxels", Kind::Voxels),
    ("field", Kind::Field),
    ("interior", Kind::Interior),
    ("trigger", Kind::Trigger),
    ("water", Kind::Water),
    ("ladder", Kind::Ladder),
    ("seat", Kind::Seat),
    ("character", Kind::Character),
    ("spawner", Kind::Spawner),
    ("joint", Kind::Joint),
];

/// A table that makes a thing.
struct Entry<'a> {
    kind: Kind,
    table: Table<'a>,
    name: Option<String>,
}

struct Builder<'a, 'f> {
    world: World,
    names: Names,
    objects: Vec<Object>,
    /// Where each name is written, whether or not its thing is built yet.
    declared: HashMap<&'a str, (Value<'a>, &'a str)>,
    assets: Assets<'f>,
    budget: Budget,
    blocks: voxels::Blocks,
    sockets: HashMap<FrameId, Vec<String>>,
    /// The animated frames of each scene, which its playhead drives together.
    scene_parts: HashMap<FrameId, Vec<FrameId>>,
}

pub(crate) fn level<'f>(mut world: World, source: Source, files: &'f mut Resolver<'f>) -> Result<Level> {
    let document = source.parse()?;
    let top = Table::new(source, "level", 0, document.get_ref());
    // Before all else, since a later version may have keys that this one does not know.
    if let Some(version) = top.value("version")
        && version.read::<i64>()? != 1
    {
        return Err(version.error(Problem::Version(version.read()?)));
    }
    if let Some(tick_rate) = top.get("tick_rate")? {
        world.set_tick_rate(tick_rate).or_refused(&top)?;
    }
    if let Some(gravity) = top.get::<[f64; 3]>("gravity")? {
        world.set_gravity(gravity).or_refused(&top)?;
    }
    let seconds = top.value("seconds").map_or(Ok(10.0), |seconds| seconds.within(0.0..=limits::MAX_SECONDS))?;
    let mut entries = Vec::new();
    for &(key, kind) in KINDS {
        entries.extend(top.tables(key)?.into_iter().map(|table| Entry { kind, table, name: None }));
    }
    let (blocks, timed) = (top.tables("block")?, cues::Timed::of(&top)?);
    let chasers = top.tables("chaser")?;
    top.finish()?;

    let mut builder = Builder {
        world,
        names: Names::default(),
        objects: Vec::new(),
        declared: HashMap::new(),
        assets: Assets::new(files),
        budget: Budget::default(),
        blocks: voxels::Blocks::read(&blocks)?,
        sockets: HashMap::new(),
        scene_parts: HashMap::new(),
    };
    for entry in &entries {
        builder.budget.spend(&entry.table, Cost::Things, 1)?;
        if matches!(entry.kind, Kind::Character | Kind::Crate) {
            builder.budget.spend(&entry.table, Cost::Riders, 1)?;
        }
    }
    builder.declare_names(&mut entries)?;
    let (mut bodies, mut sitters) = (Vec::new(), Vec::new());
    for entry in carriers::parents_first(entries)? {
        // A character that something hangs from is built before the seats are.
        let seat = (entry.kind == Kind::Character).then(|| entry.table.value("seat")).flatten();
        match (builder.add(&entry)?, seat) {
            (Object::Frame(id), _) if entry.kind == Kind::Frame && frames::is_body(&entry.table) => {
                bodies.push((entry.table, id))
            }
            (Object::Character(id), Some(seat)) => sitters.push((entry.table, id, seat)),
            _ => {}
        }
    }
    sitters.into_iter().try_for_each(|(table, character, seat)| builder.sit(&table, character, seat))?;
    bodies.into_iter().try_for_each(|(table, frame)| builder.body(&table, frame))?;
    chasers.iter().try_for_each(|table| builder.chaser(table))?;
    builder.refuse_names_of_chasers()?;
    let script = Script::new(builder.cues(timed)?);
    let fingerprint = builder.assets.fingerprint(source.text);
    Ok(Level { world: builder.world, names: builder.names, objects: builder.objects, script, seconds, fingerprint })
}

impl<'a> Builder<'a, '_> {
    fn add(&mut self, Entry { kind, table, name }: &Entry<'a>) -> Result<Object> {
        if let Some(wearer) = table.peek("frame").and_then(|name| self.names.character(name.read().ok()?)) {
            self.world.character_mut(wearer).or_refused(table)?.own_frame();
        }
        let object: Object = match kind {
            Kind::Frame => self.frame(table)?.into(),
            Kind::Scene => self.scene(table, name.as_deref().unwrap_or_default())?.into(),
            Kind::Crate => self.crate_(table)?.into(),
            Kind::Solid => self.solid(table)?.into(),
            Kind::Voxels => self.voxels(table)?.into(),
            Kind::Field => self.field(table)?.into(),
            Kind::Interior => self.interior(table)?.into(),
            Kind::Trigger => self.volume(table, aboard::Volume::trigger)?.into(),
            Kind::Water => self.water(table)?.into(),
            Kind::Ladder => self.volume(table, aboard::Volume::ladder)?.into(),
            Kind::Seat => self.seat(table)?.into(),
            Kind::Character => self.character(table)?.into(),
            Kind::Spawner => self.spawner(table)?.into(),
            Kind::Joint => self.joint(table)?.into(),
        };
        if let Some(name) = name {
            self.names.insert(name.as_str(), object);
        }
        if let Object::Crate(id) = object {
            self.names.share(id, self.world.crate_ref(id).or_refused(table)?.own_frame());
        }
        self.objects.push(object);
        table.finish().map(|()| object)
    }

    #[cfg(not(feature = "bodies"))]
    fn body(&mut self, table: &Table, _: FrameId) -> Result<()> {
        Err(table.error(Problem::Keys("a body needs the Cargo feature `bodies` of aboard-level".to_owned())))
    }
}
