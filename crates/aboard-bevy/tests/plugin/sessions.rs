//! A host and a client, each an app.

use aboard_bevy::prelude::*;
use aboard_net::{Authority, ClientSettings, HostSettings, SimulatedLink};
use bevy::prelude::*;

use crate::data::{Health, with_health};
use crate::game::{GAP, Game, assert_near, at};

struct Pair {
    host: Game,
    client: Game,
}

impl Pair {
    /// Both have spawned the same named deck, and the client has joined.
    fn new() -> Self {
        Self::with(60.0, Authority::Server)
    }

    fn in_every_way(test: impl Fn(&mut Self)) {
        for (rate, authority) in
            [30.0, 60.0, 144.0].into_iter().flat_map(|rate| [(rate, Authority::Server), (rate, Authority::Owner)])
        {
            println!("at {rate} frames a second, under {authority:?}");
            let mut pair = Self::with(rate, authority);
            test(&mut pair);
            assert_eq!(pair.client.heard::<Disconnected>(), []);
        }
    }

    fn seconds(&mut self, seconds: f64) {
        self.frames((seconds * self.host.rate) as usize);
    }

    fn with(rate: f64, authority: Authority) -> Self {
        let (link, mut host, mut client) = (SimulatedLink::new(1), with_health(), with_health());
        let [deck, _] = [&mut host, &mut client].map(|game| {
            let motion = Motion::new().spin(Vec3::Y * 40.0).velocity(Vec3::X * 20.0);
            game.frame_rate(rate).spawn((Name::new("deck"), motion, Solid::cylinder(10.0, 1.0)))
        });
        let welcome = move |mut commands: Commands, mut joining: MessageReader<PlayerJoining>| {
            for guest in joining.read() {
                let place = (ChildOf(deck), at(3.0, 0.5, 0.0));
                commands.spawn((Character::new(), Player(guest.player), Name::new(guest.name.clone()), place));
            }
        };
        host.listen::<PlayerLeft>().listen::<Received>().add_systems(Update, welcome);
        host.insert_resource(Host(aboard_net::Host::new(link.host(), HostSettings::default().authority(authority))));
        client.listen::<Joined>().listen::<Disconnected>().listen::<Jumped>();
        client
            .insert_resource(Client(aboard_net::Client::new(link.connect(), ClientSettings::default().name("guest"))));
        let mut pair = Self { host, client };
        pair.seconds(0.67);
        pair
    }

    fn frames(&mut self, count: usize) {
        for _ in 0..count {
            self.host.update();
            self.client.update();
        }
    }
}

#[test]
fn a_client_plays_its_own_entity_and_the_host_sees_it_on_the_deck() {
    let mut pair = Pair::new();
    let [joined] = pair.client.heard::<Joined>()[..] else { panic!("not one joining") };
    let (me, guest) = (joined.character, pair.host.named("guest").unwrap());
    assert_eq!(pair.client.all::<LocalPlayer>(), [me]);
    pair.client.entity(me).insert(Controls::walk(Vec3::Z).space(Space::Frame));
    pair.frames(40);
    pair.client.entity(me).insert(Controls::default());
    pair.client.world_mut().resource_mut::<Client>().send(b"hello").unwrap();
    pair.frames(40);

    let [near, far] = [&mut pair.client, &mut pair.host].map(|game| game.named("deck").unwrap());
    let place = pair.client.position_on(me, near);
    assert!(place.z > 2.5, "{place}");
    assert_near(pair.host.position_on(guest, far), place, 2e-3);
    let player = pair.host.get::<Player>(guest).0;
    assert!(matches!(&pair.host.heard::<Received>()[..], [it] if it.from == Some(player) && it.bytes == b"hello"));
}

#[test]
fn what_the_host_spawns_does_and_despawns_reaches_the_clients_entities() {
    let mut pair = Pair::new();
    let [near, far] = [&mut pair.client, &mut pair.host].map(|game| game.named("deck").unwrap());
    let load = pair.host.spawn((Crate::new().size([1.0, 1.0, 2.0]), ChildOf(far), at(-4.0, 1.0, 0.0)));
    let sailor = pair.host.spawn((Character::new(), ChildOf(far), at(0.0, 0.5, -4.0)));
    pair.frames(20);
    pair.host.edit::<Controls>(sailor).jump = true;
    pair.frames(30);
    let [seen] = pair.client.all::<Crate>()[..] else { panic!("not one crate") };
    assert_eq!(pair.client.get::<Crate>(seen).size, vec3(1.0, 1.0, 2.0));
    assert_near(pair.client.position_on(seen, near), [-4.0, 1.0, 0.0], GAP);
    let jumper = pair.client.aboard().entity(pair.host.id::<aboard_bevy::aboard::CharacterId>(sailor));
    assert_eq!(pair.client.heard::<Jumped>().iter().map(|it| Some(it.character)).collect::<Vec<_>>(), [jumper]);

    pair.host.entity(load).despawn();
    pair.frames(30);
    assert!(!pair.client.exists(seen));
}

