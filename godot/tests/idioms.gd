extends "case.gd"
## What ordinary Godot code does to nodes.


func test_aiming_in_each_frame_only_turns():
	ground()
	var who = person(Vector3.ZERO, world, {facing = AboardCharacter.FACING_LOCKED})
	each_frame(func(delta): who.rotate_y(delta))
	who.input_direction = Vector3.RIGHT
	await wait(2)
	near(who.position.x, 9.66, 0.1)
	near(who.rotation.y, 2.0, 0.06)
	who.input_jump = true
	near((await watch(1, func(): return who.position.y)).max(), 1.27, 0.02)


func test_a_velocity_set_after_a_position_is_kept():
	var who = person()
	await wait(0.1)
	who.position = Vector3(0, 50, 0)
	who.velocity = Vector3(7, 0, 0)
	await wait(1)
	near(who.position.x, 7.0, 0.15)
	var late = add(AboardCharacter.new(), world, {velocity = Vector3(0, 0, 3)})
	await wait(0.1)
	near(late.velocity.z, 3.0, 1e-4)


func test_a_rider_that_is_shifted_stays_with_a_fast_deck():
	var ship = deck({linear_velocity = Vector3(30, 0, 0)})
	var who = person()
	await wait(0.5)
	await get_tree().process_frame
	who.global_position += Vector3(0, 0, 2)
	await wait(1)
	near(ship.to_local(who.global_position), Vector3(0, 0, 2), 0.001)


func test_a_turned_child_of_a_stretched_parent_is_solid_where_it_is_drawn():
	var parent = add(Node3D.new(), world, {scale = Vector3(10, 1, 1)})
	add(boxed(StaticBody3D.new(), Vector3.ONE), parent, {rotation = Vector3(0, PI / 2, 0)})
	near(height_at(4.5, 0), 0.0, 1e-4)
	near(height_at(0, 4.5), -100.0, 0)
	errors.assign(errors.filter(func(it): return not "Jolt" in it))


func test_the_scale_of_a_trigger_or_a_crate_counts():
	ground()
	add(AboardCrate.new(), world, {position = Vector3(9, 1, 0), scale = Vector3.ONE * 2})
	var trigger = add(
		boxed(AboardVolume.new(), Vector3.ONE, true), world, {scale = Vector3.ONE * 6}
	)
	var who = person(Vector3(2, 0, 0))
	await wait(0.5)
	near(height_at(9.9, 0), 2.0, 0.01)
	check(trigger.get_occupants() == [who])


func test_a_spinning_trigger_is_entered_once():
	ground()
	var trigger = add(boxed(AboardVolume.new(), Vector3.ONE * 4, true), world)
	var entries = count(trigger.entered)
	var who = person()
	each_frame(func(delta): trigger.rotate_y(delta))
	await wait(1)
	check(entries == [[who]], entries)


func test_a_belt_that_speeds_up_carries_its_rider():
	var belt = ground()
	var who = person()
	await wait(0.1)
	each_frame(func(delta): belt.constant_linear_velocity.x += 2 * delta)
	await wait(2)
	near(who.position.x, 4.0, 0.15)


func test_a_lift_that_is_stopped_and_started_keeps_its_range():
	var lift = deck({path_points = PackedVector3Array([Vector3.ZERO, Vector3.UP * 4])})
	for property in ["path_speed", "speed_scale"]:
		await wait(0.7)
		var speed = lift.get(property)
		lift.set(property, 0)
		await wait(0.3)
		lift.set(property, speed)
	var heights = await watch(5, func(): return lift.position.y)
	near(heights.min(), 0.0, 0.07)
	near(heights.max(), 4.0, 0.07)


func test_what_is_disabled_is_out_of_the_world_until_it_is_enabled():
	ground()
	var off = {process_mode = PROCESS_MODE_DISABLED}
	var box = add(AboardCrate.new(), world, off.merged({position = Vector3(5, 0.5, 0)}))
	var roof = ground(world, off.merged({position = Vector3(100, 3, 0)}))
	var who = person(Vector3(0, 4, 0), world, off)
	await wait(0.5)
	check([height_at(5, 0), height_at(100, 0), who.position.y] == [0.0, -100.0, 4.0])
	for node in [box, roof, who]:
		node.process_mode = PROCESS_MODE_INHERIT
	await wait(1.5)
	near(Vector3(height_at(5, 0), height_at(100, 0), who.position.y), Vector3(1, 3, 0), 0.01)


