package client

import (
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

const (
	// markerGlide is the time between two markers of one teammate.
	markerGlide = 750 * time.Millisecond
	// markerLife is how long one is shown with no news.
	markerLife = 5 * time.Second
)

// A Marker is where a teammate is, anywhere on the map. For one who is not among the Others, it is
// about a second old and good to a metre.
type Marker struct {
	ID              sim.ID
	Feet            geom.Vec3
	Yaw             geom.Angle
	Alive, Embarked bool
}

// A mark glides from where it was shown to the latest news.
type mark struct {
	Marker
	from    geom.Vec3
	heardAt time.Duration
}

func (m *mark) at(now time.Duration) Marker {
	shown := m.Marker
	shown.Feet = m.from.Lerp(m.Feet, min(float32(now-m.heardAt)/float32(markerGlide), 1))
	return shown
}

func (v *viewer) mark(slot int) *mark {
	for len(v.marks) <= slot {
		v.marks = append(v.marks, mark{})
	}
	return &v.marks[slot]
}

func (s *Session) receiveMarkers(now time.Duration, own sim.Team, markers []snapshot.Marker) {
	for _, news := range markers {
		if s.roster[news.Slot].team != own { // the slot has changed hands, and one of the two messages is late
			continue
		}
		m := s.viewer.mark(news.Slot)
		id := s.roster[news.Slot].id
		from := news.Feet
		if m.ID == id && m.Alive == news.Alive && now-m.heardAt < markerLife {
			from = m.at(now).Feet
		}
		*m = mark{Marker{id, news.Feet, news.Yaw, news.Alive, news.Embarked}, from, now}
	}
}

func (s *Session) showMarkers(now time.Duration) {
	v := &s.viewer
	for i := range v.view.Others {
		if o := &v.view.Others[i]; o.Team == v.view.Local.Team {
			*v.mark(o.ID.Slot()) = mark{Marker{o.ID, o.Feet, o.Yaw, o.Alive, o.Vehicle != 0}, o.Feet, now}
		}
	}
	for slot := range v.marks {
		m, member := &v.marks[slot], &s.roster[slot]
		if member.present && member.team == v.view.Local.Team && m.ID == member.id && now-m.heardAt < markerLife {
			v.view.Markers = append(v.view.Markers, m.at(now))
		}
	}
}
