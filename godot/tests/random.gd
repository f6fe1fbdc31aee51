extends "case.gd"
## Seeded edits of every kind, in any order.

var random = RandomNumberGenerator.new()


func pick(all):
	return all[random.randi() % all.size()]


func place():
	return Vector3(random.randf_range(-9, 9), random.randf_range(0, 3), random.randf_range(-9, 9))


func make():
	var plain = [AboardCharacter, AboardCrate, AboardSeat, AboardField, AboardVoxels, Node3D]
	var shaped = [
		AboardFrame, AboardBody, AboardVolume, AboardWater, StaticBody3D, AnimatableBody3D
	]
	var kind = pick(plain + shaped)
	return boxed(kind.new(), Vector3(2, 1, 2)) if kind in shaped else kind.new()


func edit(nodes):
	var node = pick(nodes)
	var carriers = nodes.filter(func(it): return not (it is AboardCharacter or it is AboardCrate))
	var parent = pick([world] + carriers)
	match random.randi() % 7:
		0:
			node.free()
		1:
			node.position = place()
		2:
			node.rotate_y(0.1)
		3:
			node.process_mode = pick([PROCESS_MODE_DISABLED, PROCESS_MODE_INHERIT])
		4:
			if parent != node and not node.is_ancestor_of(parent):
				node.reparent(parent)
		5:
			world.load_state(world.save_state())
		6:
			node.set("spin", Vector3(0, random.randi() % 2, 0))


func test_nothing_is_left_behind_when_all_is_freed():
	for run in 12:
		random.seed = run
		var nodes = []
		for step in 150:
			nodes = nodes.filter(is_instance_valid)
			if nodes.size() < 12:
				nodes.append(add(make(), world, {position = place()}))
			else:
				edit(nodes)
			if random.randf() < 0.5:
				await wait(0)
		for node in world.get_children():
			node.free()
		var all = world.intersect_shape(box_shape(Vector3.ONE * 5000), Transform3D(), null)
		check(all.is_empty(), "seed %d: %s" % [run, all])
		near(world.get_gravity_at(Vector3.ZERO), Vector3(0, -9.8, 0), 1e-5)
