package client

import (
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

const (
	// markerInterval is the time between two updates of one teammate's marker.
	markerInterval = 750 * time.Millisecond
	// markerTimeout is how long a marker is shown with no update.
	markerTimeout = 5 * time.Second
)

// A Marker is where a teammate is, anywhere on the map. For one who is not among the Others, it is about a second old
// and accurate to a metre.
type Marker struct {
	ID              sim.ID
	Feet            geom.Vec3
	Yaw             geom.Angle
	Alive, Embarked bool
}

// A markerTracker keeps the teammates' markers moving between their updates. It is indexed by slot, and grows as
// needed.
type markerTracker []movingMarker

// A movingMarker goes from where it was shown to its latest update, in markerInterval.
type movingMarker struct {
	latest    Marker
	from      geom.Vec3
	updatedAt time.Duration
}

func (m *movingMarker) at(now time.Duration) Marker {
	shown := m.latest
	shown.Feet = m.from.Lerp(m.latest.Feet, min(float32(now-m.updatedAt)/float32(markerInterval), 1))
	return shown
}

func (t *markerTracker) slot(slot int) *movingMarker {
	for len(*t) <= slot {
		*t = append(*t, movingMarker{})
	}
	return &(*t)[slot]
}

func (t *markerTracker) receive(now time.Duration, s *snapshot.Snapshot, players *roster) {
	for _, update := range s.Markers {
		entry := &players[update.Slot]
		if !entry.team.Allied(s.Local.Team) { // the slot has a new player, and either the snapshot or the roster is late
			continue
		}
		m := t.slot(update.Slot)
		from := update.Feet
		if m.latest.ID == entry.id && m.latest.Alive == update.Alive && now-m.updatedAt < markerTimeout {
			from = m.at(now).Feet
		}
		*m = movingMarker{Marker{entry.id, update.Feet, update.Yaw, update.Alive, update.Embarked}, from, now}
	}
}

// draw fills a view's Markers. A teammate who is among its Others is marked exactly there.
func (t *markerTracker) draw(now time.Duration, view *View, players *roster) {
	for i := range view.Others {
		if o := &view.Others[i]; o.Team.Allied(view.Local.Team) {
			*t.slot(o.ID.Slot()) = movingMarker{Marker{o.ID, o.Feet, o.Yaw, o.Alive, o.Vehicle != 0}, o.Feet, now}
		}
	}
	for slot := range *t {
		m, entry := &(*t)[slot], &players[slot]
		if entry.present && entry.team.Allied(view.Local.Team) && m.latest.ID == entry.id && now-m.updatedAt < markerTimeout {
			view.Markers = append(view.Markers, m.at(now))
		}
	}
}
