extends "case.gd"
## Each of the addon's nodes at work.


func body(size, properties, parent = world):
	return add(boxed(AboardBody.new(), size, true), parent, properties)


func test_a_crate_is_pushed_carried_and_thrown_on_a_turning_deck():
	var table = deck({spin = Vector3(0, 0.5, 0)}, 40)
	var small = {position = Vector3(0, 0.25, -1), size = Vector3.ONE / 2, mass = 5}
	var box = add(AboardCrate.new(), table, small)
	var who = person(Vector3(0, 0, -0.2), table, {input_space = AboardCharacter.SPACE_FRAME})
	var heard = [count(who.grabbed), count(who.picked_up), count(who.dropped)]
	who.input_grab = true
	who.input_direction = Vector3.FORWARD
	await wait(1)
	near(table.to_local(box.global_position).z, -2.8, 0.3)
	who.input_grab = false
	who.input_direction = Vector3.ZERO
	await wait(0.3)
	who.input_carry = true
	await wait(0.5)
	check(who.get_load() == box)
	who.input_throw = true
	await wait(1)
	check(box.global_position.distance_to(who.global_position) > 2.5)
	check(heard == [[[box]], [[box]], [[box]]], heard)


func test_a_planet_is_walked_round():
	var planet = add(StaticBody3D.new(), world)
	add(CollisionShape3D.new(), planet, {shape = SphereShape3D.new()}).shape.radius = 5
	add(AboardField.new(), planet, {pull = AboardField.PULL_POINT})
	var who = person(Vector3(0, 5, 0), world, {input_space = AboardCharacter.SPACE_BODY})
	var camera = add(AboardCamera.new(), who)
	who.input_direction = Vector3.FORWARD
	await wait(3.35)
	check(who.is_on_floor() and who.up_direction.y < -0.95, who.up_direction)
	check(camera.global_basis.y.y < -0.5)
	near(camera.global_position.distance_to(who.to_global(Vector3.UP * 1.5)), 6.0, 0.2)
	near(world.get_gravity_at(Vector3(9, 0, 0)), Vector3(-9.8, 0, 0), 1e-4)


func test_a_boat_floats_on_waves_and_is_sailed_from_its_seat():
	var sea = add(
		boxed(AboardWater.new(), Vector3(500, 20, 500)), world, {waves = [AboardWave.new()]}
	)
	var rig = {mass = 4000, boat_propeller_force = 6000, boat_keel_area = 2, boat_rudder_area = 0.5}
	var boat = body(Vector3(2.4, 0.8, 7), rig)
	var helm = add(AboardSeat.new(), boat, {position = Vector3(0, 0.4, 1)})
	var who = person(Vector3(0, 0.4, 0), boat, {input_interact = true})
	await wait(1)
	check(who.get_seat() == helm and boat.get_pilot() == who and who.get_state() == "pilot")
	who.input_direction = Vector3.FORWARD
	await wait(8)
	check(boat.position.z < -10 and boat.linear_velocity.z < -2, boat.position)
	near(boat.position.y, sea.get_surface(boat.position).y, 0.4)
	near(boat.to_local(who.global_position), helm.position, 1e-3)


func test_a_body_takes_calls_as_it_is_spawned_and_tells_what_it_strikes():
	var floor_body = ground()
	var ball = body(Vector3.ONE, {mass = 2, position = Vector3.UP * 5})
	var blows = count(ball.struck)
	ball.linear_velocity = Vector3(1, 0, 0)
	ball.apply_central_impulse(Vector3(4, 0, 0))
	await wait(0.2)
	near(ball.linear_velocity.x, 3.0, 1e-4)
	await wait(3)
	check(blows[0][0] == floor_body)
	near(ball.position.y, 0.5, 0.01)


func test_a_hinge_has_a_motor_and_limits_and_a_rope_breaks():
	var door = body(Vector3(1, 2, 0.1), {position = Vector3(0.5, 0, 0)})
	var drive = {motor_enabled = true, motor_speed = 1, limit_enabled = true, limit_upper = PI / 2}
	var hinge = add(AboardJoint.new(), world, drive.merged({node_b = door.get_path()}))
	var weight = body(Vector3.ONE, {position = Vector3(9, -3, 0)})
	var line = {
		kind = AboardJoint.KIND_ROPE, node_b = weight.get_path(), position = Vector3(9, 0, 0)
	}
	var rope = add(AboardJoint.new(), world, line)
	var breaks = count(rope.broke)
	await wait(3)
	near(hinge.get_travel(), PI / 2, 0.01)
	near(door.position, Vector3(0, 0, -0.5), 0.01)
	near(rope.get_ends()[1], Vector3(9, -3, 0), 0.01)
	rope.break_force = 500
	await wait(1)
	check(breaks.size() == 1 and weight.position.y < -6)


