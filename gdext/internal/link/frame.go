package link

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// A Frame is a copy of all that one rendered frame needs, to be read without the lock.
type Frame struct {
	// Events happened since the last Poll.
	Events []client.Event
	// Err is why the link has ended, or nil while it has not.
	Err error
	// ReceivedBytes of the map's TotalBytes have come. Both are zero if it was not downloaded.
	ReceivedBytes, TotalBytes int

	// The rest is zero until the player is in the match.
	client.View
	ID        sim.ID
	Confirmed sim.Player
	Level     *level.Level
	Rules     rules.Rules
	// Weapon is what the local player holds. Aimed and SpreadDeg are as sim.World gives them.
	Weapon           rules.Weapon
	Aimed, SpreadDeg float32
	// Bounds has the box that each of Entities fills in its own space.
	Bounds []geom.Box

	Stats            client.Stats
	DownKbps, UpKbps float64
}

// Poll returns the frame to draw, valid until the next call. Shots hit what it shows, so call it
// once for each rendered frame.
func (l *Link) Poll() *Frame {
	f := &l.frame
	f.Events = f.Events[:0]
	if f.ID != 0 {
		l.mu.Lock()
	} else if !l.mu.TryLock() {
		// A step that loads the map takes many frames' time, and there is nothing to draw yet.
		return f
	}
	defer l.mu.Unlock()

	if f.Err = l.failure; f.Err == nil && l.conn != nil {
		l.sample(l.conn.Session())
	}
	return f
}

// show copies a view, whose slices are the session's, and asks all that needs the world.
func (f *Frame) show(world *sim.World, view *client.View) {
	others, entities := f.Others[:0], f.Entities[:0]
	f.View = *view
	f.Others = append(others, f.Others...)
	f.Entities = append(entities, f.Entities...)
	f.Weapon, f.Aimed, f.SpreadDeg = *world.Weapon(&f.Local), world.Aimed(&f.Local), world.SpreadDeg(&f.Local)
	f.Bounds = f.Bounds[:0]
	for i := range f.Entities {
		f.Bounds = append(f.Bounds, world.Bounds(&f.Entities[i]))
	}
}

func (l *Link) sample(s *client.Session) {
	f, now := &l.frame, l.now()
	f.TotalBytes = l.mapBytes
	if s.State() == client.Downloading {
		f.ReceivedBytes, _ = s.Download()
	} else if s.Level() != nil {
		f.ReceivedBytes = f.TotalBytes
	}
	if s.ID() != 0 {
		f.show(s.World(), s.View(now))
		f.ID, f.Level, f.Rules, f.Stats = s.ID(), s.Level(), *s.Rules(), s.Stats()
		f.Confirmed, _ = s.Confirmed()
		f.DownKbps, f.UpKbps = l.meter.rates(now, l.conn.Counters())
	}
	// After View, which makes the shots of other players.
	f.Events = append(f.Events, s.Events()...)
	if ending := s.Ending(); ending != nil {
		f.Err = ending
	}
}
