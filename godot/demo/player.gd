extends AboardCharacter
## A player comes back to where it started if it sinks or flies off.

const FARTHEST: float = 190.0

@onready var _start: Vector3 = global_position


func _physics_process(_delta: float) -> void:
	if global_position.length() > FARTHEST and not AboardWorld.of(self).is_client():
		teleport(_start)
