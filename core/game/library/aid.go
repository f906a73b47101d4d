package library

import (
	"slices"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// ReachM is how near to a downed teammate's body a player must be to revive them, unless the rules change it.
const ReachM = 1.5

// Aid reads the state of the mechanics downed and bleeding, or of a game's own of those names. In a game without them,
// and as the zero value, it says that no one is downed or bleeding. On a client it knows what that client is shown.
type Aid struct {
	// ReviveButton and BandageButton must be held until they have had their effect, and then released. Each is zero in
	// a game that lacks it.
	ReviveButton, BandageButton sim.Buttons
	// Revived is the event of one who has revived a teammate, whose id is its first word. WentDown is that of one who
	// is downed, with their attacker's. Each is zero in a game that lacks it.
	Revived, WentDown sim.EventKind

	downed, canRevive, bleeding, bandages *decl.Field
}

// AidOf returns the Aid of a game. It searches the declaration, so keep the result.
func AidOf(d *decl.Game) Aid {
	button := func(name string) sim.Buttons {
		at := slices.IndexFunc(d.Buttons, func(b decl.Button) bool { return b.Name == name })
		if at < 0 {
			return 0
		}
		return 1 << (decl.FirstButtonBit + at)
	}
	event := func(path string) sim.EventKind {
		at := slices.IndexFunc(d.Events, func(e decl.Event) bool { return e.Path() == path })
		if at < 0 {
			return 0
		}
		return sim.EventKind(decl.FirstEvent + at)
	}
	return Aid{
		ReviveButton: button("revive"), BandageButton: button("bandage"),
		Revived: event("downed.revived"), WentDown: event("downed.went_down"),
		downed: d.Player.Field("downed.is_downed"), canRevive: d.Player.Field("downed.can_revive"),
		bleeding: d.Player.Field("bleeding.is_bleeding"), bandages: d.Player.Field("bleeding.bandages"),
	}
}

func isSet(f *decl.Field, p *sim.Player) bool {
	return f != nil && p.Alive() && f.Bits(p.Words[:], 0) != 0
}

// IsDowned reports whether a player lies and waits for help. Such a player is still Alive.
func (a Aid) IsDowned(p *sim.Player) bool { return isSet(a.downed, p) }

// CanRevive reports whether a player is on their feet, and is one of those who may revive.
func (a Aid) CanRevive(p *sim.Player) bool { return isSet(a.canRevive, p) }

// IsBleeding reports whether a player loses health until they are bandaged.
func (a Aid) IsBleeding(p *sim.Player) bool { return isSet(a.bleeding, p) }

// Bandages returns how many a player has left.
func (a Aid) Bandages(p *sim.Player) int {
	if a.bandages == nil {
		return 0
	}
	return int(a.bandages.Int(p.Words[:], 0))
}
