extends "case.gd"
## Godot's own collision, as it is and as it changes.


func test_every_kind_of_shape_is_solid():
	var hull = ConvexPolygonShape3D.new()
	hull.points = BoxMesh.new().get_faces()
	var field = HeightMapShape3D.new()
	field.map_data = [0.25, 0.25, 0.25, 0.25]
	var shapes = [
		BoxShape3D.new(), SphereShape3D.new(), CapsuleShape3D.new(), CylinderShape3D.new()
	]
	shapes.append_array([hull, BoxMesh.new().create_trimesh_shape(), field])
	var tops = [0.5, 0.5, 1.0, 1.0, 0.5, 0.5, 0.25]
	for index in shapes.size():
		var body = add(StaticBody3D.new(), world, {position = Vector3(index * 5, 0, 0)})
		add(CollisionShape3D.new(), body, {shape = shapes[index]})
		await wait(0)
		near(height_at(index * 5, 0), tops[index], 1e-4)
	var plane = WorldBoundaryShape3D.new()
	plane.plane = Plane(Vector3.UP, -3)
	var last = StaticBody3D.new()
	add(CollisionShape3D.new(), last, {shape = plane})
	var outline = PackedVector2Array(
		[Vector2(-9, 0), Vector2(-7, 0), Vector2(-7, 2), Vector2(-9, 2)]
	)
	add(CollisionPolygon3D.new(), last, {polygon = outline})
	add(last, world)
	near(height_at(500, 500), -3.0, 1e-4)
	near(height_at(-8, 0), 2.0, 1e-4)


func test_shapes_are_followed_as_they_are_edited_moved_disabled_and_freed():
	var body = ground()
	var shape = body.get_child(0)
	var edits = [
		[func(): shape.shape.size.y = 3, 1.0],
		[func(): shape.position.y = 0, 1.5],
		[func(): shape.disabled = true, -100.0],
		[func(): shape.disabled = false, 1.5],
		[func(): shape.shape = SphereShape3D.new(), 0.5],
		[func(): body.collision_layer = 0, -100.0],
		[func(): body.collision_layer = 4, 0.5],
		[func(): body.position.y = 1, 1.5],
		[func(): shape.free(), -100.0],
		[func(): boxed(body, Vector3.ONE), 1.0],
		[func(): body.free(), -100.0],
	]
	for edit in edits:
		edit[0].call()
		await wait(0.05)
		near(height_at(0, 0), edit[1], 1e-4)


func test_csg_is_solid_at_once_and_follows_its_edits():
	var slab = add(CSGBox3D.new(), world, {size = Vector3(20, 1, 20), use_collision = true})
	var who = person(Vector3(0, 0.5, 0))
	near(height_at(5, 0), 0.5, 1e-4)
	await wait(0.5)
	check(who.get_floor() == slab)
	var cut = {operation = CSGShape3D.OPERATION_SUBTRACTION, size = Vector3.ONE * 2}
	add(CSGBox3D.new(), slab, cut)
	await wait(1)
	check(who.position.y < -2)
	slab.use_collision = false
	await wait(0.05)
	near(height_at(5, 0), -100.0, 0)


func test_a_grid_map_is_walked_and_follows_its_cells():
	var library = MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [box_shape(Vector3.ONE * 2), Transform3D()])
	var map = add(GridMap.new(), world, {mesh_library = library})
	for x in 10:
		map.set_cell_item(Vector3i(x, -1, 0), 0)
	var who = person(Vector3(1, 0, 1), world, {input_direction = Vector3.RIGHT})
	await wait(2)
	near(who.position, Vector3(10.66, 0, 1), 0.1)
	check(who.get_floor() == map)
	map.set_cell_item(Vector3i(7, 0, 0), 0)
	map.set_cell_item(Vector3i(0, -1, 0), GridMap.INVALID_CELL_ITEM)
	await wait(2)
	near(who.position.x, 13.7, 0.01)
	check(who.is_on_wall() and who.get_wall_normal().is_equal_approx(Vector3.LEFT))
	near(height_at(1, 1), -100.0, 0)


