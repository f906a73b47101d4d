extends SceneTree
## Functions on which the machine's speed is compared with Godot's. Each returns a number that both must agree on.

const ROUNDS := 200000


class Counter:
	var total := 0

	func add(amount: int) -> void:
		total += amount


func integers() -> int:
	var total := 0
	for i in ROUNDS:
		if i % 3 == 0:
			total += i * 2
		else:
			total ^= i >> 1
	return total


func floats() -> int:
	var x := 0.5
	var i := 0
	while i < ROUNDS:
		x = clampf(x * 1.01 + sqrt(absf(x - 3.0)), -50.0, 50.0)
		if x > 40.0:
			x -= 70.0
		i += 1
	return int(x * 1000.0)


func vectors() -> int:
	var place := Vector3(1.0, 10.0, 2.0)
	var velocity := Vector3(3.0, 0.0, 1.0)
	for i in ROUNDS:
		velocity.y -= 9.8 * 0.016
		place += velocity * 0.016
		if place.y < 0.0:
			velocity.y = absf(velocity.y)
		if place.length() > 30.0:
			velocity -= place.normalized() * velocity.dot(place.normalized()) * 1.5
			place *= 0.9
	return int(place.length() * 1000.0)


func steering() -> int:
	var place := Vector3.ZERO
	var heading := Vector2.RIGHT
	for i in ROUNDS:
		var goal := Vector3(heading.x, 1.0, heading.y) * 20.0
		place = place.lerp(goal, 0.1).move_toward(goal, 0.05) + place.direction_to(goal).limit_length(0.5)
		heading = (heading + Vector2(-heading.y, heading.x) * 0.1).normalized()
	return int(place.length() * 1000.0)


func trigonometry() -> int:
	var total := 0.0
	for i in ROUNDS:
		total += sin(i * 0.01) * cos(i * 0.02)
	return int(total * 1000.0)


func fibonacci(n: int) -> int:
	return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


func calls() -> int:
	return fibonacci(24)


func objects() -> int:
	var counter := Counter.new()
	for i in ROUNDS:
		counter.add(i)
	return counter.total


func arrays() -> int:
	var sieve: Array[bool] = []
	sieve.resize(ROUNDS / 10)
	var primes: Array[int] = []
	for pass_number in 5:
		primes.clear()
		sieve.fill(false)
		for i in range(2, sieve.size()):
			if not sieve[i]:
				primes.append(i)
				for multiple in range(i * 2, sieve.size(), i):
					sieve[multiple] = true
	return primes.size()


func dictionaries() -> int:
	var counts: Dictionary[int, int] = {}
	for i in ROUNDS:
		var key := i * 7 % 1000
		counts[key] = counts.get(key, 0) + 1
	return counts.size()


func strings() -> int:
	var total := 0
	for i in ROUNDS / 10:
		var text := "%s has %d" % ["player", i]
		total += (text + str(i)).length()
	return total


func sorting() -> int:
	var numbers: Array[int] = []
	for i in ROUNDS / 40:
		numbers.append(i * 7919 % 1000)
	numbers.sort_custom(func(a: int, b: int) -> bool: return a > b)
	return numbers[100]
