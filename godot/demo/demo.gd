extends AboardWorld
## A turntable, a planet and a boat. H hosts, and J joins the invite that is on the clipboard.

const HELP: String = """WASD walk, Space jump, E grab, R carry, F helm, right mouse look
Jump from the step to reach the planet. H hosts, and J in a second window joins
Drift from the marks: AboardCharacter %.1f mm, CharacterBody3D %.0f mm
%s"""

var _news: String = ""
var _drifts: Array[float] = [0.0, 0.0]

@onready var _camera: AboardCamera = $Camera
@onready var _help: Label = $Help


func _ready() -> void:
	joined.connect(_on_joined)
	player_joined.connect(_on_player_joined)
	disconnected.connect(_tell)


func _process(_delta: float) -> void:
	_help.text = HELP % [_drifts[0], _drifts[1], _news]


func _physics_process(_delta: float) -> void:
	_drifts = [_drift($Ours, $Turntable/OurMark), _drift($Theirs, $Turntable/TheirMark)]


func _unhandled_key_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if not key.pressed or key.echo or is_host() or is_client():
		return
	if key.physical_keycode == KEY_H:
		DisplayServer.clipboard_set(host())
		_tell("Hosting on this machine. The invite is on the clipboard")
	elif key.physical_keycode == KEY_J:
		var has_begun := join(DisplayServer.clipboard_get(), "Guest")
		_tell("Joining" if has_begun else "There is no invite on the clipboard")


func _on_joined(character: Node3D) -> void:
	_camera.target = character.get_path()
	_tell("Joined")
	# The turntable jumps to the host's angle, which throws a CharacterBody3D off it.
	await get_tree().create_timer(0.5).timeout
	var theirs: CharacterBody3D = $Theirs
	theirs.global_position = ($Turntable/TheirMark as Node3D).global_position
	theirs.velocity = Vector3.ZERO


func _on_player_joined(character: Node3D, player_name: String) -> void:
	(character.get_node("Tag") as Label3D).text = player_name
	_tell("A friend has come aboard the boat")


func _tell(news: String) -> void:
	_news = news


## Millimetres on the level.
func _drift(who: Node3D, mark: Node3D) -> float:
	return 1000.0 * mark.to_local(who.global_position).slide(Vector3.UP).length()