func test_a_rider_of_an_animated_turntable_does_not_drift():
	var table = platform(world, 20)
	var who = person(Vector3(5, 0, 0))
	await wait(0.1)
	each_tick(func(delta): table.rotation.y += deg_to_rad(45) * delta)
	await wait(60)
	near(table.to_local(who.global_position), Vector3(5, 0, 0), 1e-5)
	check(who.get_frame() == table)


func test_what_is_below_a_body_that_begins_to_move_goes_along():
	var base = ground()
	var step = add(boxed(StaticBody3D.new(), Vector3.ONE), base, {position = Vector3(5, 1, 0)})
	var trigger = add(boxed(AboardVolume.new(), Vector3.ONE * 3, true), step)
	var who = person(Vector3(5, 1, 0))
	await wait(0.2)
	each_tick(func(delta): base.position.x += 3 * delta)
	await wait(2)
	near(step.to_local(who.global_position), Vector3.ZERO, 0.001)
	check(trigger.get_occupants() == [who])


func test_godots_areas_and_rays_see_a_character():
	ground()
	var area = add(boxed(Area3D.new(), Vector3.ONE, true), world, {position = Vector3(3, 1, 0)})
	var entries = count(area.body_entered)
	var who = person(Vector3.ZERO, world, {input_direction = Vector3.RIGHT})
	await wait(1.5)
	check(entries == [[who]], entries)
	who.input_direction = Vector3.ZERO
	who.input_crouch = true
	await wait(0.5)
	var ray = PhysicsRayQueryParameters3D.create(who.position + Vector3.UP * 5, who.position)
	var hit = world.get_world_3d().direct_space_state.intersect_ray(ray)
	check(hit.collider == who)
	near(hit.position.y, 1.0, 0.01)


func test_groups_and_metadata_mark_what_is_ignored_or_slippery():
	var decor = boxed(StaticBody3D.new(), Vector3.ONE)
	decor.add_to_group("aboard_ignore")
	add(decor, world, {position = Vector3(5, 3, 0)})
	var ice = boxed(StaticBody3D.new(), Vector3(50, 1, 50))
	ice.set_meta("aboard_grip", 0.05)
	add(ice, world)
	var who = person(Vector3.ZERO, world, {input_direction = Vector3.RIGHT})
	await wait(0.6)
	near(height_at(5, 0), 0.0, 1e-4)
	near(who.velocity.x, 1.25, 0.1)


func test_queries_meet_things_where_they_are():
	var ship = deck({linear_velocity = Vector3(60, 0, 0)})
	var who = person(Vector3.ZERO, ship)
	await wait(0.5)
	var ball = SphereShape3D.new()
	var look = func():
		var above = Transform3D(Basis(), who.global_position + Vector3.UP * 5)
		var ray = world.intersect_ray(above.origin, who.global_position, null)
		var cast = world.cast_shape(ball, above, Vector3.DOWN * 9, who)
		var overlaps = world.intersect_shape(ball, above.translated(Vector3.DOWN * 4), null)
		var is_right = ray.get("collider") == who and cast.collider == ship and overlaps.size() == 1
		return is_right and absf(ray.distance - 3.2) < 1e-3 and absf(cast.distance - 4.5) < 1e-3
	check(not false in await watch(0.3, look))


func test_in_a_large_level_what_is_near_someone_is_followed_at_once_and_the_rest_soon():
	var blocks = []
	for index in 1000:
		var place = {position = Vector3(index * 3, 0, 0)}
		blocks.append(add(boxed(StaticBody3D.new(), Vector3.ONE), world, place))
	person()
	await wait(0.1)
	for is_disabled in [true, false, true]:
		for block in blocks:
			block.get_child(0).disabled = is_disabled and block != blocks[0]
		await wait(0)
		for x in [3, 6]:
			near(height_at(x, 0), -100.0 if is_disabled else 0.0, 1e-4)
	await wait(8.0 / 60)
	check(range(1, 1000).all(func(index): return height_at(index * 3, 0) == -100))
