package main

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/gdext/internal/changes"
	"github.com/salient-net/salient/gdext/internal/godot"
)

// poll takes this frame's state. It returns the events since the last, whether any entity has
// changed, and the table of players, all in one crossing.
func (c *salientLink) poll() godot.Array {
	var events godot.Array
	if c.link != nil {
		c.frame = c.link.Poll()
		if c.frame.ID == 0 && len(c.frame.Events) > 0 { // The map is changing.
			c.entities = changes.Tracker{}
			c.chunks = nil
			c.shownMap = progress{}
		}
		events = c.events()
	} else if c.replay != nil {
		c.frame = c.replay.Poll()
		events = c.events()
	}
	c.players.fill(c.frame)
	c.entities.Update(c.frame.Entities)
	return godot.Array{events, len(c.entities.Changed)+len(c.entities.Gone) > 0, c.players.ids, c.players.numbers, c.players.vectors}
}

// Each event is the name of one of NetClient's signals followed by its arguments, or else "ended",
// the reason, and its dial.Failure.
func (c *salientLink) events() (events godot.Array) {
	f := c.frame
	events = c.appendMapEvents(events)
	for i := range f.Events {
		e := &f.Events[i]
		if e.Effect != 0 {
			events = append(events, signalOfEffect(e))
		}
		if event := signalOf(e); event != nil {
			events = append(events, event)
		}
	}
	for i := range f.Messages {
		events = append(events, signalOfMessage(&f.Messages[i]))
	}
	events = c.appendBlobEvents(events)
	if f.Err != nil {
		failure := dial.Final
		if c.link != nil {
			failure = c.link.Failure()
		}
		events = append(events, godot.Array{"ended", f.Err.Error(), failure})
	}
	return events
}

func signalOfEffect(e *client.Event) godot.Array {
	switch e.Kind {
	case client.Confirmed:
		return godot.Array{"effect_confirmed", e.Effect, e.Of}
	case client.Cancelled:
		return godot.Array{"effect_cancelled", e.Effect, e.Of}
	case client.Shot, client.PredictedHit:
		return godot.Array{"effect_predicted", e.Effect, e.Kind, godot.Vector3(e.To)}
	default:
		return godot.Array{"effect_predicted", e.Effect, e.Kind, godot.Vector3(e.From)}
	}
}

func signalOf(e *client.Event) godot.Array {
	from := godot.Vector3(e.From)
	switch e.Kind {
	case client.Entered:
		return godot.Array{"connected_to_server"}
	case client.Spawned:
		return godot.Array{"spawned", e.Yaw.Radians()}
	case client.Teleported:
		return godot.Array{"teleported", e.Yaw.Radians()}
	case client.PlayerJoined:
		return godot.Array{"player_joined", e.Actor, e.Name}
	case client.PlayerLeft:
		return godot.Array{"player_left", e.Actor, e.Name}
	case client.TeamChanged:
		return godot.Array{"player_team_changed", e.Actor}
	case client.MapChanged:
		return godot.Array{"map_changing"}
	case client.Shot:
		return godot.Array{"shot_fired", e.Actor, from, godot.Vector3(e.To)}
	case client.Hit:
		if e.Target.IsPlayer() {
			return godot.Array{"player_hit", e.Actor, e.Target, e.Damage}
		}
		return godot.Array{"entity_hit", e.Actor, e.Target, e.Damage}
	case client.Killed:
		return godot.Array{"player_killed", e.Actor, e.Target}
	case client.Launched:
		return godot.Array{"launched", from}
	case client.Built:
		return godot.Array{"built", from}
	case client.Exploded:
		return godot.Array{"exploded", e.Actor, from, e.RadiusM}
	case client.Destroyed:
		return godot.Array{"entity_destroyed", e.Actor, e.Target, from}
	case client.TriggerEntered:
		return godot.Array{"trigger_entered", e.Name}
	case client.TriggerLeft:
		return godot.Array{"trigger_left", e.Name}
	default: // Frame.Err covers Ended, and signalOfEffect the rest.
		return nil
	}
}
