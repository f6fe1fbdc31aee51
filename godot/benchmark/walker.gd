extends RefCounted
## One kind of character in the benchmark. Both have one capsule, speed and gravity.

const SPEED: float = 5.0

var is_ours: bool
var node: PhysicsBody3D


func _init(ours: bool, blocks_others: bool) -> void:
	is_ours = ours
	if is_ours:
		var character := AboardCharacter.new()
		character.crowd = blocks_others
		node = character
	else:
		node = CharacterBody3D.new()
		var capsule := CapsuleShape3D.new()
		capsule.radius = 0.3
		capsule.height = 1.8
		var shape := CollisionShape3D.new()
		shape.shape = capsule
		shape.position.y = 0.9
		node.add_child(shape)
	node.collision_layer = 2
	node.collision_mask = 3 if blocks_others else 1


func walk(direction: Vector3, delta: float) -> void:
	if is_ours:
		(node as AboardCharacter).input_direction = direction
		return
	var body := node as CharacterBody3D
	var rise := 0.0 if body.is_on_floor() else body.velocity.y - 9.8 * delta
	body.velocity = direction * SPEED + Vector3.UP * rise
	body.move_and_slide()
