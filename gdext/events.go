package gdext

import (
	"regexp"
	"strconv"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/events"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/gdext/internal/godot"
	"github.com/salient-net/salient/gdext/internal/link"
)

// poll takes this frame's state, in one call from Godot. It returns the signals since the last poll, whether any
// entity has changed, the table of players, whether a match with a declaration of its own has begun, and the
// kill cam.
func (c *salientLink) poll(nowS float64) godot.Array {
	var signals godot.Array
	if c.link != nil {
		c.frame = c.link.Poll()
		if c.frame.ID == 0 && len(c.frame.Events) > 0 { // The map is changing.
			c.entities = entityTracker{}
			c.chunks = nil
			c.tiles = nil
			c.shownMap = progress{}
		}
		if c.frame.ID != 0 {
			c.wantedTeam = sim.NoTeam
		}
		signals = c.signals(nowS)
	} else if c.replay != nil {
		c.frame = c.replay.Poll()
		signals = c.signals(nowS)
	}
	declared := c.frame.Declaration != nil && c.frame.Declaration != c.shownGame
	c.shownGame = c.frame.Declaration
	if declared {
		c.lastSeen = nil
	}
	c.lastSeen.update(c.frame)
	c.players.fill(c.frame, &c.motions)
	c.entities.update(c.frame.Entities)
	entitiesChanged := len(c.entities.changed)+len(c.entities.gone) > 0
	return godot.Array{signals, entitiesChanged, c.players.ids, c.players.numbers, c.players.vectors, declared, c.killCam()}
}

// signals returns an array for each of NetClient's signals to emit: its name, and then its arguments. The last may
// be "ended", with the reason and its dial.Failure.
func (c *salientLink) signals(nowS float64) (signals godot.Array) {
	f := c.frame
	c.motions.Update(f, nowS)
	signals = c.appendQueueSignal(signals)
	signals = c.appendMapSignals(signals)
	for i := range f.Events {
		signals = c.appendEventSignals(signals, &f.Events[i])
	}
	signals = c.appendPlayerCues(signals)
	for i := range f.Messages {
		signals = append(signals, messageSignal(&f.Messages[i]))
	}
	signals = c.appendBlobSignals(signals)
	if f.Err != nil {
		failure := dial.Final
		if c.link != nil {
			failure = c.link.Failure()
		}
		signals = append(signals, godot.Array{"ended", f.Err.Error(), failure})
	}
	return signals
}

// appendEventSignals appends what client/events.gd needs to emit an event's signals.
func (c *salientLink) appendEventSignals(signals godot.Array, e *client.Event) godot.Array {
	if cue := eventCue(c.frame, e); cue != nil {
		return append(signals, cue)
	}
	e = inScene(c.frame, *e)
	spec := events.ByKind(e.Kind)
	if e.Effect != 0 && (spec.Predicted || e.Kind == client.GameEvent) {
		signals = append(signals, predictionSignal(spec, e))
	}
	switch {
	case e.Kind == client.GameEvent:
		arguments := appendWords(nil, e.Words[:])
		return append(signals, godot.Array{"game_event", e.Number - decl.FirstEvent, arguments, e.Actor, e.Target, e.Team, godot.Vector3(e.From), e.Effect})
	case e.Kind == client.HookFailed:
		return append(signals, godot.Array{"hook_failed", e.Name})
	case e.Kind == client.ScriptFailed:
		return append(signals, scriptFailure(e.Name))
	case e.Kind == client.Hit || e.Kind == client.Killed:
		return append(signals, append(eventSignal(&spec.Signal, e), e.Cause, weaponName(&c.frame.Rules, e.Weapon), e.Zone, e.DistanceM))
	case spec.Signal.Name != "":
		return append(signals, eventSignal(&spec.Signal, e))
	default:
		return signals
	}
}

// inScene returns an event with the positions of the level's scene. A game's event with no known source keeps its zero.
func inScene(f *link.Frame, e client.Event) *client.Event {
	if e.Kind != client.GameEvent || e.Actor != 0 {
		e.From = geom.Vec3(toScene(f, e.From))
		e.To = geom.Vec3(toScene(f, e.To))
	}
	return &e
}

var scriptPlace = regexp.MustCompile(`^(.*?\.gd):(\d+)(?::\d+)?: (.*)`)

// scriptFailure splits FILE:LINE:COLUMN: why into the file, the line and the reason.
func scriptFailure(report string) godot.Array {
	parts := scriptPlace.FindStringSubmatch(report)
	if parts == nil {
		return godot.Array{"hook_failed", report}
	}
	line, _ := strconv.Atoi(parts[2]) // a number that is too large gives the largest
	return godot.Array{"script_failed", parts[1], line, parts[3]}
}

// predictionSignal comes just before the event's own signal, for an event that is only predicted.
func predictionSignal(spec *events.Spec, e *client.Event) godot.Array {
	at := e.From
	if spec.HasPath {
		at = e.To
	}
	return godot.Array{"effect_predicted", e.Effect, e.Kind, godot.Vector3(at)}
}

// eventSignal returns the signal that the table of package events declares for an event.
func eventSignal(declared *events.Signal, e *client.Event) godot.Array {
	signal := make(godot.Array, 1, 1+len(declared.Arguments))
	signal[0] = declared.Name
	if declared.EntityName != "" && !e.Target.IsPlayer() {
		signal[0] = declared.EntityName
	}
	for _, field := range declared.Arguments {
		signal = append(signal, eventFields[field](e))
	}
	return signal
}

// eventFields gives each field of an event as a Godot value.
var eventFields = [...]func(*client.Event) any{
	events.ActorField:  func(e *client.Event) any { return e.Actor },
	events.TargetField: func(e *client.Event) any { return e.Target },
	events.DamageField: func(e *client.Event) any { return e.Damage },
	events.RadiusField: func(e *client.Event) any { return e.RadiusM },
	events.FromField:   func(e *client.Event) any { return godot.Vector3(e.From) },
	events.ToField:     func(e *client.Event) any { return godot.Vector3(e.To) },
	events.YawField:    func(e *client.Event) any { return e.Yaw.Radians() },
	events.NameField:   func(e *client.Event) any { return e.Name },
	events.EffectField: func(e *client.Event) any { return e.Effect },
	events.OfField:     func(e *client.Event) any { return e.Of },
}

// effectConstants returns the values of the enum Effect: the kinds of event that are predicted.
func effectConstants() map[string]client.EventKind {
	constants := map[string]client.EventKind{"EFFECT_EVENT": client.GameEvent}
	for _, spec := range events.All() {
		if spec.Predicted {
			constants["EFFECT_"+spec.EffectName] = spec.Kind
		}
	}
	return constants
}
