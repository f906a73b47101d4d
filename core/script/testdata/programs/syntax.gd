@tool
class_name SyntaxSample extends RefCounted
## The forms in which people write.

#region Constants
enum Suit { HEARTS, SPADES = 5, CLUBS, }
enum { LOOSE = -1, NEXT }
const SIZES: Array[float] = [1, 2.5]
const TABLE := {"a": [1, 2]}
#endregion

@export_group("Tuning")
@export_range(0, 10, 0.5) var größe := 1.5
var health: int = 10:
	set(value):
		health = clampi(value, 0, 100)
	get:
		return health
var count := 0


func bump() -> int:
	count += 1; return count


func describe(v: Variant) -> String:
	match v:
		0, 1: return "small"
		1.0: return "a float"
		"text", Suit.SPADES:
			return "named"
		[var first, ..] when first > 1:
			return "starts at %d" % first
		{"x": var x}:
			return "x is " + str(x)
		_:
			return "other"


func test() -> void:
	print(0xff + 0b101 + 1_000, " ", 1e3, " ", .5, " ", -2 ** 2, " ", 7 / 2, " ", -7 % 3, " ", 1 << 62 << 1)
	print('single', "\t\u00e9\"", r"raw\n", """three
lines""", &"name")
	var total = 1 + \
		2
	total += 0.5
	print(total, " ", größe, " ", SIZES, " ", TABLE.a[-1], " ", Suit.keys(), Suit.CLUBS, NEXT)
	health += 500
	print(health, " ", count + bump(), " ", not 1 in [2], " ", 3 not in range(3), " ", 1 if count else 2.0)
	for v: Variant in [1, 1.0, &"text", 5, [2, 0], [0], {"x": 3}, null]:
		print(describe(v))
	for i in range(10, 0, -4):
		if i == 6: continue
		elif i == 2: break
		print(i)
	for letter in "añb": print(letter)
