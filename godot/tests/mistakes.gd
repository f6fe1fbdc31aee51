extends "case.gd"
## A bad value is one error that names the node and the cause, and the rest goes on.


func test_a_refused_setting_holds_back_no_other():
	ground()
	var who = person(Vector3.ZERO, world, {name = "Ann", jump_speed = -1, walk_speed = 2})
	who.input_direction = Vector3.RIGHT
	await wait(0.5)
	refused(["Ann", "jump_speed"])
	near(who.velocity.x, 2.0, 1e-4)
	who.jump_speed = 5
	who.mass = NAN
	who.walk_speed = 3
	await wait(0.5)
	refused(["Ann", "mass"])
	near(who.velocity.x, 3.0, 1e-4)


func test_bad_calls_are_refused():
	ground()
	var who = person(Vector3.ZERO, world, {name = "Ann"})
	var land = add(AboardVoxels.new(), world, {name = "Land"})
	var loose = AboardCharacter.new()
	var calls = [
		[func(): who.facing = 99, ["Ann", "facing is 99"]],
		[func(): who.velocity = Vector3(NAN, 0, 0), ["Ann", "velocity"]],
		[func(): who.input_direction = Vector3(INF, 0, 0), ["Ann", "direction"]],
		[func(): who.sit(land), ["Ann", "not an AboardSeat"]],
		[func(): who.chase(null), ["Ann", "not in its world"]],
		[func(): who.teleport(Vector3(0, INF, 0)), ["Ann", "not finite"]],
		[func(): who.enter_state("dash", Vector3.ZERO, 1, 0, 9), ["Ann", "space is 9"]],
		[func(): add(AboardJoint.new(), world, {name = "Pin"}), ["Pin", "node_b"]],
		[func(): land.set_block(Vector3i.ZERO, "cheese"), ["Land", "cheese", "stone"]],
		[func(): loose.is_on_floor(), ["below an AboardWorld"]],
		[func(): world.load_state(PackedByteArray([1, 2, 3])), ["save"]],
		[func(): world.join("hello"), ["invite"]],
		[func(): world.host(), ["player_scene"]],
		[func(): world.send_message(1), ["neither"]],
		[
			func(): add(AboardCrate.new(), world, {name = "Box", size = Vector3.ZERO}),
			["Box", "size"]
		],
		[func(): deck({name = "Lift", spin = Vector3(NAN, 0, 0)}), ["Lift", "spin"]],
	]
	for pair in calls:
		pair[0].call()
		await wait(0.1)
		refused(pair[1])
	loose.free()
	check(who.is_on_floor())


func test_a_node_that_is_set_up_wrongly_has_a_warning():
	var wrong = [
		[person(Vector3.ZERO, world, {radius = 2}), "height"],
		[boxed(person(), Vector3.ONE), "CollisionShape3D"],
		[add(AboardJoint.new(), world), "node_b"],
		[add(AboardSpawner.new(), world), "chaser_scene"],
		[add(AboardBody.new(), world, {mass = -1}), "mass"],
		[add(AboardVoxels.new(), world, {vox_file = "res://none.vox"}), "none.vox"],
		[add(boxed(boxed(AboardWater.new(), Vector3.ONE), Vector3.ONE), world), "one shape"],
		[add(AboardSeat.new(), self, {owner = null}), "AboardWorld"],
	]
	wrong[-1][0].owner = self
	for pair in wrong:
		check(pair[1] in " ".join(AboardWorld.get_warnings(pair[0])), pair[1])
		pair[0].free()
	for node in [world, person(), deck(), add(AboardField.new(), world)]:
		check(AboardWorld.get_warnings(node).is_empty(), AboardWorld.get_warnings(node))


func test_every_number_in_the_inspector_has_a_range():
	for kind in ClassDB.get_class_list():
		if kind.begins_with("Aboard"):
			for property in ClassDB.class_get_property_list(kind, true):
				if property.type == TYPE_FLOAT and property.usage & PROPERTY_USAGE_EDITOR:
					check(property.hint == PROPERTY_HINT_RANGE, kind + "." + property.name)