func test_a_pause_is_still_and_forgets_a_tap():
	var ship = deck({linear_velocity = Vector3(20, 0, 0)})
	var who = person()
	var jumps = count(who.jumped)
	await wait(0.5)
	get_tree().paused = true
	who.input_jump = true
	who.input_jump = false
	process_mode = PROCESS_MODE_ALWAYS
	world.process_mode = PROCESS_MODE_PAUSABLE
	near(spread(await watch(0.5, func(): return who.global_position)), 0.0, 0)
	get_tree().paused = false
	await wait(0.5)
	check(jumps.is_empty())
	near(ship.to_local(who.global_position), Vector3.ZERO, 1e-4)
	who.input_jump = true
	who.input_jump = false
	await wait(0.1)
	check(jumps.size() == 1)


func test_a_character_whose_controls_are_freed_stops():
	ground()
	var who = person()
	var controls = add(AboardControls.new(), who)
	var key = InputEventKey.new()
	key.physical_keycode = KEY_D
	key.pressed = true
	Input.parse_input_event(key.duplicate())
	await wait(0.5)
	near(who.velocity.x, 5.0, 1e-4)
	controls.queue_free()
	await wait(0.5)
	near(who.velocity.x, 0.0, 0)
	key.pressed = false
	Input.parse_input_event(key)


func test_it_is_drawn_evenly_between_ticks():
	deck({linear_velocity = Vector3(10, 0, 0)})
	var who = person()
	await wait(0.5)
	var speeds = []
	var last = [null]
	var note = func(delta):
		if last[0] != null:
			speeds.append((who.position.x - last[0]) / delta)
		last[0] = who.position.x
	each_frame(note)
	await wait(1)
	near(speeds.min(), 10.0, 0.01)
	near(speeds.max(), 10.0, 0.01)


func test_reparenting_and_leaving_the_tree_keep_the_state():
	var ship = deck({spin = Vector3(0, 1, 0)})
	var who = person(Vector3(5, 0, 0), ship)
	await wait(0.5)
	who.reparent(world)
	await wait(0.5)
	near(ship.to_local(who.global_position), Vector3(5, 0, 0), 1e-4)
	var tick = world.get_tick()
	remove_child(world)
	await wait(0.5)
	add_child(world)
	check(world.get_tick() <= tick + 1)
	await wait(0.5)
	check(world.get_tick() > tick + 25)
	near(ship.to_local(who.global_position), Vector3(5, 0, 0), 1e-4)


func test_the_floating_origin_keeps_a_far_rider_exact():
	var ship = deck({linear_velocity = Vector3(5000, 0, 0), spin = Vector3(0, 1, 0)})
	var mark = ground(add(Node.new(), world), {position = Vector3(0, -20, 0)})
	var who = person(Vector3(5, 0, 0), ship)
	world.origin_viewer = who.get_path()
	var shifts = count(world.origin_shifted)
	await wait(20)
	check(shifts.size() > 200 and who.global_position.length() < 500)
	near(ship.to_local(who.global_position), Vector3(5, 0, 0), 1e-4)
	who.teleport(mark.global_position + Vector3.UP)
	await wait(1)
	near(who.global_position + world.get_origin(), Vector3(0, -20, 0), 0.02)
	near(mark.global_position + world.get_origin(), Vector3(0, -20, 0), 0)


func test_a_copy_of_a_deck_has_its_own_cargo():
	var ship = deck({spin = Vector3(0, 1, 0)})
	add(AboardCrate.new(), ship, {name = "Cargo", position = Vector3(2, 0.5, 0)})
	await wait(0.5)
	var copy = add(ship.duplicate(), world, {position = Vector3(100, 0, 0)})
	await wait(0.5)
	near(copy.to_local(copy.get_node("Cargo").global_position), Vector3(2, 0.5, 0), 1e-3)