#[test]
fn both_sides_are_told_of_a_parting() {
    let mut pair = Pair::new();
    let guest = pair.host.named("guest").unwrap();
    let player = pair.host.get::<Player>(guest).0;
    pair.host.world_mut().resource_mut::<Host>().disconnect(player, "closing time");
    pair.frames(10);
    assert!(matches!(&pair.host.heard::<PlayerLeft>()[..], [it] if it.character == Some(guest)));
    assert!(matches!(&pair.client.heard::<Disconnected>()[..], [it] if it.reason.to_string().contains("closing time")));
    assert!(!pair.client.world().contains_resource::<Client>() && pair.host.all::<Player>().is_empty());
    assert_eq!(pair.client.aboard().tick_rate(), 60.0);
}

#[test]
fn a_player_put_on_another_character_goes_over_to_it() {
    let mut pair = Pair::new();
    let [first, deck] = ["guest", "deck"].map(|name| pair.host.named(name).unwrap());
    let player = pair.host.get::<Player>(first).clone();
    let second = pair.host.spawn((Character::new(), player, ChildOf(deck), at(-3.0, 0.5, 0.0)));
    pair.frames(40);
    assert_eq!(pair.host.all::<Player>(), [second]);
    let [me] = pair.client.all::<LocalPlayer>()[..] else { panic!("not one local player") };
    let near = pair.client.named("deck").unwrap();
    assert_near(pair.client.position_on(me, near), [-3.0, 0.5, 0.0], GAP);
}

#[test]
fn after_a_change_of_level_the_game_is_asked_again_and_the_client_plays_on() {
    let mut pair = Pair::new();
    let first = pair.host.named("guest").unwrap();
    pair.host.entity(first).despawn();
    pair.host.world_mut().resource_mut::<Host>().change_level(None);
    pair.frames(60);
    let ([guest], [me]) = (&pair.host.all::<Player>()[..], &pair.client.all::<LocalPlayer>()[..]) else {
        panic!("not one player")
    };
    let id = |game: &Game, entity| game.id::<aboard_bevy::aboard::CharacterId>(entity);
    assert!(*guest != first && id(&pair.host, *guest) == id(&pair.client, *me));
    assert!(pair.client.heard::<Disconnected>().is_empty() && pair.client.all::<Character>().len() == 1);
}

#[test]
fn a_clients_own_crate_and_trigger_stay_and_are_local_whatever_the_host_spawns() {
    Pair::in_every_way(|pair| {
        let [near, far] = [&mut pair.client, &mut pair.host].map(|game| game.named("deck").unwrap());
        let load =
            pair.client.listen::<Entered>().listen::<Landed>().spawn((Crate::new(), ChildOf(near), at(-4.0, 1.5, 0.0)));
        let trigger = pair.client.spawn((Volume::trigger(Sphere::new(1.0)), ChildOf(near), at(3.0, 1.0, 0.0)));
        pair.seconds(0.1);
        pair.host.spawn((Crate::new(), ChildOf(far), at(0.0, 1.0, 4.0)));
        pair.host.spawn(Volume::water(Sphere::new(0.1)));
        pair.seconds(1.0);
        assert_near(pair.client.position_on(load, near), [-4.0, 1.0, 0.0], GAP);
        assert_eq!((pair.client.all::<Crate>().len(), pair.host.all::<Crate>().len()), (2, 1));
        assert!(matches!(pair.client.heard::<Entered>()[..], [entered] if entered.volume == trigger));
        assert!(pair.client.heard::<Landed>().iter().any(|landed| landed.who == load));

        // So many that they need its slot.
        (0..300).for_each(|_| _ = pair.host.spawn(Volume::water(Sphere::new(0.1))));
        pair.seconds(0.5);
        assert_eq!((pair.client.all::<Volume>().len(), pair.client.aboard().volumes().count()), (302, 302));
        assert!(pair.client.aboard().is_local(pair.client.id::<aboard_bevy::aboard::VolumeId>(trigger)));
    });
}

