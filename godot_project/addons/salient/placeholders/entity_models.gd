## What entities look like. Each is built to fill the box that the rules give it.

const BoxModel := preload("box_model.gd")

const PAINT := Color(0.36, 0.43, 0.27)
const DARK := Color(0.14, 0.14, 0.14)
const STEEL := Color(0.42, 0.43, 0.45)
const LEATHER := Color(0.35, 0.24, 0.15)
const SAND := Color(0.72, 0.64, 0.45)
const LAMP := Color(1.0, 0.95, 0.7)


## A door, a lift or a bridge, as a unit cube to scale and tint. Its stripes make its motion visible.
static func mover() -> ArrayMesh:
	var model := BoxModel.new()
	model.add(Vector3.ZERO, Vector3.ONE * 0.99, Color.WHITE)
	for offset: float in [-0.4, 0.4]:
		model.add(Vector3(offset, 0.0, 0.0), Vector3(0.06, 1.01, 1.01), Color.DARK_GRAY)
		model.add(Vector3(0.0, 0.0, offset), Vector3(1.02, 1.02, 0.06), Color.DARK_GRAY)
	return model.commit()


## A wall that can be destroyed, as a unit cube with stripes that set it apart from the map.
static func destructible() -> ArrayMesh:
	var model := BoxModel.new()
	for course: int in 8:
		model.add(Vector3(0.0, (course - 3.5) / 8.0, 0.0), Vector3(1.0, 1.0 / 8.0, 1.0), Color.WHITE.darkened(0.16 * (course % 2)))
	return model.commit()


## It is drawn larger than it is, so that it can be seen coming.
static func projectile(title: String, size: Vector3) -> ArrayMesh:
	var model := BoxModel.new()
	if title in ["rocket", "shell"]:
		model.add(Vector3.ZERO, size * Vector3(1.0, 1.0, 4.0), PAINT)
		model.add(Vector3(0.0, 0.0, size.z * 6.0), size * Vector3(1.3, 1.3, 8.0), Color(1.0, 0.75, 0.25))
	else:
		model.add(Vector3.ZERO, size * 1.3, PAINT.darkened(0.4))
		model.add(Vector3(0.0, size.y * 0.8, 0.0), size * 0.6, Color.ORANGE)
	return model.commit()


static func buildable(title: String, size: Vector3, team: Color) -> ArrayMesh:
	var model := BoxModel.new()
	if title == "spawn_point":
		model.add(Vector3.ZERO, size, STEEL)
		model.add(Vector3(0.0, size.y * 0.2, 0.0), size * Vector3(1.04, 0.2, 1.04), team)
		model.add(Vector3(0.0, size.y / 2.0 + 0.7, 0.0), Vector3(0.03, 1.4, 0.03), DARK)
		model.add(Vector3(0.26, size.y / 2.0 + 1.22, 0.0), Vector3(0.5, 0.32, 0.03), team)
		return model.commit()
	var bag: Vector3 = size / Vector3(4.0, 4.0, 1.0)
	for row: int in 4:
		for column: int in 4:
			var odd: int = (row + column) % 2
			model.add(bag * Vector3(column - 1.5, row - 1.5, 0.0), bag * Vector3(1.0, 1.0, 1.0 - 0.12 * odd), SAND.darkened(0.14 * odd))
	return model.commit()


## One of a game's own kinds: its box in its team's colour, with a dark mark on its front.
static func declared(box: AABB, team: Color) -> ArrayMesh:
	var model := BoxModel.new()
	model.add(box.get_center(), box.size, team)
	model.add(box.get_center() + Vector3.FORWARD * box.size.z * 0.41, box.size * Vector3(0.3, 1.02, 0.2), DARK)
	return model.commit()


## An open body with a bonnet, a windscreen's frame and the seats.
static func vehicle(box: AABB, seats: PackedVector3Array, team: Color) -> ArrayMesh:
	var model := BoxModel.new()
	var size: Vector3 = box.size
	var middle: Vector3 = box.get_center()
	var dash_z: float = seats[0].z - 0.7
	var bonnet: float = dash_z - box.position.z
	model.add(Vector3(middle.x, box.position.y + 0.1, middle.z), Vector3(size.x - 0.1, 0.2, size.z + 0.1), DARK)
	model.add(Vector3(middle.x, middle.y, dash_z - bonnet / 2.0), Vector3(size.x - 0.04, size.y, bonnet), PAINT)
	model.add(Vector3(middle.x, box.end.y, dash_z - bonnet / 2.0), Vector3(0.35, 0.02, bonnet * 0.9), team)
	model.add(Vector3(middle.x, middle.y, box.end.z - 0.04), Vector3(size.x - 0.04, size.y - 0.02, 0.1), PAINT)
	var frame_top: float = seats[0].y + 1.45
	model.add(Vector3(middle.x, frame_top, dash_z - 0.1), Vector3(size.x - 0.06, 0.04, 0.04), PAINT)
	for side: float in [-1.0, 1.0]:
		var x: float = middle.x + side * (size.x / 2.0 - 0.05)
		model.add(Vector3(x, middle.y, (dash_z + box.end.z) / 2.0), Vector3(0.1, size.y, box.end.z - dash_z), PAINT)
		model.add(Vector3(x, box.end.y - 0.12, (dash_z + box.end.z) / 2.0), Vector3(0.12, 0.1, 0.9), team)
		model.add(Vector3(x, (box.end.y + frame_top) / 2.0, dash_z - 0.1), Vector3(0.04, frame_top - box.end.y, 0.04), PAINT)
		model.add(Vector3(x - side * 0.25, box.end.y - 0.18, box.position.z), Vector3(0.22, 0.16, 0.06), LAMP)
	for seat: Vector3 in seats:
		model.add(seat + Vector3(0.0, 0.14, 0.08), Vector3(0.5, 0.26, 0.5), LEATHER)
		model.add(seat + Vector3(0.0, 0.45, 0.36), Vector3(0.5, 0.6, 0.1), LEATHER)
	return model.commit()


