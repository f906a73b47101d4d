@tool
extends StaticBody3D
## Makes ground of a greyscale image: a HeightMapShape3D, which the bake keeps as a height field, and a mesh to match.
## As a tool script, it also does so for the editor and for the bake command.

## One pixel for each sample. Import it as an Image.
@export var heights: Image
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var spacing: float = 2.0
## How high a white pixel is above a black one.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var relief: float = 20.0
## Its name gives the ground its surface.
@export var material: Material


func _ready() -> void:
	var shape := HeightMapShape3D.new()
	var samples: Image = heights.duplicate()
	samples.convert(Image.FORMAT_RF)
	shape.update_map_data_from_image(samples, 0.0, relief / spacing)
	var collision := CollisionShape3D.new()
	collision.shape = shape
	collision.scale = Vector3.ONE * spacing
	var visual := MeshInstance3D.new()
	visual.mesh = _mesh_of(shape)
	visual.material_override = material
	collision.add_child(visual)
	add_child(collision)


func _mesh_of(shape: HeightMapShape3D) -> Mesh:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	var width: int = shape.map_width
	var middle := Vector3(width - 1, 0.0, shape.map_depth - 1) / 2.0
	var data: PackedFloat32Array = shape.map_data
	for row: int in shape.map_depth:
		for column: int in width:
			var index: int = row * width + column
			surface.add_vertex(Vector3(column, data[index], row) - middle)
			if row > 0 and column > 0:
				for corner: int in [index - width - 1, index - width, index - 1, index - width, index, index - 1]:
					surface.add_index(corner)
	surface.generate_normals()
	return surface.commit()
