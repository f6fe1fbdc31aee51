//! The rules, with a guest on a simulated link.

use std::time::Duration;

use aboard::{CharacterId, Input, Parameter, World};
use aboard_net::{Client, ClientSettings, Conditions, Host, HostEvent, HostSettings, SimulatedLink};
use sandbox::{Action, Animation, FULL_HEALTH, Progress, Stick};

use crate::bot::Bot;

struct Pair {
    bot: Bot,
    link: SimulatedLink,
    host: Host,
    client: Client,
    /// The guest's world.
    seen: World,
}

impl Pair {
    fn new(bot: Bot) -> Self {
        let link = SimulatedLink::new(1);
        link.set_conditions(Conditions::default().latency(Duration::from_millis(60)));
        let host = Host::new(link.host(), HostSettings::default().authority(aboard_net::Authority::Owner));
        let client = Client::new(link.connect(), ClientSettings::default());
        let mut pair = Self { bot, link, host, client, seen: World::default() };
        (0..60).for_each(|_| pair.tick(Input::new(), Input::new()));
        pair
    }

    fn guest(&self) -> CharacterId {
        self.client.character().unwrap()
    }

    fn tick(&mut self, hosts: Input, guests: Input) {
        let Bot { world, rules, id, .. } = &mut self.bot;
        world.set_input(*id, hosts).unwrap();
        self.host.step(world);
        rules.mind(world, *id).and_then(|()| rules.referee(world)).unwrap();
        for event in self.host.take_events() {
            if let HostEvent::Joining { player, .. } = event {
                let guest = rules.add_guest(world).unwrap();
                self.host.admit(world, player, guest).unwrap();
            }
        }
        self.link.advance(Duration::from_secs(1) / 60);
        self.client.step(&mut self.seen).unwrap();
        if let Some(guest) = self.client.character() {
            rules.mind(&mut self.seen, guest).and_then(|()| self.seen.set_input(guest, guests)).unwrap();
        }
    }

    #[track_caller]
    fn wait_until(&mut self, done: impl Fn(&Self) -> bool) {
        assert!((0..3600).any(|_| {
            self.tick(Input::new(), Input::new());
            done(self)
        }));
    }
}

#[test]
fn a_guest_rides_the_ship_that_the_host_flies() {
    let mut pair = Pair::new(crate::ship::at_the_helm());
    let before = pair.seen.character(pair.guest()).unwrap().local_pose().position;
    for _ in 0..300 {
        let stick = Stick { ahead: 1.0, rise: 1.0, steer: [0.0, -0.2, 0.0].into(), boost: true };
        pair.tick(stick.input(&pair.bot.world, pair.bot.id), Input::new());
    }
    for world in [&pair.bot.world, &pair.seen] {
        let guest = world.character(pair.guest()).unwrap();
        let (height, drift) = (guest.pose().position.y, guest.local_pose().position.distance(before));
        assert!(height > 30.0 && drift < 0.005, "{height} m up, and {drift} m from where it stood");
        assert_eq!(Progress::of(guest).unwrap().number, 1);
        assert_eq!(Animation::of(world.character(pair.bot.id).unwrap()).action, Action::Sit);
    }
}

#[test]
fn monsters_hurt_a_guest_who_strikes_back() {
    let mut pair = Pair::new(Bot::at("island"));
    pair.bot.rules.travel(&mut pair.bot.world, pair.bot.id, 0).unwrap();
    (0..120).for_each(|_| pair.tick(Input::new(), Input::walk([-1.0, 0.0, -0.2])));
    pair.wait_until(|pair| Progress::of(pair.bot.world.character(pair.guest()).unwrap()).unwrap().health < FULL_HEALTH);

    let guest = pair.guest();
    let distance = |world: &World, to| {
        let [from, to] = [guest, to].map(|id| world.character(id).unwrap().pose().position);
        from.distance(to)
    };
    let within_reach = |pair: &Pair| {
        let monsters = pair.seen.characters().filter(|it| sandbox::is_monster(*it) == Some(true));
        monsters.map(|it| it.id()).find(|&monster| distance(&pair.seen, monster) < 1.5)
    };
    pair.wait_until(|pair| within_reach(pair).is_some());
    let monster = within_reach(&pair).unwrap();
    for _ in 0..2 {
        pair.seen.character_mut(guest).unwrap().set_parameter(sandbox::STRIKE, Parameter::Trigger).unwrap();
    }
    pair.wait_until(|pair| pair.seen.character(monster).is_err());
}