## A closed or a tracked body, which is the hull of the rules, with tracks round its wheels if it has those.
static func armoured(rules: Dictionary, box: AABB, wheels: PackedVector3Array, team: Color) -> ArrayMesh:
	var model := BoxModel.new()
	var hull: Array = rules["hull"]
	model.add_hull(hull, PAINT)
	model.add(Vector3(0.0, box.end.y, box.end.z * 0.75), Vector3(box.size.x * 0.6, 0.04, box.size.z * 0.1), team)
	if not rules["tracked"]:
		return model.commit()
	var span := AABB(wheels[0], Vector3.ZERO)
	for ground: Vector3 in wheels:
		span = span.expand(ground)
	var top: float = box.position.y + 0.15
	for x: float in [span.position.x, span.end.x]:
		var track := PackedVector3Array()
		for side: float in [-0.3, 0.3]:
			for end: Vector2 in [Vector2(span.position.z, -1.0), Vector2(span.end.z, 1.0)]:
				track.append(Vector3(x + side, span.position.y, end.x + 0.1 * end.y))
				track.append(Vector3(x + side, top, end.x + 0.7 * end.y))
		model.add_hull(track, DARK)
	return model.commit()


## A fixed mount: a ring of sandbags that fills its box, round a pit.
static func nest(box: AABB, team: Color) -> ArrayMesh:
	var model := BoxModel.new()
	var bag: Vector3 = box.size / 4.0
	for i: int in 64:
		var cell := Vector3(i & 3, i >> 4, i >> 2 & 3)
		if cell.y == 0.0 or cell.x in [0.0, 3.0] or cell.z in [0.0, 3.0]:
			var shrink: float = 1.0 - 0.04 * cell.y
			var centre: Vector3 = box.get_center() + bag * (cell - Vector3.ONE * 1.5) * Vector3(shrink, 1.0, shrink)
			model.add(centre, bag * Vector3(shrink, 1.0, shrink), SAND.darkened(0.14 * fmod(cell.x + cell.y + cell.z, 2.0)))
	model.add(Vector3(0.0, box.end.y, box.end.z - bag.z * 0.7), Vector3(bag.x * 1.5, 0.03, bag.z * 0.6), team)
	return model.commit()


## The body of one of a vehicle's turrets in the rules, about its pivot. One that has no hull is a post.
static func turret(rules: Dictionary, team: Color) -> ArrayMesh:
	var model := BoxModel.new()
	var hull: Array = rules["hull"]
	if hull.is_empty():
		model.add(Vector3(0.0, -0.25, -0.55), Vector3(0.05, 0.5, 0.05), DARK)
		return model.commit()
	model.add_hull(hull, PAINT.lightened(0.1))
	var box := AABB(Vector3.ZERO, Vector3.ZERO)
	for point: Vector3 in hull:
		box = box.expand(point)
	model.add(Vector3(0.0, box.end.y + 0.03, box.end.z * 0.5), Vector3(box.size.x * 0.4, 0.06, box.size.z * 0.25), team)
	return model.commit()


## Its barrels, from the pivot to each muzzle.
static func guns(rules: Dictionary) -> ArrayMesh:
	var model := BoxModel.new()
	var radius: float = rules["barrel_radius_m"]
	var width: float = 2.0 * maxf(radius, 0.02)
	for gun: Dictionary in rules["guns"]:
		var muzzle: Vector3 = gun["muzzle"]
		model.add(muzzle * Vector3(1.0, 1.0, 0.5), Vector3(width, width, absf(muzzle.z)), STEEL.darkened(0.4))
		model.add(muzzle * Vector3(1.0, 1.0, 0.96), Vector3(width * 1.3, width * 1.3, absf(muzzle.z) * 0.08), DARK)
	return model.commit()


## A wheel of radius 1 that turns about its Y axis.
static func wheel() -> Mesh:
	var tyre := CylinderMesh.new()
	tyre.top_radius = 1.0
	tyre.bottom_radius = 1.0
	tyre.height = 0.8
	tyre.radial_segments = 10
	tyre.rings = 0
	return tyre
