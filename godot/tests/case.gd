extends Node
## What the suites share. Each test has a world of its own.

var errors
var faults = []
var checks = 0
var world = AboardWorld.new()


class Hook:
	extends Node
	var on_frame
	var on_tick

	func _process(delta):
		if on_frame:
			on_frame.call(delta)

	func _physics_process(delta):
		if on_tick:
			on_tick.call(delta)


func _ready():
	add_child(world)


func check(holds, what = ""):
	checks += 1
	if not holds:
		faults.append("check %d %s" % [checks, what])


func near(value, wanted, within):
	var gap = value - wanted
	var size = gap.length() if gap is Vector3 else absf(gap)
	check(size <= within, "%s is not within %s of %s" % [value, within, wanted])


## Exactly one error has been told since the last of these, and it has these words.
func refused(words):
	var has_all = errors.size() == 1 and words.all(func(word): return word in errors[0])
	check(has_all, "%s is not one error with %s" % [errors, words])
	errors.clear()


## Ends at the start of a tick.
func wait(seconds):
	for tick in maxi(1, roundi(seconds * 60)):
		await get_tree().physics_frame


func each_frame(callable):
	return add(Hook.new(), self, {on_frame = callable})


func each_tick(callable):
	return add(Hook.new(), self, {on_tick = callable})


## After everything has been drawn, and before anything moves again.
func watch(seconds, read):
	var seen = []
	var end = Engine.get_physics_frames() + seconds * 60
	var last = func(_delta):
		var tween = create_tween()
		tween.tween_callback(func(): seen.append(read.call()))
	var hook = each_frame(last)
	hook.process_mode = PROCESS_MODE_ALWAYS
	while Engine.get_physics_frames() < end:
		await get_tree().physics_frame
	hook.free()
	return seen


func spread(points):
	return points.map(func(point): return point.distance_to(points[0])).max()


func add(node, parent, properties = {}):
	for key in properties:
		node.set(key, properties[key])
	parent.add_child(node)
	return node


func box_shape(size):
	var shape = BoxShape3D.new()
	shape.size = size
	return shape


## Gives a node a box, whose top is at its origin unless it is centred.
func boxed(node, size, is_centred = false):
	var place = Vector3.ZERO if is_centred else Vector3.DOWN * size.y / 2
	add(CollisionShape3D.new(), node, {shape = box_shape(size), position = place})
	return node


func ground(parent = world, properties = {}):
	return add(boxed(StaticBody3D.new(), Vector3(100, 1, 100)), parent, properties)


func deck(properties = {}, size = 20, parent = world):
	return add(boxed(AboardFrame.new(), Vector3(size, 1, size)), parent, properties)


func platform(parent = world, size = 10):
	return add(boxed(AnimatableBody3D.new(), Vector3(size, 1, size)), parent)


func person(place = Vector3.ZERO, parent = world, properties = {}):
	return add(AboardCharacter.new(), parent, properties.merged({position = place}))


func count(source):
	var heard = []
	source.connect(func(...arguments): heard.append(arguments))
	return heard


func height_at(x, z):
	var hit = world.intersect_ray(Vector3(x, 50, z), Vector3(x, -50, z), null)
	return hit.position.y if hit else -100.0
