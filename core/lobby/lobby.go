// Package lobby is the Go client of the lobby's HTTP API, with the JSON types of its routes. It knows nothing
// of how the lobby stores or decides anything.
package lobby

import (
	"fmt"
	"time"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

// A Version must be the same in all its parts for a client and a server to play together.
type Version struct {
	Protocol   int `json:"protocol"`
	Simulation int `json:"simulation"`
	// Game is the studio's own version, and may be empty.
	Game string `json:"game"`
	// GameHash is the hash of the game's declaration, as 16 hex digits. It is empty for the built-in game.
	GameHash string `json:"game_hash,omitempty"`
}

// ThisVersion returns the version of this build with the built-in game. The text is the studio's own version.
func ThisVersion(text string) Version {
	return Version{Protocol: int(wire.Protocol), Simulation: sim.Version, Game: text}
}

// VersionOf is ThisVersion for any game. Its Err must be nil.
func VersionOf(g *game.Game, text string) Version {
	var builtIn *game.Game
	version := ThisVersion(text)
	if g.Hash() != builtIn.Hash() {
		version.GameHash = fmt.Sprintf("%016x", g.Hash())
	}
	return version
}

// A Profile is a player's identity and choices. Their join tickets carry it to the server.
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

// A Guest holds the credentials with which a guest signs in again. The lobby returns the secret only once.
type Guest struct {
	ID     string `json:"id"`
	Secret string `json:"secret"`
}

// A Session is the response to every kind of sign-in.
type Session struct {
	Token      string  `json:"token"`
	ExpiresInS int     `json:"expires_in_s"`
	Profile    Profile `json:"profile"`
	// Secret is set only for a new guest.
	Secret string `json:"secret,omitempty"`
}

// A Server is an entry of the server list.
type Server struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Address string `json:"address"`
	// OtherAddress is as in a Placement.
	OtherAddress string  `json:"other_address,omitempty"`
	Key          string  `json:"key"`
	Region       string  `json:"region"`
	Mode         string  `json:"mode"`
	Map          string  `json:"map"`
	Version      Version `json:"version"`
	// GameName goes with Version.GameHash, and is empty for the built-in game.
	GameName string `json:"game_name,omitempty"`
	// Teams is how many the match in play has, or 0 in a free-for-all.
	Teams int `json:"teams"`
	// Players leaves out the server's own bots. Reserved counts players who have a ticket and have not yet joined.
	Players  int `json:"players"`
	Reserved int `json:"reserved"`
	Capacity int `json:"capacity"`
	// Locked is set if the server needs its password as well as a ticket.
	Locked bool `json:"locked"`
	// VIPSeats counts the free seats that the server keeps for VIPs, which Capacity leaves out.
	VIPSeats int `json:"vip_seats"`
	// Queued is how many wait in the server's own queue, of at most QueueLength.
	Queued      int `json:"queued"`
	QueueLength int `json:"queue_length"`
	// Voice is set if the server has voice chat.
	Voice bool `json:"voice"`
}

// A Page is part of a list.
type Page[T any] struct {
	Items []T `json:"items"`
	// Next is the cursor of the following page, and empty on the last.
	Next string `json:"next,omitempty"`
}

// A Party is a group of players who are placed together, and on one team if the match has teams.
type Party struct {
	// Code is the invitation: anyone who knows it can join.
	Code string `json:"code"`
	// Members has the leader first.
	Members []Member `json:"members"`
}

// A Member is a player in a party.
type Member struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// A Search is what a player queues for. An empty region or mode means any.
type Search struct {
	Region  string  `json:"region"`
	Mode    string  `json:"mode"`
	Version Version `json:"version"`
}

// A State is a player's state in matchmaking.
type State string

// A player is Idle again once their ticket is used or has expired, or its server has gone.
const (
	Idle    State = "idle"
	Waiting State = "waiting"
	Placed  State = "placed"
)

// A Status is the response of the queue's routes.
type Status struct {
	State   State `json:"state"`
	WaitedS int   `json:"waited_s"`
	// PollAfterMs is when to ask again. A party that stops polling is dropped from the queue.
	PollAfterMs int        `json:"poll_after_ms"`
	Placement   *Placement `json:"placement,omitempty"`
}

// A Placement is a reserved slot on a server, with all that a client needs to join it.
type Placement struct {
	ServerID string `json:"server_id"`
	Address  string `json:"address"`
	// OtherAddress is set for a server that has both IPv4 and IPv6. Address is then of the family that the request used.
	OtherAddress string `json:"other_address,omitempty"`
	// Key is the server's public key, to pin.
	Key string `json:"key"`
	// Team is sim.Solo for a free-for-all. It is sim.NoTeam on a full server, whose queue the player may have to wait in.
	Team sim.Team `json:"team"`
	// Ticket is passed to the server unchanged.
	Ticket     string `json:"ticket"`
	ExpiresInS int    `json:"expires_in_s"`
}

// AllAddresses returns the server's addresses, with a comma between, as dial.Open takes them.
func (p Placement) AllAddresses() string {
	if p.OtherAddress == "" {
		return p.Address
	}
	return p.Address + "," + p.OtherAddress
}

// A Tally holds a player's kills, deaths, score and time played, for one match or summed over many.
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
	// Unfinished counts the matches that were cut short, which are neither won, lost nor drawn.
	Unfinished int64 `json:"unfinished"`
	Tally
	// Rank is set on the leaderboard, and counts from 1.
	Rank int64 `json:"rank,omitempty"`
}

// Totals sums all matches, over all players with or without an account.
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
	// GameName and GameHash are as in a Server.
	GameName string `json:"game_name,omitempty"`
	GameHash string `json:"game_hash,omitempty"`
	// Winner is the winning team. It is 0 for a draw, an unfinished match and a free-for-all.
	Winner sim.Team `json:"winner"`
	// WinnerName is set if one player has won. Unless that was a server's bot, their line is marked too.
	WinnerName string `json:"winner_name,omitempty"`
	// Scores has one for each team, so it is empty after a free-for-all.
	Scores []int `json:"scores"`
	// Lines may list a player more than once, as after leaving and rejoining. Their last line has the team
	// that they ended on.
	Lines []Line `json:"lines"`
}

// A Line is one player's row in a match result.
type Line struct {
	// PlayerID is empty for a player without an account: a server's bot, or one who joined directly. It is also
	// empty once the account is deleted, and Name is then DeletedName.
	PlayerID string `json:"player_id,omitempty"`
	Name     string `json:"name"`
	// Team is sim.Solo in a free-for-all.
	Team sim.Team `json:"team"`
	// Winner marks the one player who has won, and not the members of a winning team.
	Winner bool `json:"winner,omitempty"`
	Tally
}
