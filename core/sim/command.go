package sim

import "github.com/salient-net/salient/core/geom"

// A CommandKind says what a command does.
type CommandKind uint8

// The commands. One that does not apply, such as a Spawn for someone who left, does nothing.
const (
	// Join gives the free slot of Player to Team. The player is not alive until a Spawn.
	Join CommandKind = iota + 1
	// Leave frees the slot of Player.
	Leave
	// Spawn puts Player at Feet, facing Yaw, whole and with a full magazine.
	Spawn
)

// A Command is a change that the server orders, as opposed to one that a player's input causes.
type Command struct {
	Kind   CommandKind
	Team   Team
	Yaw    geom.Angle
	Player ID
	Feet   geom.Vec3
}

func (w *World) apply(f *Frame, c Command) {
	if c.Kind == Join {
		w.join(f, c)
		return
	}
	p := f.Player(c.Player)
	switch {
	case p == nil:
	case c.Kind == Leave:
		*p = Player{Generation: p.Generation}
	case c.Kind == Spawn && c.Feet.Within(2*worldM):
		*p = Player{
			Generation: p.Generation, Team: p.Team, Life: p.Life + 1, Shots: p.Shots,
			Feet: c.Feet, Yaw: c.Yaw, SpawnYaw: c.Yaw,
			Health: uint8(w.rules.Body.Health), Rounds: uint8(w.rules.Rifle.Magazine),
		}
	}
}

func (w *World) join(f *Frame, c Command) {
	slot := c.Player.Slot()
	if slot >= MaxPlayers || c.Player.Generation() == 0 || c.Team != TeamA && c.Team != TeamB {
		return
	}
	for len(f.Players) <= slot {
		f.Players, f.trails = append(f.Players, Player{}), append(f.trails, trail{})
	}
	if !f.Players[slot].Present() {
		f.Players[slot] = Player{Generation: c.Player.Generation(), Team: c.Team}
		if slot < len(f.trails) {
			f.trails[slot] = trail{}
		}
	}
}
