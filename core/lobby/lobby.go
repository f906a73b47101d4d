// Package lobby is the lobby as a player sees it: the JSON of its routes, and a client for them. It
// knows nothing of how the lobby stores or decides anything.
package lobby

import (
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

// A Version must be the same in all three parts for a client and a server to play together.
type Version struct {
	Protocol   int `json:"protocol"`
	Simulation int `json:"simulation"`
	// Game is the studio's own version, and may be empty.
	Game string `json:"game"`
}

// ThisVersion returns the version of this build.
func ThisVersion(game string) Version { return Version{int(wire.Protocol), sim.Version, game} }

// A Profile is who a player is, and what their tickets carry.
type Profile struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Loadout   string `json:"loadout"`
	Cosmetics string `json:"cosmetics"`
}

// A ProfileChange sets the fields that are not nil.
type ProfileChange struct {
	Name      *string `json:"name,omitempty"`
	Loadout   *string `json:"loadout,omitempty"`
	Cosmetics *string `json:"cosmetics,omitempty"`
}

// NewGuest asks for an account.
type NewGuest struct {
	Name string `json:"name"`
}

// A Guest is what signs a guest in again. The lobby tells the secret once.
type Guest struct {
	ID     string `json:"id"`
	Secret string `json:"secret"`
}

// A Session is the answer to every way of signing in.
type Session struct {
	Token      string  `json:"token"`
	ExpiresInS int     `json:"expires_in_s"`
	Profile    Profile `json:"profile"`
	// Secret is set only for a new guest.
	Secret string `json:"secret,omitempty"`
}

// A Server is an entry of the server list.
type Server struct {
	ID      string  `json:"id"`
	Name    string  `json:"name"`
	Address string  `json:"address"`
	Key     string  `json:"key"`
	Region  string  `json:"region"`
	Mode    string  `json:"mode"`
	Map     string  `json:"map"`
	Version Version `json:"version"`
	// Players leaves out the server's own bots. Reserved counts those who are on their way.
	Players  int `json:"players"`
	Reserved int `json:"reserved"`
	Capacity int `json:"capacity"`
	// Locked servers want their password as well as a ticket.
	Locked bool `json:"locked"`
}

// A Page is part of a list.
type Page[T any] struct {
	Items []T `json:"items"`
	// Next is the cursor of the following page, and empty on the last.
	Next string `json:"next,omitempty"`
}

// A Party is players who are placed together, on one team.
type Party struct {
	// Code lets whoever knows it join.
	Code string `json:"code"`
	// Members has the leader first.
	Members []Member `json:"members"`
}

// A Member is a player in a party.
type Member struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// An Invitation names the party to join.
type Invitation struct {
	Code string `json:"code"`
}

// A Search is what a player queues for. An empty region or mode means any.
type Search struct {
	Region  string  `json:"region"`
	Mode    string  `json:"mode"`
	Version Version `json:"version"`
}

// A State is where a player stands with the queue.
type State string

// A player is Idle again once their ticket is used or has expired, or its server has gone.
const (
	Idle    State = "idle"
	Waiting State = "waiting"
	Placed  State = "placed"
)

// A Status is the answer of the queue's routes.
type Status struct {
	State   State `json:"state"`
	WaitedS int   `json:"waited_s"`
	// PollAfterMs is when to ask again. A party that stops asking loses its place.
	PollAfterMs int        `json:"poll_after_ms"`
	Placement   *Placement `json:"placement,omitempty"`
}

// A Placement is a seat on a server, and all that is needed to take it.
type Placement struct {
	ServerID string `json:"server_id"`
	Address  string `json:"address"`
	// Key is the server's public key, to pin.
	Key  string   `json:"key"`
	Team sim.Team `json:"team"`
	// Ticket goes to the server as it is.
	Ticket     string `json:"ticket"`
	ExpiresInS int    `json:"expires_in_s"`
}

// A Tally is what is counted of a player.
type Tally struct {
	Kills   int64 `json:"kills"`
	Deaths  int64 `json:"deaths"`
	Score   int64 `json:"score"`
	PlayedS int64 `json:"played_s"`
}

// Stats is a player's record over all their matches.
type Stats struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Matches int64  `json:"matches"`
	Wins    int64  `json:"wins"`
	// Unfinished counts those of the matches that were cut short, and so neither won, lost nor drawn.
	Unfinished int64 `json:"unfinished"`
	Tally
	// Rank is set on the leaderboard, and counts from 1.
	Rank int64 `json:"rank,omitempty"`
}

// Totals is the sum of every line of every match, with an account or without.
type Totals struct {
	Matches int64 `json:"matches"`
	Lines   int64 `json:"lines"`
	Tally
}

// A Match is the result of a match that got past its warm-up.
type Match struct {
	// ID is 32 random hex digits, made by the server.
	ID         string    `json:"id"`
	ServerName string    `json:"server_name"`
	Region     string    `json:"region"`
	Mode       string    `json:"mode"`
	Map        string    `json:"map"`
	EndedAt    time.Time `json:"ended_at"`
	DurationS  int       `json:"duration_s"`
	// Unfinished is set for a match that was cut short, as by a stop of its server. Nobody won or lost it.
	Unfinished bool `json:"unfinished,omitempty"`
	// Winner is 0 for a draw, and for an unfinished match. Scores is of team 1 and team 2.
	Winner sim.Team `json:"winner"`
	Scores [2]int   `json:"scores"`
	// Lines may name a player more than once, as after leaving and coming back. Their last line says
	// which team they ended on.
	Lines []Line `json:"lines"`
}

// A Line is one player's part in a match.
type Line struct {
	// PlayerID is empty for a player without an account: a server's bot, or one who joined directly.
	PlayerID string   `json:"player_id,omitempty"`
	Name     string   `json:"name"`
	Team     sim.Team `json:"team"`
	Tally
}
