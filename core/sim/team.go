package sim

import "github.com/salient-net/salient/core/level"

// A Team is a side in the match: a number from 1 to MaxTeams, or Solo.
type Team uint8

// NoTeam marks an empty slot, and an entity that belongs to no team.
const (
	NoTeam Team = iota
	TeamA
	TeamB
)

const (
	// MaxTeams is how many teams a match can have.
	MaxTeams = level.MaxTeams
	// Solo is the team of every player in a free-for-all, and of what they own. It has no teammates.
	Solo Team = MaxTeams + 1
)

// Allied reports whether two different players, or what they own, are on the same side. Use it in place of ==, which is
// wrong in a free-for-all.
func (t Team) Allied(other Team) bool { return t == other && t != NoTeam && t != Solo }

// Hostile reports whether one team can harm another. Anyone can harm an entity that has no team.
func (w *World) Hostile(attacker, target Team) bool {
	return !attacker.Allied(target) || w.rules.Match.FriendlyFire
}

// OnSideOf reports whether the entity belongs to a player or to their team.
func (e *Entity) OnSideOf(player ID, team Team) bool {
	return e.Team.Allied(team) || e.Team == Solo && e.Owner == player
}
