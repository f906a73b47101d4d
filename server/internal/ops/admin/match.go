package admin

import (
	"net/netip"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// A Match is what the API acts on, from any goroutine.
type Match interface {
	Status() Status
	Players() []Player
	Kick(id sim.ID, reason string) error
	// Say sends a line to a player or, if that is zero, to a team or, if that is zero too, to everyone.
	Say(player sim.ID, team sim.Team, text string) error
	// Teleport takes the level's own coordinates, as Player has them.
	Teleport(id sim.ID, feet geom.Vec3d) error
	ChangeMap(name string) error
	Reload() (changed bool, err error)
	Drain()
}

// A Status is the answer of /v1/status. Its Teams is 0 in a free-for-all.
type Status struct {
	Name          string `json:"name"`
	Map           string `json:"map"`
	Mode          string `json:"mode"`
	Phase         string `json:"phase"`
	Teams         int    `json:"teams"`
	Players       int    `json:"players"`
	Bots          int    `json:"bots"`
	Loading       int    `json:"loading"`
	Slots         int    `json:"slots"`
	Draining      bool   `json:"draining"`
	Address       string `json:"address"`
	Key           string `json:"key"`
	UptimeSeconds int64  `json:"uptime_seconds"`
}

// A Player is one entry of /v1/players. The server's own bots have no address, and only
// those who came with a ticket have an account. One who is loading the map may have no team.
type Player struct {
	ID          sim.ID         `json:"id"`
	Name        string         `json:"name"`
	Account     string         `json:"account,omitempty"`
	Team        string         `json:"team"`
	Score       int            `json:"score"`
	Bot         bool           `json:"bot"`
	Loading     bool           `json:"loading"`
	Address     netip.AddrPort `json:"address"`
	RoundTripMs float64        `json:"round_trip_ms"`
	Loss        float64        `json:"loss"`
	Feet        [3]float64     `json:"feet"`
}

// TeamName spells a team as the API does: from "a" to "p", "solo" in a free-for-all, and empty for none.
func TeamName(team sim.Team) string {
	switch team {
	case sim.NoTeam:
		return ""
	case sim.Solo:
		return "solo"
	default:
		return string(rune('a' + team - sim.TeamA))
	}
}
