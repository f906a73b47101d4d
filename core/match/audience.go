package match

// An Audience is who a player's message is for.
type Audience uint8

// The audiences.
const (
	// ToTeam is the sender and their teammates.
	ToTeam Audience = iota + 1
	// ToSquad is the sender and their squad, as SquadsMessage lists it.
	ToSquad
	// ToPlayer is one player.
	ToPlayer
	// ToAll is everyone in the match.
	ToAll
)

// String returns "team", "squad", "player" or "all", or nothing for any other value.
func (a Audience) String() string {
	if a > ToAll {
		return ""
	}
	return [...]string{ToTeam: "team", ToSquad: "squad", ToPlayer: "player", ToAll: "all"}[a]
}
