# The machine shares the memory of parts of strings and uses temporary arrays again. A script must not notice either.
func test() -> void:
	var line := "red blü red  green"
	var counts := {line: 0, "red": 10}
	for word in line.split(" "):
		counts[word] = counts.get(word, 0) + 1
	counts[line.substr(0)] += 5
	counts[line.substr(0, 3)] += 100
	print(counts)
	var part := line.substr(4, 7)
	var name: StringName = part.substr(2, 3)
	print(part.length(), "|", name, "|", name == &"ü r", "|", part.split(""), "|", part.find("red"), "|", part + part)
	print(line.split(" ", false, 2), line.split("red", true, 1), "".split(""), line.substr(99), "@aZ[`{".to_upper())
	print((line.repeat(20) + "end").substr(358), "@aZ[`{".to_lower(), "%s %d %d %-s" % [name, -7, 2.9, 3])

	var kept := []
	for outer in "a b".split(" "):
		for inner in "c d".split(" "):
			kept.append("e f".split(" "))
			kept.append([outer, inner, kept.size()][2])
			kept.append([[outer, inner], 0][0])
			if inner == "c" and outer == "b":
				break
	print(kept, counts.keys().size(), counts.values()[1], counts.keys())
