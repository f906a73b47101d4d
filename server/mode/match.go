package mode

import (
	"bytes"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/sim"
)

// A Match is what a mode sees of one tick, and what it orders. A test can make one by hand, and read
// its Commands.
type Match struct {
	// A mode must not change these.
	World *sim.World
	Frame *sim.Frame
	// Events has the game's own too.
	Events []sim.Event
	// Players is in the order of their slots.
	Players []Player
	// Joined and Spawned are those of Players who came into the match, and who began a life, in this tick.
	Joined, Spawned []sim.ID
	// Left are those who have gone from Players since the last tick, as they last were.
	Left []Player
	// Messages are the game's own, from those in Players.
	Messages []Message
	// Began is set on the first tick after the warm-up.
	Began bool
	// Random is the mode's random generator. Each match seeds it anew, from a secret that no client has.
	Random geom.Random

	// State is shown to everyone. Its Scores, Holds and TeamNames are the mode's to set. The scores decide the
	// winner when the clock runs out, and the names start as the host's. The rest is the server's. There may be 12
	// Holds.
	State match.State
	// TeamBalance starts as the setting of that name. A mode whose teams are uneven on purpose clears it.
	TeamBalance bool
	// Voice is who may talk to whom.
	Voice Voice
	// Commands are what the methods of Match have ordered. They take effect on the next tick. One that no
	// longer applies, as for a player who has left, does nothing. There may be 4,096 for one tick.
	Commands []Command

	// Mesh, unless nil, returns the level's navigation mesh or nil, for Navigator. The server sets it.
	Mesh       func() *nav.Mesh
	navigation navigation
}

// A Player is someone in the match.
type Player struct {
	ID   sim.ID
	Team sim.Team
	// Name is a user's text.
	Name string
	// Identity is the same on each of their visits, and is what bans and admins go by: "account:" and a lobby's id, or
	// "key:" and 32 hex digits. It is empty for a Bot. Other players are not told it.
	Identity string
	// Account is the id that the lobby knows them by, and Party is the same for those who queued together.
	// Both are empty for one who came with no ticket, and Party for one who came alone.
	Account, Party string
	Bot            bool
	// Loadout is the index, in the rules, of the loadout that they ask for.
	Loadout int
	// Spawn is where they ask to spawn. A Spawner gets it only if it is on offer and not blocked, and otherwise zero.
	Spawn                match.SpawnChoice
	Kills, Deaths, Score int
	// Rejoined is set for one who left this match and came back, until they spawn. Have them wait like the dead.
	Rejoined bool
}

// A Message is whatever a client chose to send.
type Message struct {
	From sim.ID
	Name string
	Data []byte
}

// A CommandKind says which method of Match made a Command.
type CommandKind uint8

// The kinds of command. Simulate is any that changes the frame directly.
const (
	Simulate CommandKind = iota + 1
	Respawn
	Score
	Send
	Publish
	Say
	End
	SetTeam
	SetGoals
)

// A Command is one order. Kind says which fields count.
type Command struct {
	Kind   CommandKind
	Sim    sim.Command
	Player sim.ID
	Team   sim.Team
	Points int
	Name   string
	Data   []byte
	Goals  []match.Goal
	Placed *Placed
}

// Player returns the player with an id, or nil.
func (m *Match) Player(id sim.ID) *Player {
	for i := range m.Players {
		if m.Players[i].ID == id {
			return &m.Players[i]
		}
	}
	return nil
}

func (m *Match) add(c Command) { m.Commands = append(m.Commands, c) }

// Respawn starts a new life for a player, living or dead, at one of the map's spawn points or where a Spawner says.
func (m *Match) Respawn(player sim.ID) { m.add(Command{Kind: Respawn, Player: player}) }

// SetTeam moves a player to one of the match's teams, and team balance leaves them there. That ends their life, and
// counts as no death. Follow it with Respawn, or they wait like the dead.
func (m *Match) SetTeam(player sim.ID, team sim.Team) {
	m.add(Command{Kind: SetTeam, Player: player, Team: team})
}

// Score adds to a player's score, which also counts their kills.
func (m *Match) Score(player sim.ID, points int) {
	m.add(Command{Kind: Score, Player: player, Points: points})
}

// An Audience is one Player, one Team or, if zero, everyone. sim.Solo is no team.
type Audience struct {
	Player sim.ID
	Team   sim.Team
}

// Say shows a line of up to 256 printable bytes. Here as in Send and Publish, the server logs what it
// cannot send, and why.
func (m *Match) Say(to Audience, text string) {
	m.add(Command{Kind: Say, Player: to.Player, Team: to.Team, Data: []byte(text)})
}

// Send sends a message of the game's own: a name of 1 to 32 printable bytes, and up to 1,024 of data.
func (m *Match) Send(to Audience, name string, data []byte) {
	m.add(Command{Kind: Send, Player: to.Player, Team: to.Team, Name: name, Data: bytes.Clone(data)})
}

// Publish is Send to everyone, for news that lasts: whoever joins later gets the latest of each of up
// to 32 names.
func (m *Match) Publish(name string, data []byte) {
	m.add(Command{Kind: Publish, Name: name, Data: bytes.Clone(data)})
}

// SetGoals says where bots should go, until it is called again for that audience. A player has their own goals, or with
// none their team's, or else everyone's. Each client is told of those and of no others. There may be 8.
func (m *Match) SetGoals(to Audience, goals ...match.Goal) {
	m.add(Command{Kind: SetGoals, Player: to.Player, Team: to.Team, Goals: slices.Clone(goals)})
}

// End goes on to the results, with a winner or with sim.NoTeam for a draw.
func (m *Match) End(winner sim.Team) { m.add(Command{Kind: End, Team: winner}) }

// EndWithPlayer is End with one player as the winner. If they have a team, it wins too.
func (m *Match) EndWithPlayer(winner sim.ID) { m.add(Command{Kind: End, Player: winner}) }
