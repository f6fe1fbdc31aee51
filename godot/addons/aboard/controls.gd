class_name AboardControls
extends Node
## Plays its parent, an [AboardCharacter], with the keyboard and the mouse.
##
## It needs no input map. WASD walks, Space jumps, Shift sprints and Ctrl crouches. F takes a
## seat, E grabs, R carries and T throws. Dragging with the right button looks around.
## Copy it as a start for controls of your own.

## Radians for each pixel that the mouse moves.
@export_range(0.0001, 0.02, 0.0001) var mouse_sensitivity: float = 0.004

var _character: AboardCharacter


func _enter_tree() -> void:
	_character = get_parent() as AboardCharacter
	if _character == null:
		push_error('AboardControls "%s": its parent is not an AboardCharacter' % get_path())


func _notification(what: int) -> void:
	if what in [NOTIFICATION_EXIT_TREE, NOTIFICATION_DISABLED] and _character != null:
		_give(func(_key: Key) -> bool: return false)


func _physics_process(_delta: float) -> void:
	if _character != null and _character.is_controlled_here():
		_give(Input.is_physical_key_pressed)


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	var camera := get_viewport().get_camera_3d() as AboardCamera
	if motion == null or camera == null or _character == null:
		return
	var is_captured := Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
	if not (is_captured or motion.button_mask & MOUSE_BUTTON_MASK_RIGHT):
		return
	var turn := -motion.screen_relative * mouse_sensitivity
	if camera.first_person:
		_character.look(turn.x, turn.y)
	else:
		camera.orbit(turn.x, turn.y)


func _give(is_held: Callable) -> void:
	var right := _axis(is_held, KEY_A, KEY_D)
	var back := _axis(is_held, KEY_W, KEY_S)
	_character.input_space = AboardCharacter.SPACE_CAMERA
	_character.input_direction = Vector3(right, 0.0, back).limit_length()
	# At a helm, the keys that would step aside turn the ship too.
	_character.input_steer = Vector3(0.0, -right, 0.0)
	_character.input_jump = is_held.call(KEY_SPACE)
	_character.input_sprint = is_held.call(KEY_SHIFT)
	_character.input_crouch = is_held.call(KEY_CTRL)
	_character.input_interact = is_held.call(KEY_F)
	_character.input_grab = is_held.call(KEY_E)
	_character.input_carry = is_held.call(KEY_R)
	_character.input_throw = is_held.call(KEY_T)


func _axis(is_held: Callable, negative: Key, positive: Key) -> float:
	return (1.0 if is_held.call(positive) else 0.0) - (1.0 if is_held.call(negative) else 0.0)
