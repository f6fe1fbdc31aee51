extends "case.gd"
## A host and a client in one tree, over QUIC on loopback.

const LEVEL = preload("scenes/level.tscn")
const BARGE = preload("scenes/barge.tscn")

var client
var own
var guest


## Frames do not wait for the clock here, so this lets the network keep up with them.
func until(is_done):
	for tick in 1200:
		if is_done.call():
			return true
		OS.delay_msec(2)
		await wait(0)
	check(false, "it never happened")


func meet():
	world.free()
	world = add(LEVEL.instantiate(), self)
	client = add(LEVEL.instantiate(), add(SubViewport.new(), self, {own_world_3d = true}))
	each_tick(func(_delta): OS.delay_msec(1)).process_mode = PROCESS_MODE_ALWAYS
	world.player_joined.connect(func(character, _name): guest = character)
	client.joined.connect(func(character): own = character)
	await wait(0.5)
	check(client.join(world.host(), "Bo"))
	await until(func(): return own != null)


func on_table(level, node):
	return level.get_node("Table").to_local(node.global_position)


func test_a_guest_joins_walks_and_is_seen_in_the_same_place():
	await meet()
	var ann = client.get_node("Ann")
	check(own.is_controlled_here() and not guest.is_controlled_here())
	check(not ann.is_controlled_here() and client.is_client() and world.is_host())
	own.input_space = AboardCharacter.SPACE_FRAME
	own.input_direction = Vector3.LEFT
	ann.input_direction = Vector3.LEFT
	await wait(1)
	own.input_direction = Vector3.ZERO
	await wait(1)
	near(on_table(client, own), Vector3(-4.9, 0.5, 5), 0.2)
	near(on_table(world, guest), on_table(client, own), 0.01)
	near(on_table(client, ann), Vector3(5, 0.5, 0), 0.01)
	var departures = count(world.player_left)
	client.leave()
	await until(func(): return not departures.is_empty())
	await wait(0.1)
	check(not is_instance_valid(guest) and own.is_on_floor())


func test_scenes_settings_properties_blocks_and_messages_reach_the_client():
	await meet()
	var barge = add(BARGE.instantiate(), world, {position = Vector3(50, 0, 0)})
	guest.health = 7
	guest.get_node("Tag").text = "Bo"
	guest.walk_speed = 2
	world.get_node("Lift").position.y = 9
	own.tree_exited.connect(func(): own = null)
	client.get_node("Land").set_block(Vector3i.ONE, "gold")
	var heard = [count(world.message_received), count(client.message_received)]
	client.send_message({aim = Vector3.UP})
	world.send_message_to(guest, "ahoy")
	await until(func(): return client.has_node("Barge") and not heard[0].is_empty())
	await wait(0.5)
	check([own.health, own.get_node("Tag").text, own.walk_speed] == [7, "Bo", 2.0])
	check(heard == [[[{aim = Vector3.UP}, guest]], [["ahoy", null]]], heard)
	check(world.get_node("Land").get_block(Vector3i.ONE) == "gold")
	near(client.get_node("Barge/Cargo").global_position, Vector3(50, 1, 0), 0.01)
	near(client.get_node("Lift").position.y, 9.0, 0.01)
	var hit = client.intersect_ray(Vector3(51.5, 5, 0), Vector3(51.5, -5, 0), null)
	check(hit.collider == client.get_node("Barge/Hull"))
	barge.free()
	world.get_node("Box").free()
	await until(func(): return not client.has_node("Barge") and not client.get_node("Box").visible)


func test_what_a_client_adds_stays_its_own():
	await meet()
	var mine = add(AboardCrate.new(), client, {position = Vector3(100, 3, 0)})
	await wait(0.2)
	add(BARGE.instantiate(), world, {position = Vector3(50, 0, 0)})
	await until(func(): return client.has_node("Barge"))
	await wait(1)
	check(mine.visible and mine.is_on_floor())
	near(height_at(100, 0), 0.5, 1e-4)


func test_a_pause_keeps_the_guest_and_a_load_takes_it_along():
	await meet()
	var arrivals = count(world.player_joined)
	guest.health = 7
	var bytes = world.save_state()
	guest.health = 1
	var endings = count(client.disconnected)
	get_tree().paused = true
	await wait(11)
	get_tree().paused = false
	own = null
	world.load_state(bytes)
	await until(func(): return own != null)
	await wait(0.5)
	check(endings.is_empty() and arrivals.is_empty() and own.is_on_floor() and own.health == 7)
	for level in [world, client]:
		check(level.get_node("Table/Start").get_child_count() == 1)
	world.queue_free()
	await until(func(): return not endings.is_empty())
	check(endings == [["the game has closed"]], endings)
	client.get_node("Ann").input_direction = Vector3.RIGHT
	await wait(0.5)
	near(client.get_node("Ann").velocity.length(), 5.0, 0.01)


func test_a_node_that_the_host_moves_in_the_tree_is_followed_and_its_name_used_again():
	await meet()
	world.get_node("Box").reparent(world.get_node("Table"))
	add(BARGE.instantiate(), world, {name = "Box", position = Vector3(50, 0, 0)})
	await until(func(): return client.has_node("Box/Cargo"))
	await wait(0.3)
	near(on_table(client, client.get_node("Table/Box")), Vector3(-5, 1, 0), 0.01)
	var bytes = world.save_state()
	var fresh = add(LEVEL.instantiate(), add(SubViewport.new(), self, {own_world_3d = true}))
	check(fresh.load_state(bytes) and fresh.has_node("Table/Box") and fresh.has_node("Box/Cargo"))
	check(fresh.get_node("Table/Start").get_child_count() == 0)


func test_freeing_a_guests_character_sends_the_guest_away():
	await meet()
	var endings = count(client.disconnected)
	var departures = count(world.player_left)
	guest.free()
	await until(func(): return not endings.is_empty())
	check(endings == [["the host has removed this player"]] and departures.size() == 1, endings)
