extends "case.gd"

const LEVEL = preload("scenes/level.tscn")
const BARGE = preload("scenes/barge.tscn")


func open():
	world.free()
	world = add(LEVEL.instantiate(), self)


func places():
	var names = ["Table", "Lift", "Ann", "Box", "Barge/Cargo"]
	return names.map(func(it): return world.get_node(it).global_transform)


func test_a_save_opens_in_a_fresh_scene_and_goes_on_the_same():
	open()
	add(BARGE.instantiate(), world, {position = Vector3(50, 0, 0)})
	var ann = world.get_node("Ann")
	ann.health = 42
	ann.walk_speed = 2
	ann.input_direction = Vector3.BACK
	world.get_node("Table").spin.y = 0.2
	world.get_node("Lift").position.y = 7
	world.get_node("Land").set_block(Vector3i.ONE, "gold")
	await wait(1)
	var bytes = world.save_state()
	await wait(1)
	var later = places()

	open()
	await wait(0.3)
	check(world.load_state(bytes))
	ann = world.get_node("Ann")
	check([ann.health, ann.walk_speed] == [42, 2.0])
	check(world.get_node("Land").get_block(Vector3i.ONE) == "gold")
	near(world.get_node("Table").spin.y, 0.2, 1e-6)
	ann.input_direction = Vector3.BACK
	await wait(1)
	for index in later.size():
		check(places()[index] == later[index], [places()[index], later[index]])
	near(height_at(51.5, 0), 0.5, 1e-4)


func test_a_load_takes_away_what_came_later_and_another_brings_it_back():
	open()
	await wait(0.2)
	var early = world.save_state()
	add(BARGE.instantiate(), world, {position = Vector3(50, 0, 0)})
	world.get_node("Ann").free()
	world.get_node("Box").process_mode = PROCESS_MODE_DISABLED
	await wait(0.2)
	var late = world.save_state()
	for bytes in [early, late, early]:
		world.load_state(bytes)
		await wait(0.2)
		var is_early = bytes == early
		check(world.has_node("Ann") == is_early and world.has_node("Barge") != is_early)
		check(world.get_node("Box").visible == is_early)
		near(height_at(51.5, 0), -100.0 if is_early else 0.5, 1e-4)
	check(world.get_node("Box").is_on_floor())


func test_a_thing_whose_node_is_gone_is_named_and_leaves_nothing_unseen():
	open()
	await wait(0.2)
	var bytes = world.save_state()
	var place = world.get_node("Box").global_position
	world.get_node("Box").free()
	world.load_state(bytes)
	refused(["Box", "spawnable_scenes"])
	near(height_at(place.x, place.z), 0.0, 1e-4)


func test_what_code_has_added_since_a_save_is_hidden_by_its_load():
	ground()
	var bytes = world.save_state()
	var box = add(AboardCrate.new(), world, {position = Vector3.UP})
	await wait(0.1)
	world.load_state(bytes)
	check(not box.visible and height_at(0, 0) == 0)
