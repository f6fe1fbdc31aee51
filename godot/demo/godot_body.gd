extends CharacterBody3D
## Godot's own character, standing idle as in its template.


func _physics_process(delta: float) -> void:
	if not is_on_floor():
		velocity += get_gravity() * delta
	move_and_slide()
