package mode

import (
	"bytes"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
)

// A Match is what a mode sees of one tick, and what it orders. A test can make one by hand, and read
// its Commands.
type Match struct {
	// A mode must not change these.
	World  *sim.World
	Frame  *sim.Frame
	Events []sim.Event
	// Players is in the order of their slots.
	Players []Player
	// Messages are the game's own, from those in Players.
	Messages []Message
	// Began is set on the first tick after the warm-up.
	Began bool
	// Random is the mode's random generator. Each match seeds it anew, from a secret that no client has.
	Random geom.Random

	// State is shown to everyone. Its Scores and Holds are the mode's to set, and decide the winner
	// when the clock runs out. The rest is the server's. There may be 12 Holds.
	State match.State
	// Commands are what the methods below have ordered. They take effect on the next tick. One that no
	// longer applies, as for a player who has left, does nothing. There may be 4,096 for one tick.
	Commands []Command
}

// A Player is someone in the match.
type Player struct {
	ID   sim.ID
	Team sim.Team
	// Name is a user's text.
	Name string
	// Account is the id that the lobby knows them by, and Party is the same for those who queued together.
	// Both are empty for one who came with no ticket, and Party for one who came alone.
	Account, Party string
	Bot            bool
	// Loadout is the index, in the rules, of the loadout that they ask for.
	Loadout              int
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

// Order gives the simulation any command but Join, Leave and Enlist, such as to place a vehicle.
func (m *Match) Order(c sim.Command) { m.add(Command{Kind: Simulate, Sim: c}) }

func (m *Match) add(c Command) { m.Commands = append(m.Commands, c) }

// Spawn starts a new life for a player, living or dead, at a place.
func (m *Match) Spawn(player sim.ID, at level.Spawn, loadout int) {
	m.Order(sim.Command{Kind: sim.Spawn, Player: player, Feet: at.Feet, Yaw: at.Yaw, Variant: uint8(loadout)})
}

// Respawn is Spawn for wherever the player would come back after a death.
func (m *Match) Respawn(player sim.ID) { m.add(Command{Kind: Respawn, Player: player}) }

// Teleport moves a living player.
func (m *Match) Teleport(player sim.ID, feet geom.Vec3, yaw geom.Angle) {
	m.Order(sim.Command{Kind: sim.Teleport, Player: player, Feet: feet, Yaw: yaw})
}

// Damage hurts a player or an entity. A kill is credited to the player by, unless that is zero.
func (m *Match) Damage(target, by sim.ID, amount int) {
	m.Order(sim.Command{Kind: sim.Damage, Entity: target, Player: by, Amount: uint16(min(max(amount, 0), 1<<16-1))})
}

// Switch opens or closes each of the map's doors and lifts that has a name, and reports whether any has.
func (m *Match) Switch(name string, open bool) (found bool) {
	for i := range m.Frame.Entities {
		if e := &m.Frame.Entities[i]; e.Kind == sim.Mover && m.World.Level().Fixtures().Movers[e.Fixture].Name == name {
			m.Order(sim.Command{Kind: sim.Switch, Entity: e.ID, Open: open})
			found = true
		}
	}
	return found
}

// Score adds to a player's score, which also counts their kills.
func (m *Match) Score(player sim.ID, points int) {
	m.add(Command{Kind: Score, Player: player, Points: points})
}

// An Audience is one Player, one Team or, if zero, everyone.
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

// End goes on to the results, with a winner or with sim.NoTeam for a draw.
func (m *Match) End(winner sim.Team) { m.add(Command{Kind: End, Team: winner}) }
