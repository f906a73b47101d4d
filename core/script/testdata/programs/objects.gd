signal scored(points: int)


class Shape:
	static var made := 0
	var label: String

	func _init(name: String = "shape") -> void:
		label = name
		made += 1

	func area() -> float:
		return 0

	func _to_string() -> String:
		return "%s of %.2f" % [label, area()]


class Square extends Shape:
	var side: float
	var corner := Vector2.ZERO

	func _init(length: float) -> void:
		super("square")
		side = length

	func area() -> float:
		return super.area() + side * side


func add(a: int, b := 10) -> int:
	return a + b


func test() -> void:
	var shapes: Array[Shape] = [Square.new(3), Shape.new(), Square.new(1.5)]
	shapes.sort_custom(func(a: Shape, b: Shape) -> bool: return a.area() < b.area())
	print(shapes, Shape.made, shapes[0] as Square, shapes[1] is Square)
	shapes[1].corner.x += 2
	var nested := {"spots": [Vector2.ONE]}
	nested.spots[0].y = 7
	print(shapes[1].corner, nested)

	var base := 1
	var offset := func(x: int) -> int:
		base += x
		return base
	base = 100
	print(offset.call(1), " ", offset.call(1), " ", add.bind(2).call(1), " ", add(1))
	var numbers := range(8)
	print(numbers.filter(func(n): return n % 2).map(add).reduce(func(sum, n): return sum + n, 0.5))

	# Elements that compare equal end in the order that Godot's sort leaves them.
	var many := range(60)
	many.sort_custom(func(a, b): return a * 7 % 5 < b * 7 % 5)
	print(many)
	scored.connect(func(points: int): print("scored ", points))
	scored.emit(3)
