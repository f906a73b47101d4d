// Package mode is how a gameplay developer decides what a match is about. A mode sees each frame and
// its events, and acts only through commands, which a replay records. The server gives every mode its
// warm-up, clock, results, team balance and map rotation. docs/tutorials/writing-a-mode.md is the guide.
package mode

import (
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
)

// A Mode runs one match. A panic in it ends that match, and nothing else.
//
// It may also be any of Scorer, Spawner, SpawnOfferer, Equipper, TeamApprover, DamageJudge, ChatFilter,
// PlayerMessageFilter and KillCamApprover. Their methods run on the tick loop too. The Match that they get has no
// Events, Messages, Joined, Left or Spawned.
type Mode interface {
	// Tick runs after each tick of the warm-up and of play. It must not block, nor keep m.
	Tick(m *Match)
}

// A Scorer is a Mode with its own rule of what a kill adds to a player's score.
type Scorer interface {
	// Scoring is asked once, after New.
	Scoring() match.Scoring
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
	// At is where to spawn, unless the player gets a spawn point that their team has built. With nil, the server takes
	// the player's choice, or else picks a point of the map.
	At *level.Spawn
	// Loadout is an index into the rules. Player.Loadout is the one that the player asked for.
	Loadout int
}

// A SpawnOfferer is a Mode that decides which spawns a player may ask for.
type SpawnOfferer interface {
	// OfferSpawns gets the server's offers, which are the map's named spawn points and those that the player's team has
	// built. It returns them with any added, removed or blocked, and must not keep the slice. A player who gets an
	// added one spawns at its At, unless a Spawner says where.
	OfferSpawns(m *Match, p *Player, offers []match.SpawnOffer) []match.SpawnOffer
}

// An Equipper is a Mode that sets up each new life.
type Equipper interface {
	// Equip is called just before the tick in which a player spawns. What it orders takes effect in that tick, after
	// the spawn and before the player acts, so they never hold other weapons than those of SetWeapons. m.Frame does not
	// have the new life yet, and a newcomer is not in it at all. Equip is not called for a spawn that it orders itself.
	Equip(m *Match, p *Player, at level.Spawn)
}

// A TeamApprover is a Mode that decides on players' requests for a team.
type TeamApprover interface {
	// ApproveTeam returns nil to allow a change to one of the match's teams, or else the reason that the player is
	// shown.
	// usual is the server's own answer. It is asked when the request comes, and again if the change has had to wait.
	ApproveTeam(m *Match, p *Player, team sim.Team, usual error) error
}

// A DamageJudge is a Mode that has a say over each damage, to a player or an entity.
type DamageJudge interface {
	// JudgeDamage may change d.Amount, and zero cancels the damage. It runs within the tick, after the rule on friendly
	// fire and the game's hooks, and m.Frame is as it then is. A replay records the answer.
	JudgeDamage(m *Match, d *sim.PendingDamage)
}

// A ChatFilter is a Mode that sees each line of chat before the players do, in the results too.
type ChatFilter interface {
	// FilterChat may change line.Text, or set line.Withhold. The writer may have left.
	FilterChat(m *Match, line *Chat)
}

// A Chat is a line that a player wrote.
type Chat struct {
	From sim.ID
	// ToTeam is set for one that stays within the writer's team, and ToSquad too if only their squad gets it.
	ToTeam, ToSquad bool
	Text            string
	Withhold        bool
}

// A Kind makes the Mode of each match.
type Kind struct {
	// Name chooses it in the server's settings, and is shown to players: 1 to 32 printable bytes.
	Name string
	// New runs off the tick loop, perhaps beside another match's Tick or New. Its error keeps the map
	// from being played.
	New func(world *sim.World, settings Settings) (Mode, error)
	// Teams, unless it is zero, is the only number of teams that the mode plays with, or match.FreeForAll.
	Teams match.Teams
	// Settings, if set, is a struct with the defaults of the mode's own settings. A host sets them under the mode's
	// Name, which must then be in snake case, and New gets them as Settings.Own.
	//
	// A field is a bool, an int, a float, a string or a geom.Vec3; a slice of one of those; a time.Duration; or a
	// map[string]int. Its key is its name in snake case, unless it has a tag toml. The tag range:"0,40" bounds a
	// number, count:"1,8" bounds a list, and help says what it is for. The struct may be a Checker.
	Settings any
}

// Builtin returns the modes that every server has. The first is the default.
func Builtin() []Kind {
	return []Kind{
		{Name: "deathmatch", New: newDeathmatch},
		{Name: "warfare", New: newWarfare, Teams: 2, Settings: DefaultWarfareSettings()},
		{Name: "free_for_all", New: newFreeForAll, Teams: match.FreeForAll},
	}
}
