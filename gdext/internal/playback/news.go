package playback

import (
	"slices"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/sim"
)

// Limits of what one frame tells, however much of the match it covers. Shots are the first to go.
const (
	maxShots    = 256
	maxEvents   = 4096
	maxMessages = 4096
)

// tell passes on a tick's news as a client would have them: what happens to the followed player
// alone is told only of them.
func (p *Playback) tell(m *replay.Update) {
	f := &p.frame
	for i := range m.Annotations {
		p.pass(&m.Annotations[i].Annotation)
	}
	for i := range m.Events {
		e := &m.Events[i]
		event := client.Event{Actor: e.Actor, Target: e.Target, Damage: int(e.Damage), Zone: e.Zone, From: e.From.Metres()}
		own := p.followed != 0 && e.Actor == p.followed
		triggers := f.Level.Fixtures().Triggers
		switch {
		case e.Kind == sim.Shot && len(f.Events) < maxShots:
			event.Kind, event.To = client.Shot, e.To()
		case e.Kind == sim.Killed:
			event.Kind = client.Killed
		case e.Kind == sim.Exploded:
			event.Kind, event.RadiusM = client.Exploded, geom.Centimetres.Value(e.RadiusCm)
		case e.Kind == sim.Destroyed:
			event.Kind = client.Destroyed
		case e.Kind == sim.Hit && (own || e.Target == p.followed):
			event.Kind = client.Hit
		case e.Kind == sim.Launched && own:
			event.Kind = client.Launched
		case e.Kind == sim.Built && own:
			event.Kind = client.Built
		case e.Kind == sim.TriggerEntered && own && int(e.Trigger) < len(triggers):
			event.Kind = client.TriggerEntered
			event.Name = triggers[e.Trigger].Name
		case e.Kind == sim.TriggerLeft && own && int(e.Trigger) < len(triggers):
			event.Kind = client.TriggerLeft
			event.Name = triggers[e.Trigger].Name
		}
		if event.Kind != 0 && len(f.Events) < maxEvents {
			f.Events = append(f.Events, event)
		}
	}
}

func (p *Playback) pass(n *replay.Annotation) {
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

// announce tells of the difference between the roster that the game knows and the cursor's. That
// serves a jump in either direction as well as play.
func (p *Playback) announce() {
	f := &p.frame
	var joined []client.Event
	for slot := range p.announced {
		was := &p.announced[slot]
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
			*was = memberOf(now)
		}
	}
	// A game expects to be in the match first, and then to know everyone before it hears of them.
	at := 0
	if len(f.Events) > 0 && f.Events[0].Kind == client.Entered {
		at = 1
	}
	f.Events = slices.Insert(f.Events, at, joined...)
}

func memberOf(m *replay.Member) client.Member {
	return client.Member{ID: m.ID, Team: m.Team, Name: m.Name, Cosmetics: m.Cosmetics, Kills: m.Kills, Deaths: m.Deaths, Score: m.Points}
}

// Member returns who has an id, or had it last; the zero Member if no one.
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
