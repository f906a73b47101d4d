// Package mode is how a gameplay developer decides what a match is about. A mode sees each frame and
// its events, and acts only through commands, which a replay records. The server gives every mode its
// warm-up, clock, results, team balance and map rotation. docs/tutorials/writing-a-mode.md is the guide.
package mode

import (
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

// A Mode runs one match. A panic in it ends that match, and nothing else.
type Mode interface {
	// Tick runs after each tick of the warm-up and of play. It must not block, nor keep m.
	Tick(m *Match)
}

// A Spawner is a Mode that also controls respawns.
type Spawner interface {
	// Spawn is asked shortly before a player is due, and again on each tick for as long as it waits.
	// A newcomer may not be in m.Frame or m.Players yet.
	Spawn(m *Match, p *Player) Spawn
}

// A Spawn is a Spawner's answer.
type Spawn struct {
	Wait bool
	// At is where to spawn, unless the team has built a spawn point. With nil, the server picks one of the map's.
	At *level.Spawn
	// Loadout is an index into the rules. Player.Loadout is the one that the player asked for.
	Loadout int
}

// A Kind makes the Mode of each match.
type Kind struct {
	// Name chooses it in the server's settings, and is shown to players: 1 to 32 printable bytes.
	Name string
	// New runs off the tick loop, perhaps beside another match's Tick or New. Its error keeps the map
	// from being played.
	New func(world *sim.World, settings Settings) (Mode, error)
}

// Builtin returns the modes that every server has. The first is the default.
func Builtin() []Kind {
	return []Kind{{"deathmatch", newDeathmatch}, {"warfare", newWarfare}}
}