func test_ladders_interiors_and_the_built_in_moves():
	ground()
	add(boxed(StaticBody3D.new(), Vector3(4, 4, 4)), world, {position = Vector3(0, 4, -2)})
	var rungs = {role = AboardVolume.ROLE_LADDER, position = Vector3(0, 4, 0.2)}
	add(boxed(AboardVolume.new(), Vector3(0.6, 4, 0.4)), world, rungs)
	var climber = person(Vector3(0, 0, 1), world, {input_direction = Vector3.FORWARD})
	var ship = deck({position = Vector3(0, 30, 0), spin = Vector3(0, 1, 0)})
	add(
		boxed(AboardVolume.new(), Vector3(20, 60, 20), true),
		ship,
		{role = AboardVolume.ROLE_INTERIOR}
	)
	var leaper = person(Vector3(5, 0, 0), ship, {jump_speed = 14, input_jump = true})
	var dasher = person(Vector3(20, 0, 0), world, {air_jumps = 1})
	var jumps = count(dasher.jumped)
	dasher.enter_state("dash", Vector3(15, 0, 0), 0.2)
	await wait(0.1)
	check(dasher.get_state() == "dash")
	for press in 6:
		await wait(0.2)
		dasher.input_jump = not dasher.input_jump
	check(climber.get_state() == "climb" and dasher.position.x > 23 and jumps.size() == 2, jumps)
	await wait(3)
	near(ship.to_local(leaper.global_position), Vector3(5, 0, 0), 1e-3)


func test_voxels_are_dug_drawn_and_kept_out_of_the_tree():
	var land = add(AboardVoxels.new(), world, {terrain_enabled = true})
	var who = person(Vector3(0.5, 0, 0.5))
	await wait(0.5)
	check(land.get_child_count(true) > 0 and not land.set_block(Vector3i.ZERO, "stone"))
	var hit = world.intersect_ray(who.position + Vector3.UP, who.position + Vector3.DOWN, who)
	check(
		hit.collider == land and hit.cell == Vector3i(0, -1, 0) and hit.next_cell == Vector3i.ZERO
	)
	check(land.set_block(hit.cell, "air"))
	world.remove_child(land)
	world.get_tick()
	world.add_child(land)
	await wait(1)
	check(land.get_block(hit.cell) == "air")
	near(who.position.y, -1.0, 0.01)
	land.cell_size = 0.5
	check(land.get_block(hit.cell) == "air" and land.get_block(Vector3i(1, -1, 0)) != "air")


func test_chasers_are_spawned_and_board_another_ship():
	var ships = [0, 11].map(func(x): return deck({position = Vector3(x, 0, 0)}, 10))
	for ship in ships:
		ship.linear_velocity = Vector3(0, 0, 10)
	var hold = add(boxed(AboardVolume.new(), Vector3(6, 3, 6), true), ships[0])
	var prey = person(Vector3.ZERO, ships[1])
	prey.add_to_group("players")
	var brood = {birthplace = hold.get_path(), interval = 0.5, limit = 2}
	brood.chaser_scene = preload("scenes/player.tscn")
	var spawner = add(AboardSpawner.new(), world, brood)
	var blows = []
	spawner.spawned.connect(func(it): it.attacked.connect(func(target): blows.append(target)))
	await wait(8)
	check(spawner.get_child_count() == 2 and blows.size() > 2 and blows[0] == prey, blows)
	spawner.free()
	var arrivals = count(prey.arrived)
	prey.go_to(ships[0].global_position)
	await wait(6)
	check(arrivals.size() == 1 and prey.get_frame() == ships[0])


func test_a_first_person_camera_is_at_the_eyes():
	deck({spin = Vector3(0, 1, 0), linear_velocity = Vector3(30, 0, 0)})
	var who = person(Vector3(4, 0, 0), world, {facing = AboardCharacter.FACING_LOOK})
	var camera = add(AboardCamera.new(), who, {first_person = true})
	who.look(0, 0.5)
	await wait(1)
	var places = await watch(0.5, func(): return who.to_local(camera.global_position))
	near(spread([Vector3.UP * 1.6] + places), 0.0, 1e-3)
	near(who.get_look_direction().y, sin(0.5), 1e-4)


func test_a_handler_may_free_anything():
	ground()
	var trigger = add(boxed(AboardVolume.new(), Vector3.ONE * 9, true), world)
	var people = [person(), person(Vector3.RIGHT)]
	var seen = []
	var free_all = func(who):
		seen.append(who == null)
		people.filter(is_instance_valid).map(func(it): it.free())
	trigger.entered.connect(free_all)
	await wait(0.2)
	check(seen == [false, true] and trigger.get_occupants().is_empty(), seen)
