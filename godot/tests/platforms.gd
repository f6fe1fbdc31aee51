extends "case.gd"
## Platforms that the game moves, in every way that Godot has.


func test_a_platform_that_jumps_is_teleported_and_throws_nobody():
	ground(world, {position = Vector3(100, 0, 0)})
	var lift = platform()
	var rider = person()
	var bystander = person(Vector3(70, 0, 0))
	await wait(0.2)
	lift.position = Vector3(100, 0.3, 0)
	await wait(0.2)
	near(rider.position, Vector3(100, 0.3, 0), 0.001)
	near(bystander.position, Vector3(70, 0, 0), 0.001)
	world.teleport(lift, lift.transform.translated(Vector3.RIGHT))
	await wait(1.0 / 60)
	near(rider.get_real_velocity(), Vector3.ZERO, 1e-6)
	near(rider.position.x, 101.0, 0.001)


func leaves_at_ten(carrier):
	var who = person(carrier.global_position + Vector3(1, 0, 0))
	await wait(1)
	var place = func(): return carrier.to_local(who.global_position)
	if not get_tree().physics_interpolation:
		near(spread(await watch(0.5, place)), 0.0, 1e-4)
	who.input_direction = Vector3.BACK
	await wait(2)
	check(not who.is_on_floor())
	near(who.get_real_velocity().x, 10.0, 0.2)


func test_a_deck_moved_in_process_gives_its_velocity():
	var ferry = platform()
	each_frame(func(delta): ferry.position.x += 10 * delta)
	await leaves_at_ten(ferry)


func test_a_deck_moved_in_physics_process_gives_its_velocity():
	var ferry = platform()
	each_tick(func(delta): ferry.position.x += 10 * delta)
	await leaves_at_ten(ferry)


func test_a_tween_gives_its_velocity():
	var ferry = platform()
	create_tween().tween_property(ferry, "position:x", 100, 10)
	await leaves_at_ten(ferry)


func test_an_animation_player_gives_its_velocity():
	var ferry = platform()
	var clip = Animation.new()
	clip.length = 10
	clip.add_track(Animation.TYPE_POSITION_3D)
	clip.track_set_path(0, ".")
	clip.position_track_insert_key(0, 0, Vector3.ZERO)
	clip.position_track_insert_key(0, 10, Vector3(100, 0, 0))
	var library = AnimationLibrary.new()
	library.add_animation("cross", clip)
	var player = add(AnimationPlayer.new(), ferry)
	player.add_animation_library("", library)
	player.play("cross")
	await leaves_at_ten(ferry)


func test_a_static_body_below_a_path_follow_gives_its_velocity():
	var path = add(Path3D.new(), world, {curve = Curve3D.new()})
	path.curve.add_point(Vector3.ZERO)
	path.curve.add_point(Vector3(200, 0, 0))
	var follow = add(PathFollow3D.new(), path, {rotation_mode = PathFollow3D.ROTATION_NONE})
	var car = add(boxed(StaticBody3D.new(), Vector3(10, 1, 10)), follow)
	each_tick(func(delta): follow.progress += 10 * delta)
	await leaves_at_ten(car)


func test_slow_and_fast_motion_keep_a_decks_velocity():
	var ferry = platform()
	each_tick(func(delta): ferry.position.x += 10 * delta)
	var who = person()
	await wait(1)
	for scale in [0.7, 2.0]:
		Engine.time_scale = scale
		await wait(0.2)
		var start = world.get_tick()
		var speeds = await watch(1, func(): return who.get_real_velocity().x)
		near(speeds.min(), 10.0, 0.2)
		near(speeds.max(), 10.0, 0.2)
		near(world.get_tick() - start, 60 * scale, 2)
