//! The tour does what it says, with the same bits on any number of threads.

use std::sync::LazyLock;

use aboard::glam::DVec3;

use crate::support::{Folder, Row};

fn tour(threads: u8) -> Folder {
    let folder = Folder::with_level("");
    folder.succeed(&format!("tour --keep . --threads {threads}"));
    folder
}

/// One level of the tour, as it was played.
struct Stop(Folder, &'static str);

impl Stop {
    fn new(level: &'static str) -> Self {
        static FILES: LazyLock<Vec<(String, String)>> = LazyLock::new(|| sheets(&tour(2)));
        let folder = Folder::with_level("");
        FILES.iter().filter(|file| file.0.starts_with(level)).for_each(|(name, text)| folder.write(name, text));
        Self(folder, level)
    }

    fn rows(&self, name: &str) -> Vec<Row> {
        self.0.rows(&format!("{}.trace.csv", self.1), name)
    }

    fn path(&self, name: &str, frame: &str) -> Vec<DVec3> {
        let pairs = self.rows(name).into_iter().zip(self.rows(frame));
        pairs.map(|(it, frame)| frame.pose.inverse_point(it.pose.position)).collect()
    }

    /// The seconds at which it happened.
    fn times(&self, name: &str, event: &str) -> Vec<f64> {
        let events = self.0.records(&format!("{}.events.csv", self.1));
        let found = events.iter().filter(|cells| &cells[1] == name && &cells[2] == event);
        found.map(|cells| cells[0].parse::<f64>().unwrap() / 60.0).collect()
    }

    fn frames(&self, name: &str) -> Vec<String> {
        let mut frames: Vec<_> = self.rows(name).into_iter().map(|row| row.frame).collect();
        frames.dedup();
        frames
    }
}

fn sheets(folder: &Folder) -> Vec<(String, String)> {
    folder
        .files()
        .into_iter()
        .filter(|name| name.ends_with(".csv"))
        .map(|name| (name.clone(), folder.read(&name)))
        .collect()
}

#[test]
fn the_tour_gives_the_same_bits_on_any_number_of_threads() {
    assert!(sheets(&tour(1)) == sheets(&tour(4)), "threads changed the result");
}

#[test]
fn with_no_arguments_it_plays_and_writes_no_file() {
    let folder = Folder::with_level("");
    assert!(folder.succeed("").contains("stander"));
    assert_eq!(folder.files(), ["level.toml"]);
}

#[test]
fn riders_do_not_slip_and_the_lift_is_ridden_to_the_top() {
    let stop = Stop::new("rides");
    let (stander, jumper) = (stop.path("stander", "carousel"), stop.path("jumper", "carousel"));
    assert!(stander[30..].iter().all(|place| place.distance(stander[30]) < 1e-9));
    assert!(jumper.iter().any(|place| place.y > 1.2) && jumper[1200].distance(jumper[60]) < 1e-3);
    assert_eq!(stop.frames("climber"), ["world", "lift", "world"]);
    assert!((stop.rows("climber")[1200].pose.position.y - 8.0).abs() < 0.02);
}

#[test]
fn the_push_is_straight_on_the_deck_and_works_the_plate() {
    let stop = Stop::new("turntable");
    assert!(stop.path("crate", "deck").iter().all(|place| (place.z - 4.0).abs() < 1e-6));
    let (entered, exited) = (stop.times("crate", "entered"), stop.times("crate", "exited"));
    assert!(matches!((&entered[..], &exited[..]), ([on], [off]) if *on < 6.0 && *off > 7.0), "{entered:?} {exited:?}");
}

#[test]
fn the_hopper_rounds_the_planet_and_lands_upright_on_the_moon() {
    let stop = Stop::new("planets");
    let (hopper, moon) = (stop.rows("hopper"), stop.rows("moon"));
    assert!(hopper.iter().any(|row| row.grounded && row.pose.position.y < -9.9));
    let (last, centre) = (&hopper[1440], moon[1440].pose.position);
    assert!(last.grounded && last.frame == "moon");
    assert!(last.pose.vector(DVec3::Y).dot((last.pose.position - centre).normalize()) > 0.9999);
}

#[test]
fn ghouls_attack_only_once_the_hole_is_dug() {
    let stop = Stop::new("chasers");
    for ghoul in ["ghoul-1", "ghoul-2", "ghoul-3"] {
        let attacks = stop.times(ghoul, "attacked");
        assert!(attacks.first().is_some_and(|&first| first > 12.0), "{ghoul}: {attacks:?}");
    }
    assert!(stop.rows("ghoul-4").is_empty());
}

#[test]
fn the_ship_lands_on_the_other_planet_with_its_passenger_and_cargo_in_place() {
    let stop = Stop::new("ship");
    assert_eq!(stop.frames("ship"), ["home", "world", "haven"]);
    let on_pad = stop.path("ship", "haven");
    assert!((on_pad[1800].y + 52.0).abs() < 0.01 && on_pad[1800].distance(on_pad[1700]) < 1e-6, "{}", on_pad[1800]);
    assert!(stop.rows("ship")[1800].pose.vector(DVec3::Y).y < -0.9999);
    for cargo in ["chest", "barrel"] {
        let path = stop.path(cargo, "ship");
        assert!(path.iter().all(|place| place.distance(path[0]) < 5e-3), "{cargo} ends at {}", path[1800]);
    }
    assert!(stop.rows("passenger")[2..].iter().all(|row| row.grounded && row.frame == "ship"));
    // At 75 degrees a second a lap takes 288 ticks, and each is the same as the last.
    let laps = &stop.path("passenger", "ship")[90..];
    assert!(laps[0].distance(laps[144]) > 3.0);
    assert!(laps.iter().zip(&laps[288..]).all(|(one, next)| one.distance(*next) < 5e-3));
}

#[test]
fn the_barge_is_towed_while_its_porter_carries_and_throws_the_keg() {
    let stop = Stop::new("gear");
    let barge = stop.rows("barge");
    assert!(barge[1200].pose.position.z < -10.0, "{}", barge[1200].pose.position);
    assert!(
        barge[300..].iter().any(|row| row.pose.position.y > 1.0)
            && barge[300..].iter().any(|row| row.pose.position.y < 0.3)
    );
    assert_eq!([stop.times("porter", "picked_up").len(), stop.times("porter", "dropped").len()], [1, 1]);
    let keg = stop.path("keg", "barge");
    assert!(keg[480].y > 1.0 && keg[1200].z < -5.0 && (keg[1200].y - 0.25).abs() < 0.01, "{} {}", keg[480], keg[1200]);
    assert!(stop.path("lamp", "barge").iter().all(|place| place.distance(DVec3::new(2.0, 3.5, 0.0)) < 1.505));
}

#[test]
fn the_boarder_takes_the_gangplank_and_the_ladder_and_the_porter_jumps() {
    let stop = Stop::new("boarders");
    assert_eq!([stop.times("boarder", "jumped").len(), stop.times("porter", "jumped").len()], [0, 1]);
    assert!(!stop.times("boarder", "attacked").is_empty() && stop.path("boarder", "prize").last().unwrap().y > 3.9);
    assert_eq!(stop.times("porter", "arrived").len(), 1);
    assert!(stop.path("porter", "raider").last().unwrap().distance(DVec3::new(-2.0, 0.0, 9.0)) < 0.3);
}
