extends SceneTree
## AboardCharacter beside CharacterBody3D on Jolt: drift, and the cost of a whole frame.
## godot --headless --fixed-fps 60 --path godot --script benchmark/run.gd

const Walker := preload("walker.gd")
const WALKERS: int = 500
const ROUNDS: int = 3
const TICKS: int = 180
const DELTA: float = 1.0 / 60.0


func _initialize() -> void:
	await physics_frame
	print("| case | aboard | CharacterBody3D | ratio |\n|---|---|---|---|")
	print("| drift in a minute | %.4f mm | %.0f mm | |" % [await _drift(true), await _drift(false)])
	for is_hilly: bool in [true, false]:
		for blocks: bool in [false, true]:
			await _compare(is_hilly, blocks)
	print("\n10,000 static bodies around a character add %.1f ms" % await _cost_of_scenery())
	quit()


func _stage(is_ours: bool) -> Node3D:
	var stage: Node3D = AboardWorld.new() if is_ours else Node3D.new()
	root.add_child(stage)
	return stage


func _with_shape(body: StaticBody3D, shape: Shape3D, height: float) -> StaticBody3D:
	var child := CollisionShape3D.new()
	child.shape = shape
	child.position.y = height
	body.add_child(child)
	return body


func _deck(size: float) -> StaticBody3D:
	var box := BoxShape3D.new()
	box.size = Vector3(size, 1.0, size)
	return _with_shape(AnimatableBody3D.new(), box, -0.5)


func _hills() -> StaticBody3D:
	var field := HeightMapShape3D.new()
	var heights := PackedFloat32Array()
	for z: int in 161:
		for x: int in 161:
			heights.append(sin(x * 0.2) + cos(z * 0.17) - 2.0)
	field.map_width = 161
	field.map_depth = 161
	field.map_data = heights
	return _with_shape(StaticBody3D.new(), field, 0.0)


## Of one who stands 5 m from the axis of a deck that turns 45 degrees a second.
func _drift(is_ours: bool) -> float:
	var stage := _stage(is_ours)
	var deck := _deck(30.0)
	var walker := Walker.new(is_ours, false)
	walker.node.position.x = 5.0
	stage.add_child(deck)
	stage.add_child(walker.node)
	var start := Vector3.ZERO
	for tick: int in 3660:
		await physics_frame
		if tick == 59:
			start = deck.to_local(walker.node.global_position)
		if tick < 3659:
			deck.rotation.y = wrapf(deg_to_rad(45.0) * DELTA * tick, -PI, PI)
			walker.walk(Vector3.ZERO, DELTA)
	var drift := start.distance_to(deck.to_local(walker.node.global_position))
	stage.free()
	return 1000.0 * drift


func _compare(is_hilly: bool, blocks: bool) -> void:
	var ours: Array[Vector2] = []
	var theirs: Array[Vector2] = []
	for turn: int in ROUNDS:
		ours.append(await _crowd(true, is_hilly, blocks))
		theirs.append(await _crowd(false, is_hilly, blocks))
	ours.sort()
	theirs.sort()
	var ground := "hills" if is_hilly else "a turning deck"
	var title := "%d on %s, %s" % [WALKERS, ground, "blocking" if blocks else "passing"]
	var cells := [title, ours[1].x, ours[1].y, theirs[1].x, theirs[1].y, theirs[1].x / ours[1].x]
	print("| %s | %.2f ms, %.1f m/s | %.2f ms, %.1f m/s | %.1f |" % cells)


## Milliseconds a frame, and the mean speed over the ground, of walkers who go in circles.
func _crowd(is_ours: bool, is_hilly: bool, blocks: bool) -> Vector2:
	var stage := _stage(is_ours)
	var ground := _hills() if is_hilly else _deck(160.0)
	stage.add_child(ground)
	var walkers: Array[Walker] = []
	for number: int in WALKERS:
		walkers.append(Walker.new(is_ours, blocks))
		var row := floorf(number / 23.0)
		walkers[number].node.position = Vector3(number % 23 - 11, 0.0, row - 11.0) * 5.0
		stage.add_child(walkers[number].node)
	var start: int = 0
	var last: Array[Vector3] = []
	var metres: float = 0.0
	for tick: int in range(-60, TICKS):
		await physics_frame
		if tick == 0:
			start = Time.get_ticks_usec()
		if tick % 10 == 0:
			metres += _moved(walkers, ground, last) if tick >= 0 else 0.0
		if not is_hilly:
			ground.rotation.y = 0.05 * DELTA * (tick + 60)
		for number: int in WALKERS:
			walkers[number].walk(Vector3.RIGHT.rotated(Vector3.UP, tick * 0.02 + number), DELTA)
	var milliseconds := (Time.get_ticks_usec() - start) / 1000.0 / TICKS
	stage.free()
	return Vector2(milliseconds, metres / WALKERS / ((TICKS - 10) * DELTA))


func _moved(walkers: Array[Walker], ground: Node3D, last: Array[Vector3]) -> float:
	var metres: float = 0.0
	for number: int in WALKERS:
		var place := ground.to_local(walkers[number].node.global_position)
		if last.size() == number:
			last.append(place)
		metres += place.distance_to(last[number])
		last[number] = place
	return metres


func _cost_of_scenery() -> float:
	var costs: Array[float] = []
	for is_ours: bool in [true, false]:
		var stage := _stage(is_ours)
		var box := BoxShape3D.new()
		for number: int in 10000:
			var body := _with_shape(StaticBody3D.new(), box, 0.0)
			body.position = Vector3(number % 100, 0.0, floorf(number / 100.0)) * 3.0
			stage.add_child(body)
		var walker := Walker.new(is_ours, false)
		walker.node.position = Vector3(150.0, 0.5, 150.0)
		stage.add_child(walker.node)
		await create_timer(0.2).timeout
		var start := Time.get_ticks_usec()
		await create_timer(1.0).timeout
		costs.append((Time.get_ticks_usec() - start) / 1000.0 * DELTA)
		stage.free()
		await process_frame
	return costs[0] - costs[1]
