// Package evidence defines what a server reports for its admins to review: joins, kills, chat, votes, refusals,
// sanctions and their own actions. It knows no clock, file or format; ops/stream numbers and keeps the events.
package evidence

import (
	"net/netip"

	"github.com/salient-net/salient/core/sim"
)

// A Kind is what readers and webhooks choose events by.
type Kind string

// The kinds of event, with the Actions that each may have.
const (
	// Server is "started" or "stopped", or "lost" for events that could not be kept.
	Server Kind = "server"
	// Match is "loaded", "began" or "ended".
	Match Kind = "match"
	// Join and Leave are a Player's. The Text of Leave says why.
	Join  Kind = "join"
	Leave Kind = "leave"
	// Kill and TeamKill are of Target by Player, who is left out for a fall or the like. Action is the cause.
	Kill     Kind = "kill"
	TeamKill Kind = "team_kill"
	// Chat is a Player's Text to "all", the "team" or the "squad".
	Chat Kind = "chat"
	// Vote is "called", "passed" or "failed".
	Vote Kind = "vote"
	// Report is a Player's complaint to the admins, which may be about a Target.
	Report Kind = "report"
	// Sanction is what was done to a Target, by an Admin or by the server itself: "warn", "kick", "mute", "ban",
	// "unmute" or "unban"; or "forgive", by a Player. Text is the reason.
	Sanction Kind = "sanction"
	// Refusal is someone who was turned away, with their address: "password", "banned", "admin_token",
	// "rcon_password" and so on.
	Refusal Kind = "refusal"
	// Admin is a command that an Admin ran. Action is its name.
	Admin Kind = "admin"
	// Aim flags a Player's aim for review: "snap", "walls" or "spread".
	Aim Kind = "aim"
)

// Kinds lists every kind.
var Kinds = []Kind{Server, Match, Join, Leave, Kill, TeamKill, Chat, Vote, Report, Sanction, Refusal, Admin, Aim}

// A Person is someone in an event, as far as they are known. A stranger may have only an Address.
type Person struct {
	ID       sim.ID     `json:"id,omitzero"`
	Name     string     `json:"name,omitzero"`
	Identity string     `json:"identity,omitzero"`
	Team     string     `json:"team,omitzero"`
	Address  netip.Addr `json:"address,omitzero"`
	Bot      bool       `json:"bot,omitzero"`
}

// An Event is one thing that happened. No field may hold a secret, and only a Person may hold a player's address, as
// that is where it is removed for readers who may not see it.
type Event struct {
	Kind   Kind   `json:"kind"`
	Action string `json:"action,omitzero"`
	// Player did it, and Target had it done to them.
	Player Person `json:"player,omitzero"`
	Target Person `json:"target,omitzero"`
	// Admin is the name of the admin who did it.
	Admin string `json:"admin,omitzero"`
	Text  string `json:"text,omitzero"`

	// Kills have fields of their own, so that reporting one allocates nothing.
	Weapon    string  `json:"weapon,omitzero"`
	Headshot  bool    `json:"headshot,omitzero"`
	DistanceM float32 `json:"distance_m,omitzero"`

	// Details has whatever else a rarer event needs, such as "until" or "withheld". The sink keeps it.
	Details map[string]any `json:"details,omitempty"`
}

// A Sink takes events from any goroutine, and never blocks. A nil Sink drops them.
type Sink func(Event)

// Report passes an event to the sink, if there is one.
func (s Sink) Report(e Event) {
	if s != nil {
		s(e)
	}
}

// TeamName spells a team as admins see it: from "a" to "p", "solo" in a free-for-all, and empty for none.
func TeamName(team sim.Team) string {
	const letters = "abcdefghijklmnop"
	switch team {
	case sim.NoTeam:
		return ""
	case sim.Solo:
		return "solo"
	default:
		return letters[team-sim.TeamA:][:1]
	}
}
