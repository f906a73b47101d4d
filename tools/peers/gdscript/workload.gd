extends RefCounted
## The functions that both machines are timed on. All are fully typed, which is Godot's fastest case, and each returns a
## number that depends on all of its work.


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
