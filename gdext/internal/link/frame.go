package link

import (
	"slices"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// A Frame is a copy of all that one rendered frame needs, to be read without the lock.
type Frame struct {
	// Events happened, and Messages came, since the last Poll. The first of a match is Entered. Its
	// last is MapChanged, in a frame that is out of the match, however soon the next one has begun.
	Events   []client.Event
	Messages []client.Message
	// RejoinKey gets the player's team and score back in a later link. It is zero until the server answers.
	RejoinKey client.RejoinKey
	// Err is why the link has ended, or nil while it has not.
	Err error
	// ReceivedBytes of the map's TotalBytes have come. Both are zero if it was not downloaded.
	ReceivedBytes, TotalBytes int
	// DownloadPlace is as client.Session gives it.
	DownloadPlace int

	// The rest is zero until the player is in the match.
	client.View
	ID        sim.ID
	Confirmed sim.Player
	Level     *level.Level
	Rules     rules.Rules
	// NextLoadout is the name of what the player asks for, which a ticket may have chosen.
	NextLoadout string
	// Self is Local in the form that the other players have.
	Self client.Other
	// Sighted is the last frame's Others: what the server tests this frame's own shots against.
	Sighted []client.Other
	// Weapon is what the local player holds. Aimed and SpreadDeg are as sim.World gives them.
	Weapon           rules.Weapon
	Aimed, SpreadDeg float32
	// Bounds has the box that each of Entities fills in its own space.
	Bounds []geom.Box

	Stats client.Stats
	Rates
	// Predicting is how far the prediction runs ahead of the server's last word.
	Predicting time.Duration
	// Buffered is how far that word is ahead of the others as shown. Below zero, they are a guess.
	Buffered time.Duration
}

// Poll returns the frame to draw, valid until the next call. Shots hit what it shows, so call it
// once for each rendered frame.
func (l *Link) Poll() *Frame {
	f := &l.frame
	f.Events = f.Events[:0]
	f.Messages = nil
	if f.ID != 0 {
		l.mu.Lock()
	} else if !l.mu.TryLock() {
		// There is nothing to draw yet, so not even one step is worth waiting for.
		return f
	}
	defer l.mu.Unlock()

	f.Err = l.failure
	if f.Err == nil && l.conn != nil {
		l.sample(l.conn.Session())
	}
	return f
}

// show copies a view, whose slices are the session's, and asks all that needs the world.
func (f *Frame) show(world *sim.World, view *client.View) {
	others := f.Sighted[:0]
	entities := f.Entities[:0]
	markers := f.Markers[:0]
	f.Sighted, f.View = f.Others, *view
	f.Others = append(others, f.Others...)
	f.Markers = append(markers, f.Markers...)
	f.Entities = append(entities, f.Entities...)
	f.Weapon = *world.Weapon(&f.Local)
	f.Aimed = world.Aimed(&f.Local)
	f.SpreadDeg = world.SpreadDeg(&f.Local)
	p := &f.Local
	f.Self = client.Other{
		ID: f.ID, Team: p.Team, Figure: sim.Figure{Feet: p.Feet, Yaw: p.Yaw, Stance: p.Stance}, Velocity: p.Velocity, Pitch: p.Pitch, Weapon: &f.Weapon,
		Vehicle: p.Vehicle, Seat: p.Seat, Alive: p.Alive(), Grounded: p.Grounded, Sprinting: p.Sprinting,
		Reloading: p.ReloadTicks > 0, Aiming: p.AimTicks > 0, Climbing: p.Ladder != 0, WallDistanceM: client.MaxWallDistanceM,
	}
	f.Bounds = f.Bounds[:0]
	for i := range f.Entities {
		f.Bounds = append(f.Bounds, world.Bounds(&f.Entities[i]))
	}
}

// takeEvents fills in the frame's events, and reports whether the match that it showed is over. Nothing
// is told of a match that no frame has shown.
func (l *Link) takeEvents(s *client.Session) (over bool) {
	f := &l.frame
	f.Events = append(append(f.Events, l.held...), s.Events()...)
	l.held = nil
	first, last := -1, -1
	for i := range f.Events {
		if f.Events[i].Kind == client.MapChanged {
			last = i
			if first < 0 {
				first = i
			}
		}
	}
	if first < 0 || f.ID == 0 {
		f.Events = slices.Delete(f.Events, 0, last+1)
		return false
	}
	f.Events, l.held = f.Events[:first+1], slices.Clone(f.Events[last+1:])
	return true
}

func (l *Link) sample(s *client.Session) {
	f, now := &l.frame, l.now()
	var view *client.View
	if s.ID() != 0 {
		view = s.View(now)
	}
	// After View, which makes the shots of other players.
	if (f.ID != 0 || view != nil) && l.takeEvents(s) {
		*f, l.meter = Frame{Events: f.Events, RejoinKey: s.RejoinKey()}, meter{}
		return
	}
	f.TotalBytes, f.DownloadPlace = l.mapBytes, s.DownloadPlace()
	if s.State() == client.Downloading {
		f.ReceivedBytes, _ = s.Download()
	} else if s.Level() != nil {
		f.ReceivedBytes = f.TotalBytes
	}
	if view != nil {
		f.ID = s.ID()
		f.Level = s.Level()
		f.Rules = *s.Rules()
		f.NextLoadout = s.Loadout()
		f.show(s.World(), view)
		confirmed, confirmedAt := s.Confirmed()
		_, predictedAt := s.Predicted()
		f.Confirmed = confirmed
		f.Predicting = sim.Duration(int64(predictedAt.Since(confirmedAt)))
		f.Stats = s.Stats()
		f.Buffered = time.Duration((float32(confirmedAt.Since(f.Tick)) - f.Fraction) * float32(time.Second) / sim.TickRate)
		f.Rates = l.meter.read(now, l.conn.Counters(), f.Stats)
		f.Messages = s.Messages()
		// The roster can come before the first snapshot, but a game expects to be in the match first.
		if i := slices.IndexFunc(f.Events, func(e client.Event) bool { return e.Kind == client.Entered }); i > 0 {
			entered := f.Events[i]
			copy(f.Events[1:], f.Events[:i])
			f.Events[0] = entered
		}
	}
	f.RejoinKey = s.RejoinKey()
	if ending := s.Ending(); ending != nil {
		f.Err = ending
	}
}
