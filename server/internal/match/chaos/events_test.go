//go:build cgo

package chaos

import (
	"slices"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// This file checks that the server's events reach a client once and in order.

// A fact is an event in the form that a client should get it.
type fact struct {
	kind          client.EventKind
	actor, target sim.ID
	damage        int
	name          string
	place         geom.Vec3
}

// An item is a fact that one client must get, or that it may get if it could have been a witness.
type item struct {
	fact
	optional bool
}

type news struct {
	// owed has the events that the client has yet to get, and told counts those that it has got.
	owed []item
	told int
	// inRoster has the players that it has been told have joined and not left.
	inRoster map[sim.ID]bool
}

var eventNames = map[client.EventKind]string{
	client.PlayerJoined: "joined", client.PlayerLeft: "left", client.TeamChanged: "team changed", client.MapChanged: "map changed",
	client.Hit: "hit", client.Killed: "killed", client.Launched: "launched", client.Built: "built",
	client.Exploded: "exploded", client.Destroyed: "destroyed",
}

func (v *visit) owe(f fact) { v.owed = append(v.owed, item{fact: f}) }

func (s *server) oweAll(f fact) {
	for _, v := range s.visits {
		if v.seated {
			v.owe(f)
		}
	}
}

// recordRoster must follow whatever may have changed who is in the match.
func (s *server) recordRoster() {
	before, now := s.roster, s.Roster()
	find := func(in []roster.Member, id sim.ID) int {
		return slices.IndexFunc(in, func(m roster.Member) bool { return m.ID == id })
	}
	for _, m := range before {
		if find(now, m.ID) < 0 {
			s.oweAll(fact{kind: client.PlayerLeft, actor: m.ID, name: m.Name})
		}
	}
	for _, m := range now {
		if find(before, m.ID) < 0 {
			s.oweAll(fact{kind: client.PlayerJoined, actor: m.ID, name: m.Name})
			s.countIf(s.named(m.Name) == nil, "server bots joined")
			s.tell("%s enters as %#x, of team %d", m.Name, m.ID, m.Team)
		}
	}
	for _, m := range now {
		if i := find(before, m.ID); i >= 0 && before[i].Team != m.Team {
			s.oweAll(fact{kind: client.TeamChanged, actor: m.ID, name: m.Name})
			s.tell("%s is now of team %d", m.Name, m.Team)
		}
		if v := s.named(m.Name); v != nil {
			v.id = m.ID
			v.team = m.Team
		}
	}
	s.roster = now
}

func (r *run) named(name string) *visit {
	if i := slices.IndexFunc(r.visits, func(v *visit) bool { return v.name == name }); i >= 0 {
		return r.visits[i]
	}
	return nil
}

func (s *server) welcome(v *visit) {
	s.recordRoster()
	if v.seated {
		v.owe(fact{kind: client.MapChanged})
	}
	v.seated = true
	v.matches = append(v.matches, s.truth())
	v.dueSince = nil
	for _, m := range s.roster {
		v.owe(fact{kind: client.PlayerJoined, actor: m.ID, name: m.Name})
	}
}

func (s *server) recordEvents(f *sim.Frame, events []sim.Event) {
	t := s.truth()
	for _, e := range events {
		switch e.Kind {
		case sim.Shot:
			t.shots[e.Actor] = append(t.shots[e.Actor], t.now())
		case sim.Killed:
			s.oweAll(fact{kind: client.Killed, actor: e.Actor, target: e.Target})
		default:
			for _, v := range s.visits {
				if p := f.Player(v.id); v.seated && p != nil {
					v.oweShare(e, p)
				}
			}
		}
	}
}

// oweShare expects an event only at the clients that take part in it or witness it.
func (v *visit) oweShare(e sim.Event, p *sim.Player) {
	own := e.Actor == v.id
	heard := own || p.Alive() && near(p.Feet, e.From, v.r.rules.Interest.NoiseM-1)
	// What happens to an entity is as secret as the entity.
	t := v.r.server.truth()
	b := t.bodies[e.Target]
	secret := !e.Target.IsPlayer() && (b == nil || t.world.Kind(b.kind).Visibility != decl.Public && !b.team.Allied(p.Team))
	switch {
	case e.Kind == sim.Hit && (own || e.Target == v.id):
		v.owed = append(v.owed, item{fact{kind: client.Hit, actor: e.Actor, target: e.Target, damage: int(e.Damage)}, secret})
	case e.Kind == sim.Launched && own:
		v.owe(fact{kind: client.Launched, actor: e.Actor, place: e.From})
	case e.Kind == sim.Built && own:
		v.owe(fact{kind: client.Built, actor: e.Actor, place: e.From})
	case e.Kind == sim.Exploded:
		v.owed = append(v.owed, item{fact{kind: client.Exploded, actor: e.Actor, place: e.From}, !heard})
	case e.Kind == sim.Destroyed:
		v.owed = append(v.owed, item{fact{kind: client.Destroyed, actor: e.Actor, target: e.Target, place: e.From}, !heard || secret})
	}
}

func (v *visit) checkNews(e client.Event) {
	got := fact{e.Kind, e.Actor, e.Target, e.Damage, e.Name, e.From}
	matches := func(f fact) bool {
		if blast := f.kind == client.Exploded || f.kind == client.Destroyed; blast && got.actor == 0 { // a witness may not know who caused it
			f.actor = 0
		}
		return f == got
	}
	if e.Kind == client.Confirmed { // Confirmed replaces the server's event, which was already shown as predicted
		got.kind, matches = e.Of, func(f fact) bool { return f.kind == e.Of && f.actor == e.Actor }
	} else if e.Effect != 0 {
		return
	}
	name, decided := eventNames[got.kind]
	if !decided {
		return
	}
	at := slices.IndexFunc(v.owed, func(i item) bool { return matches(i.fact) || !i.optional })
	switch {
	case at < 0:
		v.fail("got a %q that did not happen, or got it again: %+v", name, got)
	case !matches(v.owed[at].fact):
		v.fail("got the %q %+v, where the %q %+v was next", name, got, eventNames[v.owed[at].kind], v.owed[at].fact)
	}
	v.owed = v.owed[at+1:]
	v.told++
	v.r.counts["event: "+name]++
	switch e.Kind {
	case client.PlayerJoined, client.PlayerLeft:
		v.inRoster[e.Actor] = e.Kind == client.PlayerJoined
	case client.MapChanged:
		v.matches = v.matches[1:]
		v.heard = nil
	default:
	}
}
