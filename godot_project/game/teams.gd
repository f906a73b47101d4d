## How the two teams look. Team 0 is a player whose team is not known.

const COLORS: Array[Color] = [Color(0.85, 0.85, 0.85), Color(0.25, 0.55, 1.0), Color(1.0, 0.3, 0.22)]
const NAMES: Array[String] = ["", "Blue", "Red"]
