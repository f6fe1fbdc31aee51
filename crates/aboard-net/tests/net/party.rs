//! A host and its clients on a simulated link, stepped together.

use std::time::Duration;

use aboard::glam::DVec3;
use aboard::{Body, Character, CharacterId, Frame, FrameId, Input, Motion, Solid, Space, World};
use aboard_net::{
    Authority, Client, ClientEvent, ClientSettings, Conditions, Disconnect, Host, HostEvent, HostSettings, PlayerId,
    SimulatedLink, Transport,
};

pub const BOTH: [Authority; 2] = [Authority::Owner, Authority::Server];
pub const MM: f64 = 1e-3;
pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

pub fn bad_link() -> Conditions {
    let slow = Conditions::default().latency(Duration::from_millis(150)).jitter(Duration::from_millis(20));
    slow.loss(0.1).duplication(0.02).reordering(0.01)
}

/// 75 ms and 5%, and the lead that suits it.
pub fn usual_link() -> (Conditions, u32) {
    (Conditions::default().latency(Duration::from_millis(75)).jitter(Duration::from_millis(15)).loss(0.05), 9)
}

pub fn walk(x: f64, z: f64) -> Input {
    Input::walk([x, 0.0, z]).in_space(Space::Frame)
}

/// A world whose only ground is a round deck, 40 m across, with its top at 0.
pub fn deck(frame: Frame) -> (World, FrameId) {
    let mut world = World::default();
    let deck = world.add_frame(frame).unwrap();
    world.add_solid(Solid::cylinder(20.0, 1.0).on(deck).at([0.0, -0.5, 0.0])).unwrap();
    (world, deck)
}

pub fn fast_deck() -> (World, FrameId) {
    deck(Frame::new().moving(Motion::new().spin([0.0, 60.0, 0.0]).velocity([50.0, 0.0, 0.0])))
}

/// A body of so many kilograms, a metre each way.
pub fn add_box(world: &mut World, at: DVec3, mass: f64) -> Result<FrameId, aboard::Error> {
    let body = world.add_frame(Frame::new().at(at))?;
    world.add_solid(Solid::cuboid([1.0; 3]).on(body))?;
    world.add_body(body, Body::new().mass(mass)).map(|()| body)
}

/// Where a character is drawn, in the coordinates of `frame` as that is drawn.
pub fn drawn(world: &World, who: CharacterId, frame: FrameId) -> DVec3 {
    world.frame(frame).unwrap().pose_at(1.0).inverse_point(world.character(who).unwrap().pose_at(1.0).position)
}

pub struct Guest {
    pub client: Client,
    pub world: World,
    pub me: CharacterId,
    pub events: Vec<ClientEvent>,
    pub ended: Option<Disconnect>,
    /// Its game has hung.
    pub is_frozen: bool,
}

impl Guest {
    pub fn press(&mut self, input: Input) {
        self.world.set_input(self.me, input).unwrap();
    }

    pub fn corrections(&self) -> usize {
        self.events.iter().filter(|event| matches!(event, ClientEvent::Corrected { .. })).count()
    }
}

pub struct Party {
    pub link: SimulatedLink,
    pub host: Host,
    pub world: World,
    pub guests: Vec<Guest>,
    pub events: Vec<HostEvent>,
}

impl Party {
    /// Everyone has joined at tick 0, and then the link turns bad.
    pub fn new(world: World, authority: Authority, people: impl IntoIterator<Item = Character>) -> Self {
        let mut party = Self::empty(world, HostSettings::default().authority(authority));
        people.into_iter().for_each(|person| party.invite(person));
        party.gather();
        party.link.set_conditions(bad_link());
        party
    }

    /// The same on the usual link, with the clients ahead of the host.
    pub fn leading(world: World, settings: HostSettings, people: impl IntoIterator<Item = Character>) -> Self {
        let (mut party, (conditions, lead)) = (Self::empty(world, settings), usual_link());
        people.into_iter().for_each(|person| party.invite(person));
        party.gather();
        party.link.set_conditions(conditions);
        party.lead(lead);
        party
    }

    pub fn empty(world: World, settings: HostSettings) -> Self {
        let link = SimulatedLink::new(1);
        Self { host: Host::new(link.host(), settings), link, world, guests: Vec::new(), events: Vec::new() }
    }

    pub fn invite(&mut self, person: Character) {
        self.invite_over(self.link.connect(), ClientSettings::default(), person);
    }

    pub fn invite_over(
        &mut self,
        link: impl Transport + Send + Sync + 'static,
        settings: ClientSettings,
        person: Character,
    ) {
        let me = self.world.add_character(person).unwrap();
        let client = Client::new(link, settings.name(me.to_bits().to_string()));
        self.guests.push(Guest {
            client,
            world: World::default(),
            me,
            events: Vec::new(),
            ended: None,
            is_frozen: false,
        });
    }

    /// Lets those invited join over a perfect link, without time passing.
    pub fn gather(&mut self) {
        for _ in 0..4 {
            self.exchange(Host::poll, Client::poll);
        }
    }

    pub fn step(&mut self) {
        self.exchange(Host::step, Client::step);
        self.link.advance(TICK);
    }

    /// A tick in which the host's game is paused, and the clients' games do not know it.
    pub fn pause(&mut self) {
        self.exchange(Host::poll, Client::step);
        self.link.advance(TICK);
    }

    /// Puts the clients as far ahead of the host as a game that follows their pace has them.
    pub fn lead(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.exchange(|_, _| (), Client::step);
            self.link.advance(TICK);
        }
    }

    /// A tick in which the clients' games are paused, and the host's is not.
    pub fn poll_clients(&mut self) {
        self.exchange(Host::step, Client::poll);
        self.link.advance(TICK);
    }

    pub fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.step());
    }

    pub fn player(&self, guest: usize) -> PlayerId {
        self.host.player_of(self.guests[guest].me).unwrap()
    }

    /// The host's, then those of the guests who are playing.
    pub fn worlds(&self) -> impl Iterator<Item = &World> {
        let playing = self.guests.iter().filter(|guest| guest.client.character().is_some());
        [&self.world].into_iter().chain(playing.map(|guest| &guest.world))
    }

    pub fn reasons_for_leaving(&self) -> Vec<Disconnect> {
        let reason =
            |event: &HostEvent| if let HostEvent::Left { reason, .. } = event { Some(reason.clone()) } else { None };
        self.events.iter().filter_map(reason).collect()
    }

    fn exchange(
        &mut self,
        host: fn(&mut Host, &mut World),
        client: fn(&mut Client, &mut World) -> Result<(), Disconnect>,
    ) {
        host(&mut self.host, &mut self.world);
        for event in self.host.take_events() {
            if let HostEvent::Joining { player, name, previous, .. } = &event {
                let character = previous.unwrap_or(CharacterId::from_bits(name.parse().unwrap_or(u64::MAX)));
                if let Err(error) = self.host.admit(&mut self.world, *player, character) {
                    self.host.disconnect(*player, &error.to_string());
                }
            }
            self.events.push(event);
        }
        for guest in self.guests.iter_mut().filter(|guest| !guest.is_frozen) {
            guest.ended = client(&mut guest.client, &mut guest.world).err();
            guest.events.extend(guest.client.take_events());
        }
    }
}
