// Package events declares every kind of game event once, in one table: which event of the simulation it
// comes from, who is told, what it carries, and which Godot signal it becomes. The server, the wire, the
// client, replays and the Godot library all read that table. It knows no connection and no engine.
//
// Its API is not stable, but for Kind and Event, which package client gives its own names.
package events

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// A Kind says what happened. Package client describes each.
type Kind uint8

// The kinds. Each has a row in the table.
const (
	Entered Kind = iota + 1
	Ended
	Spawned
	Teleported
	PlayerJoined
	PlayerLeft
	Shot
	Hit
	Killed
	Launched
	Built
	Exploded
	Destroyed
	TriggerEntered
	TriggerLeft
	PredictedHit
	Confirmed
	Cancelled
	TeamChanged
	MapChanged
	GameEvent
	HookFailed
	ScriptFailed
	Tracer
	Impact
	DistantGunfire
	DistantExplosion
	KillCamStarted
	KillCamEnded
)

// An Event is something for the game to show. Its Kind says which fields are set.
type Event struct {
	Kind          Kind
	Actor, Target sim.ID
	Damage        int
	Zone          sim.Zone
	RadiusM       float32
	From, To      geom.Vec3
	Yaw           geom.Angle
	Name          string
	// Cause and Weapon are set for a Hit and a Killed, and Weapon for a Shot, a Tracer and an Impact too. It is one
	// more than an index into the rules, or zero.
	Cause  sim.Cause
	Weapon uint8
	// DistanceM is set for a distant sound, and for the local player's kill with a bullet or a blow.
	DistanceM float32
	// Bullet is the number that a Tracer shares with its Impacts.
	Bullet uint32
	// The Tracer of a bullet that flies starts at Velocity, falls by DropMps2, and is at To after Seconds.
	Velocity          geom.Vec3
	DropMps2, Seconds float32
	// These are set for an Impact.
	Normal  geom.Vec3
	Surface sim.Surface
	Passage sim.Passage
	// The next four are set for a GameEvent. Number is the Kind of its game.Event, Team is that of its Actor, and Words
	// holds its arguments as Declared lays them out.
	Declared *decl.Event
	Number   sim.EventKind
	Team     sim.Team
	Words    [decl.EventWords]uint32
	// Effect identifies an event that is only predicted. Exactly one Confirmed or Cancelled follows, with the same
	// Effect and the predicted event's kind in Of. Effect is zero in events from the server.
	Effect uint32
	Of     Kind
}

// OfGame returns the GameEvent for an event of the simulation. It reports false if the game declares no such event.
func OfGame(game *decl.Game, e *sim.Event) (_ Event, ok bool) {
	declared := game.Event(uint8(e.Kind))
	if declared == nil {
		return Event{}, false
	}
	return Event{
		Kind: GameEvent, Actor: e.Actor, Target: e.Target, From: e.From, Declared: declared, Number: e.Kind, Team: e.Team, Words: e.Words,
	}, true
}
