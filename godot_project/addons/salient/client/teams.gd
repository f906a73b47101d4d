@tool
## What the addon knows of teams.

## For no team, and then for teams 1 to 16. The earlier ones are the easiest to tell apart.
const COLORS: Array[Color] = [
	Color(0.85, 0.85, 0.85), Color(0.25, 0.55, 1.0), Color(1.0, 0.3, 0.22), Color(0.2, 0.72, 0.25), Color(0.62, 0.3, 0.95),
	Color(1.0, 0.55, 0.1), Color(0.15, 0.9, 0.95), Color(1.0, 0.55, 0.75), Color(1.0, 0.88, 0.15), Color(0.7, 0.95, 0.15),
	Color(0.55, 0.33, 0.15), Color(0.0, 0.52, 0.5), Color(0.9, 0.1, 0.8), Color(0.13, 0.17, 0.6), Color(0.5, 0.5, 0.08),
	Color(0.55, 0.06, 0.18), Color(0.65, 1.0, 0.8),
]


## Returns whether two different players of these teams, or what they own, are on one side.
static func are_allied(team: int, other: int) -> bool:
	# NetPlayer.SOLO follows the last team. The editor's plugin loads this script even with no library to ask for it.
	return team == other and team != 0 and team < COLORS.size()
