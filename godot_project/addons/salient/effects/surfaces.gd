## Sorts the surfaces of a game's rules into the families that have sounds and dust of their own.

## The words by which a surface's name shows its family. The first family that fits counts, and else stone.
const WORDS: Dictionary[String, Array] = {
	"stone": ["stone"], "flesh": ["flesh"], "water": ["water"], "glass": ["glass"], "metal": ["metal", "steel", "iron"],
	"wood": ["wood", "plank"], "grass": ["grass", "foliage", "cloth", "carpet"], "dirt": ["dirt", "mud", "sand", "gravel", "snow"],
}
const DUST: Dictionary[String, Color] = {
	"stone": Color(0.72, 0.7, 0.66), "dirt": Color(0.5, 0.39, 0.26), "grass": Color(0.42, 0.44, 0.24),
	"wood": Color(0.74, 0.58, 0.36), "metal": Color(0.45, 0.45, 0.47), "glass": Color(0.85, 0.93, 0.96),
	"water": Color(0.86, 0.93, 0.97), "flesh": Color(0.55, 0.05, 0.04),
}

static var _families: Dictionary[String, String] = {}


static func family_of(surface: String) -> String:
	if not _families.has(surface):
		_families[surface] = _find_family(surface.to_lower())
	return _families[surface]


static func _find_family(surface: String) -> String:
	for family: String in WORDS:
		if WORDS[family].any(surface.contains):
			return family
	return "stone"
