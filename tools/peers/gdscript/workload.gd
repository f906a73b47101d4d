extends RefCounted
## The functions that both machines are timed on. All are fully typed, which is Godot's fastest case, and each returns a
## number that depends on all of its work.


class Score:
	var points := 0

	func add(more: int) -> void:
		points += more


## Steers a body towards a goal, under gravity and with a bounce.
func vectors() -> int:
	var position := Vector3(0.0, 5.0, 0.0)
	var velocity := Vector3.ZERO
	var goal := Vector3(40.0, 2.0, -25.0)
	var arrivals := 0
	for _round in 2000000:
		var offset := goal - position
		if offset.length_squared() < 9.0:
			goal = Vector3(-goal.z, goal.y, goal.x)
			arrivals += 1
		velocity += offset.normalized() * 0.4
		velocity.y -= 0.16
		if velocity.length() > 12.0:
			velocity *= 0.9
		position += velocity * 0.016
		if position.y < 0.0 and velocity.dot(Vector3.UP) < 0.0:
			velocity.y = -velocity.y
	return arrivals * 1000000 + int(position.x * 1000.0)


## Calls the methods of vectors that take square roots, each on the result of the last.
func steering() -> int:
	var place := Vector3.ZERO
	var heading := Vector2.RIGHT
	for _round in 1500000:
		var goal := Vector3(heading.x, 1.0, heading.y) * 20.0
		place = place.lerp(goal, 0.1).move_toward(goal, 0.05) + place.direction_to(goal).limit_length(0.5)
		heading = (heading + Vector2(-heading.y, heading.x) * 0.1).normalized()
	return int(place.length() * 1000.0)


## Takes sines and cosines, which Godot leaves to the C library.
func trigonometry() -> int:
	var total := 0.0
	for index in 2000000:
		total += sin(index * 0.01) * cos(index * 0.02)
	return int(total * 1000.0)


## Counts the steps of Collatz sequences.
func integers() -> int:
	var steps := 0
	for start in range(1, 60000):
		var value := start
		while value != 1:
			if value % 2 == 0:
				value >>= 1
			else:
				value = 3 * value + 1
			steps += 1
	return steps


## Recurses.
func calls() -> int:
	return _fibonacci(30)


## Sieves primes into an array, shuffles them, and sorts them again by insertion.
func arrays() -> int:
	var total := 0
	for _round in 10:
		var composite: Array[bool] = []
		composite.resize(10000)
		var primes: Array[int] = []
		for number in range(2, composite.size()):
			if composite[number]:
				continue
			primes.append(number * 7919 % 10007)
			for multiple in range(number * number, composite.size(), number):
				composite[multiple] = true
		for next in range(1, primes.size()):
			var value := primes[next]
			var at := next
			while at > 0 and primes[at - 1] > value:
				primes[at] = primes[at - 1]
				at -= 1
			primes[at] = value
		for prime in primes:
			total = (total * 31 + prime) % 1000003
	return total


## Sorts objects with a lambda.
func objects() -> int:
	var scores: Array[Score] = []
	for index in 30000:
		var score := Score.new()
		score.add(index * 7919 % 1000)
		scores.append(score)
	scores.sort_custom(func(a: Score, b: Score) -> bool: return a.points > b.points)
	return scores[10000].points


## Keeps scores by number and by name, with look-ups, insertions and removals.
func dictionaries() -> int:
	var scores: Dictionary[int, int] = {}
	var kills: Dictionary[String, int] = {"rifle": 0, "pistol": 0, "grenade": 0, "knife": 0}
	var weapons: Array[String] = ["rifle", "pistol", "grenade", "knife"]
	for index in 1000000:
		var id := index * 7919 % 509
		if not scores.has(id):
			scores[id] = 0
		scores[id] += index & 7
		kills[weapons[id & 3]] += 1
		if scores[id] > 100:
			scores.erase(id)
	var total := kills["knife"]
	for id in scores:
		total = (total * 31 + id * scores[id]) % 1000003
	return total


## Formats, joins, searches and splits lines of chat.
func strings() -> int:
	var total := 0
	for index in 150000:
		var line := "%s scored %d" % ["Player" + str(index & 127), index]
		if line.begins_with("Player1"):
			line = line.to_upper()
		line += " with the rifle"
		total += line.length() + line.find("rifle") + line.split(" ").size()
		if line.substr(0, 7) == "Player7":
			total += line.replace("rifle", "sniper rifle").length()
	return total


func _fibonacci(n: int) -> int:
	if n < 2:
		return n
	return _fibonacci(n - 1) + _fibonacci(n - 2)
