package playback

import (
	"slices"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/events"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// Limits of what one frame reports, however much of the match it covers. Shots are dropped first.
const (
	maxShots    = 768
	maxEvents   = 4096
	maxMessages = 4096
)

// addUpdate adds a tick's events and messages to the frame, as the followed player's client would get them.
func (p *Playback) addUpdate(u *replay.Update) {
	f := &p.frame
	for i := range u.Annotations {
		p.addMessage(&u.Annotations[i].Annotation)
	}
	for i := range u.Events {
		e := &u.Events[i]
		if e.Kind == sim.Shot || e.Kind == sim.Pellet || e.Kind == sim.Impact {
			if len(f.Events) < maxShots {
				p.bullets.add(f, e)
			}
		} else if event, shown := p.eventOf(e); shown && len(f.Events) < maxEvents {
			f.Events = append(f.Events, event)
		}
	}
}

// eventOf converts a recorded event by the table of package events. A spectator witnesses everything.
func (p *Playback) eventOf(e *replay.Event) (event client.Event, shown bool) {
	spec := events.BySim(e.Kind)
	event = client.Event{
		Kind: spec.Kind, Actor: e.Actor, Target: e.Target, Damage: int(e.Damage), Zone: e.Zone, From: e.From.Metres(), Cause: e.Cause, Weapon: e.Weapon,
	}
	if spec.HasRadius {
		event.RadiusM = geom.Centimetres.Value(e.RadiusCm)
	}
	if spec.HasTrigger {
		triggers := p.frame.Level.Fixtures().Triggers
		if int(e.Trigger) >= len(triggers) {
			return event, false
		}
		event.Name = triggers[e.Trigger].Name
	}
	isActor := p.followed != 0 && e.Actor == p.followed
	switch spec.Audience {
	case events.Actor:
		return event, isActor
	case events.Involved:
		return event, isActor || e.Target == p.followed
	case events.Witnesses, events.Everyone:
		return event, true
	case events.AsDeclared:
		return p.gameEventOf(e)
	default: // a kind from a later version
		return event, false
	}
}

// gameEventOf shows an event for an owner or a team only while one of those players is followed.
func (p *Playback) gameEventOf(e *replay.Event) (event client.Event, shown bool) {
	event, declared := events.OfGame(p.file.Declaration, &sim.Event{
		Kind: e.Kind, Actor: e.Actor, Target: e.Target, From: e.From.Metres(), Team: e.Team, Words: e.Words,
	})
	if !declared {
		return event, false
	}
	narrowest := decl.Shown
	switch {
	case p.followed != 0 && e.Target == p.followed:
		narrowest = decl.Owner
	case e.Team.Allied(p.Member(p.followed).Team):
		narrowest = decl.Team
	}
	return event, event.Declared.Audience >= narrowest
}

func (p *Playback) addMessage(n *replay.Annotation) {
	switch f := &p.frame; {
	case len(f.Messages) == maxMessages:
	case n.Kind == replay.Chat && n.Player == 0:
		f.Messages = append(f.Messages, client.Message{Kind: client.ServerText, Text: n.Text()})
	case n.Kind == replay.Chat:
		f.Messages = append(f.Messages, client.Message{Kind: client.AllChat, From: n.Player, Name: p.Member(n.Player).Name, Text: n.Text()})
	case n.Kind == replay.Message:
		f.Messages = append(f.Messages, client.Message{Kind: client.GameMessage, Name: n.Name, Data: n.Data})
	}
}

// syncRoster reports the difference between the roster that the game knows and the cursor's, as joins, leaves and
// changes of team. That works after a seek in either direction as well as in play.
func (p *Playback) syncRoster() {
	f := &p.frame
	var joined []client.Event
	for slot := range p.roster {
		was := &p.roster[slot]
		now := &p.cursor.State().Members[slot]
		if was.ID != 0 && (was.ID != now.ID || !now.Present) {
			p.gone = append(p.gone, *was)
			f.Events = append(f.Events, client.Event{Kind: client.PlayerLeft, Actor: was.ID, Name: was.Name})
			*was = client.Member{}
		}
		if now.Present {
			if was.ID == 0 || was.Name != now.Name {
				joined = append(joined, client.Event{Kind: client.PlayerJoined, Actor: now.ID, Name: now.Name})
			}
			if was.ID != 0 && was.Team != now.Team {
				f.Events = append(f.Events, client.Event{Kind: client.TeamChanged, Actor: now.ID, Name: now.Name})
			}
			*was = memberOf(now)
		}
	}
	// A game expects Entered first, and then each player's join before any other event about them.
	at := 0
	if len(f.Events) > 0 && f.Events[0].Kind == client.Entered {
		at = 1
	}
	f.Events = slices.Insert(f.Events, at, joined...)
}

func memberOf(m *replay.Member) client.Member {
	return client.Member{ID: m.ID, Team: m.Team, Name: m.Name, Cosmetics: m.Cosmetics, Kills: m.Kills, Deaths: m.Deaths, Score: m.Points}
}

// Member returns the player who has an id, or had it last, or else the zero Member.
func (p *Playback) Member(id sim.ID) client.Member {
	if p == nil || p.cursor == nil {
		return client.Member{}
	}
	if m := p.cursor.State().Member(id); m != nil {
		return memberOf(m)
	}
	if at := slices.IndexFunc(p.gone, func(m client.Member) bool { return m.ID == id }); at >= 0 {
		return p.gone[at]
	}
	return client.Member{}
}