#[test]
fn a_client_that_meets_its_own_crate_stays_connected_and_ends_where_the_host_has_it() {
    Pair::in_every_way(|pair| {
        let ([near, far], me) = (
            [&mut pair.client, &mut pair.host].map(|game| game.named("deck").unwrap()),
            pair.client.all::<LocalPlayer>()[0],
        );
        let load = pair.client.spawn((Crate::new().size([1.0, 0.3, 1.0]), ChildOf(near), at(3.0, 0.65, -1.0)));
        for controls in [Controls::default().grab(true), Controls::walk(Vec3::NEG_Z * 0.3), Controls::default()] {
            pair.seconds(0.6);
            pair.client.entity(me).insert(controls.space(Space::Frame));
        }
        pair.client.entity(load).despawn();
        pair.seconds(1.5);
        let guest = pair.host.named("guest").unwrap();
        assert_near(pair.client.position_on(me, near), pair.host.position_on(guest, far), 0.01);
    });
}

#[test]
fn a_clients_components_match_the_hosts() {
    Pair::in_every_way(|pair| {
        let far = pair.host.named("deck").unwrap();
        let chest = pair.host.spawn((Crate::new(), Name::new("chest"), Health(5), ChildOf(far), at(0.0, 1.0, 4.0)));
        pair.host.edit::<Motion>(far).spin = Vec3::Y * 10.0;
        pair.seconds(0.5);
        let [near, seen, me] = ["deck", "chest", "guest"].map(|name| pair.client.named(name).unwrap());
        assert_eq!((pair.client.get::<Motion>(near), pair.client.get(seen)), (pair.host.get(far), &Health(5)));
        assert_eq!(pair.client.all::<LocalPlayer>(), [me]);

        pair.host.entity(chest).insert((Name::new("empty chest"), Health(4)));
        pair.seconds(0.5);
        assert_eq!((pair.client.named("empty chest"), pair.client.get(seen)), (Some(seen), &Health(4)));
        pair.host.entity(chest).remove::<Health>();
        pair.seconds(0.5);
        assert_eq!(pair.client.all::<Health>(), []);
    });
}

#[test]
fn a_client_aims_by_its_transform_and_the_host_sees_that() {
    Pair::in_every_way(|pair| {
        let (me, guest) = (pair.client.all::<LocalPlayer>()[0], pair.host.named("guest").unwrap());
        pair.client.add_systems(Update, move |mut all: Query<&mut Transform>| {
            all.get_mut(me).unwrap().look_to(Vec3::X, Vec3::Y)
        });
        pair.seconds(1.0);
        assert_near(*pair.client.get::<Transform>(me).forward(), Vec3::X, 1e-4);
        assert_near(*pair.host.get::<Transform>(guest).forward(), Vec3::X, 0.1);
    });
}

#[test]
fn a_hosts_save_is_that_of_its_world_to_save() {
    Pair::in_every_way(|pair| {
        let ([far, guest], me) =
            (["deck", "guest"].map(|name| pair.host.named(name).unwrap()), pair.client.all::<LocalPlayer>()[0]);
        pair.host.spawn((Seat::new(), ChildOf(far), at(3.0, 0.5, 1.0)));
        pair.seconds(0.5);
        pair.client.entity(me).insert(Controls::walk(Vec3::X).interact(true));
        pair.seconds(0.5);
        assert_eq!(pair.host.status(guest).state, CharacterState::Pilot);
        let wanted = pair.host.world().resource::<Host>().world_to_save(pair.host.aboard());
        let bytes = |world| aboard_bevy::aboard_level::Save::new(world).to_bytes().unwrap();
        let saved = pair.host.aboard().save().world();
        assert!(bytes(&saved) == bytes(&wanted) && saved.seats().all(|seat| seat.sitter().is_none()));
    });
}

#[test]
fn a_host_that_starts_a_level_or_loads_a_save_takes_its_clients_along() {
    Pair::in_every_way(|pair| {
        let (guest, save) = (pair.host.named("guest").unwrap(), pair.host.aboard().save());
        let root = crate::levels::start(&mut pair.host, crate::levels::DISC);
        pair.seconds(0.7);
        assert!(pair.client.all::<Crate>().len() == 1 && pair.host.all::<Player>() == [guest]);
        pair.host.entity(root).remove::<LevelRoot>();
        pair.host.aboard_mut().load(&save);
        pair.seconds(0.7);
        assert!(pair.client.all::<Crate>().is_empty() && pair.client.all::<LocalPlayer>().len() == 1);
    });
}
