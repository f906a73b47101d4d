package admin

import (
	"net/netip"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/ops/settings"
)

// A Match is what the commands act on, from any goroutine. Its places are in the level's own coordinates.
type Match interface {
	Status() Status
	Players() []Player
	Queue() []Waiting
	Positions() Positions
	Maps() Maps
	Votes() []match.Vote

	// Say sends a line to a player or, if that is zero, to a team or, if that is zero too, to everyone.
	Say(player sim.ID, team sim.Team, text string) error
	// Warn also reports the sanction as evidence.
	Warn(id sim.ID, reason, by string) error
	Kick(id sim.ID, reason string) error
	SetTeam(id sim.ID, team sim.Team) error
	Teleport(id sim.ID, feet geom.Vec3d) error
	Pardon(identity string) error
	StartMapVote() error
	CancelVotes() error
	// EnforceLists applies the bans and the mutes now, and returns those whom it has kicked.
	EnforceLists() []Player

	ChangeMap(name string) error
	SetNextMap(name string) error
	ReloadSettings() (settings.Report, error)
	Drain()
	// Stop returns before the server has stopped.
	Stop()
}

// A Status is the answer of /v1/status. Its Teams is 0 in a free-for-all.
type Status struct {
	Name          string `json:"name"`
	Map           string `json:"map"`
	NextMap       string `json:"next_map"`
	Mode          string `json:"mode"`
	Phase         string `json:"phase"`
	LeftS         int    `json:"left_s"`
	Teams         int    `json:"teams"`
	Scores        []int  `json:"scores"`
	Players       int    `json:"players"`
	Bots          int    `json:"bots"`
	Loading       int    `json:"loading"`
	Queued        int    `json:"queued"`
	Slots         int    `json:"slots"`
	Draining      bool   `json:"draining"`
	Address       string `json:"address"`
	Key           string `json:"key"`
	UptimeSeconds int64  `json:"uptime_seconds"`
}

// A Player is one entry of /v1/players. The server's own bots have no identity and no address, and only those who came
// with a ticket have an account. One who is loading the map may have no team.
type Player struct {
	ID          sim.ID         `json:"id"`
	Name        string         `json:"name"`
	Identity    string         `json:"identity,omitempty"`
	Account     string         `json:"account,omitempty"`
	Team        string         `json:"team"`
	Score       int            `json:"score"`
	Kills       int            `json:"kills"`
	Deaths      int            `json:"deaths"`
	Bot         bool           `json:"bot"`
	Loading     bool           `json:"loading"`
	Muted       bool           `json:"muted"`
	Address     netip.AddrPort `json:"address"`
	RoundTripMs float64        `json:"round_trip_ms"`
	Loss        float64        `json:"loss"`
	// Feet is nil for a role that may not see it.
	Feet *[3]float64 `json:"feet,omitempty"`
}

func (p Player) person() evidence.Person {
	return evidence.Person{ID: p.ID, Name: p.Name, Identity: p.Identity, Team: p.Team, Address: p.Address.Addr(), Bot: p.Bot}
}

// A Waiting is one entry of /v1/queue.
type Waiting struct {
	Place    int            `json:"place"`
	Name     string         `json:"name"`
	Identity string         `json:"identity"`
	Address  netip.AddrPort `json:"address"`
	VIP      bool           `json:"vip"`
	WaitedS  int            `json:"waited_s"`
}

// Positions is the answer of /v1/positions.
type Positions struct {
	Map     string     `json:"map"`
	Bounds  Bounds     `json:"bounds"`
	Players []Position `json:"players"`
	Sectors []Sector   `json:"sectors"`
}

// Bounds are the corners of a box around the map.
type Bounds struct {
	Min [3]float64 `json:"min"`
	Max [3]float64 `json:"max"`
}

// A Position is where a player is.
type Position struct {
	ID    sim.ID     `json:"id"`
	Name  string     `json:"name"`
	Team  string     `json:"team"`
	Alive bool       `json:"alive"`
	Feet  [3]float64 `json:"feet"`
	// HeadingDeg is clockwise from -Z, as seen from above, so 90 is +X.
	HeadingDeg float64 `json:"heading_deg"`
	InVehicle  bool    `json:"in_vehicle"`
}

// A Sector is a place that the mode lets teams capture.
type Sector struct {
	Name    string     `json:"name"`
	At      [3]float64 `json:"at"`
	RadiusM int        `json:"radius_m"`
	Owner   string     `json:"owner"`
	// Taker is the team that is capturing it, and Percent how far it has got.
	Taker   string `json:"taker"`
	Percent int    `json:"percent"`
}

// Maps is the answer of /v1/maps. It has no paths.
type Maps struct {
	Rotation []RotationEntry `json:"rotation"`
	Next     string          `json:"next"`
	// Names has all that can be played by name: the rotation's entries, the game's maps and the built-in ones.
	Names []string `json:"names"`
}

// A RotationEntry is one match of the rotation.
type RotationEntry struct {
	Name    string `json:"name"`
	Mode    string `json:"mode"`
	Playing bool   `json:"playing"`
	Next    bool   `json:"next"`
}
