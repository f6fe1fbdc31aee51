use aboard::voxel::{Block, Grid};
use aboard::{Character, Frame, FrameId, Solid, SolidId, World};
use aboard_net::{ClientEvent, HostEvent, HostSettings};

use crate::party::*;

/// A deck with an empty grid on it.
pub fn building_site() -> (World, FrameId, SolidId) {
    let (mut world, deck) = deck(Frame::new().spinning([0.0, 10.0, 0.0]));
    let grid = world.add_solid(Solid::voxels(Grid::default(), 1.0).on(deck)).unwrap();
    (world, deck, grid)
}

fn blocks(world: &World, grid: SolidId) -> &Grid {
    world.solid(grid).unwrap().grid().unwrap()
}

#[test]
fn an_edit_shows_at_once_and_is_undone_if_refused() {
    for authority in BOTH {
        let (world, deck, grid) = building_site();
        let mut party = Party::empty(world, HostSettings::default().authority(authority).edit_reach(6.0));
        party.invite(Character::new().on(deck));
        party.gather();
        party.link.set_conditions(bad_link());
        // The client has not heard of this bystander yet.
        party.world.add_character(Character::new().on(deck).at([3.5, 0.0, 0.5])).unwrap();
        let (fine, occupied, far) = ([0, 0, 3], [3, 0, 0], [9, 0, 0]);
        for cell in [fine, occupied, far] {
            party.guests[0].world.set_block(grid, cell, Block::STONE).unwrap();
        }
        party.run(10);
        assert_eq!(blocks(&party.guests[0].world, grid).solid_count(), 3);
        party.run(90);
        assert!(
            party
                .worlds()
                .all(|world| blocks(world, grid).solid_count() == 1 && blocks(world, grid).get(fine) == Block::STONE)
        );
        let refused = party.guests[0].events.iter().filter_map(|event| match event {
            ClientEvent::EditRefused { cell, .. } => Some(cell.x),
            _ => None,
        });
        assert_eq!(refused.sum::<i32>(), occupied[0] + far[0]);
    }
}

#[test]
fn after_random_edits_joins_and_leaves_all_hold_the_same_blocks() {
    for (seed, authority) in (0..4).zip(BOTH.into_iter().cycle()) {
        let ((world, deck, grid), mut random) = (building_site(), fastrand::Rng::with_seed(seed));
        let person =
            |random: &mut fastrand::Rng| Character::new().on(deck).at([random.f64() * 4.0, 0.0, random.f64() * 4.0]);
        let mut party = Party::new(world, authority, [person(&mut random), person(&mut random)]);
        for _ in 0..900 {
            match random.u8(..120) {
                0 | 1 if party.guests.len() < 5 => party.invite(person(&mut random)),
                2 if party.guests.len() > 2 => drop(party.guests.remove(random.usize(..party.guests.len()))),
                _ => {}
            }
            let playing = party.guests.iter_mut().filter(|guest| guest.client.character().is_some());
            for world in playing.map(|guest| &mut guest.world).chain([&mut party.world]) {
                let block = [Block::AIR, Block::AIR, Block::STONE, Block::GOLD][random.usize(..4)];
                if random.u8(..3) == 0 {
                    world.set_block(grid, [random.i32(0..4), random.i32(0..3), random.i32(0..4)], block).ok();
                }
            }
            party.step();
        }
        party.run(240);
        assert_eq!(party.worlds().count(), party.guests.len() + 1);
        assert!(!party.reasons_for_leaving().is_empty() && blocks(&party.world, grid).solid_count() > 3);
        for world in party.worlds() {
            assert_eq!(blocks(world, grid).changed_cells(blocks(&party.world, grid)).count(), 0, "seed {seed}");
        }
    }
}

#[test]
fn a_guest_edits_no_faster_than_a_person_and_a_box_is_set_whole_or_not_at_all() {
    let (world, deck, grid) = building_site();
    let mut party = Party::leading(world, HostSettings::default().edit_reach(9.0), [Character::new().on(deck)]);
    let counts = |party: &Party| party.worlds().map(|world| blocks(world, grid).solid_count()).collect::<Vec<_>>();
    for cell in 0..72 {
        party.guests[0].world.set_block(grid, [2 + cell % 3, cell / 3 % 4, cell / 12], Block::STONE).unwrap();
    }
    party.run(90);
    assert_eq!(counts(&party), [10; 2]);
    for (from, to, count) in [([-6, 0, 0], [-3, 1, 1], 10), ([-11, 0, 0], [-3, 0, 0], 10), ([-6, 0, 0], [-3, 1, 0], 18)]
    {
        party.guests[0].world.fill_blocks(grid, from, to, Block::GOLD).unwrap();
        party.run(90);
        assert_eq!(counts(&party), [count; 2]);
    }
}

#[test]
fn the_hosts_game_learns_who_edits_and_can_refuse() {
    let (world, deck, grid) = building_site();
    let settings = HostSettings::default()
        .allow_edit(|world, edit| edit.block != Block::GOLD || world.user_id(edit.character) == Ok(7));
    let people = [0, 7].map(|rank| Character::new().on(deck).at([0.0, 0.0, rank as f64]).user_id(rank));
    let mut party = Party::leading(world, settings, people);
    for (guest, z) in party.guests.iter_mut().zip(0..) {
        guest.world.set_block(grid, [3, 0, z], Block::GOLD).unwrap();
    }
    party.run(90);
    assert!(
        party.worlds().all(|world| [0, 1].map(|z| blocks(world, grid).get([3, 0, z])) == [Block::AIR, Block::GOLD])
    );
    let editor =
        |event: &HostEvent| if let HostEvent::Edited(edit) = event { Some((edit.player, edit.min.z)) } else { None };
    assert!(party.events.iter().filter_map(editor).eq([(party.player(1), 1)]));
}
