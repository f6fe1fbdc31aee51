extends MeshInstance3D
## Draws its parent's waves. They all travel along Z, so a strip is enough.

const HALF_SIZE: int = 200

var _strip := ImmediateMesh.new()

@onready var _water: AboardWater = get_parent()


func _ready() -> void:
	mesh = _strip


func _process(_delta: float) -> void:
	_strip.clear_surfaces()
	_strip.surface_begin(Mesh.PRIMITIVE_TRIANGLE_STRIP)
	for z: int in range(-HALF_SIZE, HALF_SIZE + 1, 2):
		var place := to_global(Vector3(0.0, 0.0, z))
		var middle := to_local(_water.get_surface(place))
		_strip.surface_set_normal(_water.get_surface_normal(place))
		_strip.surface_add_vertex(middle + Vector3.LEFT * HALF_SIZE)
		_strip.surface_add_vertex(middle + Vector3.RIGHT * HALF_SIZE)
	_strip.surface_end()
