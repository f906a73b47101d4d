package link

import (
	"slices"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// A Frame is a copy of all that one rendered frame needs, to be read without the lock.
type Frame struct {
	// Events and Messages are those since the last Poll. A match's first event is Entered. Its last is MapChanged,
	// which always comes in a frame that shows no match, however soon the next one has begun.
	Events   []client.Event
	Messages []client.Message
	// RejoinKey gets the player's team and score back in a later link. It is zero until the server answers.
	RejoinKey client.RejoinKey
	// Err is why the link has ended, or nil while it has not.
	Err error
	// ReceivedBytes of the map's TotalBytes have come. Both are zero if it was not downloaded.
	ReceivedBytes, TotalBytes int
	// DownloadPlace is the result of client.Session.DownloadPlace.
	DownloadPlace int
	// QueuePlace, QueueLength and Identity are as client.Session gives them.
	QueuePlace, QueueLength int
	Identity                string

	// The remaining fields are zero until the player is in the match.
	client.View
	ID        sim.ID
	Confirmed sim.Player
	Level     *level.Level
	Rules     rules.Rules
	// World is the frame's own, for queries. It has none of the game's hooks, so it cannot advance a match.
	World *sim.World
	// Offset is what the level's scene adds to the map's coordinates.
	Offset geom.Vec3
	// Declaration is that of the match. It is the same pointer for as long as it says the same.
	Declaration *decl.Game
	// Recorded is, in a replay, the narrowest audience whose fields it has of everyone. It is zero in a played match.
	Recorded decl.Audience
	// NextLoadout is the name of the loadout requested for the next life, which a ticket may have chosen.
	NextLoadout string
	// Self is the local player as a client.Other, so that the same code can draw everyone.
	Self client.Other
	// PreviousOthers is the last frame's Others: what the server tests this frame's own shots against.
	PreviousOthers []client.Other
	// Weapon is what the local player holds. Aimed and SpreadDeg are as sim.World gives them.
	Weapon           rules.Weapon
	Aimed, SpreadDeg float32
	// Bounds has the box that each of Entities fills in its own space.
	Bounds  []geom.Box
	KillCam KillCam

	Stats client.Stats
	Rates
	// Predicting is how far the prediction runs ahead of the newest snapshot.
	Predicting time.Duration
	// Buffered is how far the newest snapshot is ahead of the others as drawn. Below zero, they are extrapolated.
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
		// There is nothing to draw yet, so do not wait for the session's lock.
		return f
	}
	defer l.mu.Unlock()

	f.Err = l.failure
	if f.Err == nil && l.conn != nil {
		l.sample(l.conn.Session())
	}
	return f
}

// EnterMatch sets what stays the same through a match.
func (f *Frame) EnterMatch(l *level.Level, r rules.Rules, declaration *decl.Game) error {
	world, err := sim.NewWorld(l, r, &sim.Game{Declaration: declaration}, 1)
	if err != nil {
		return err
	}
	f.World = world
	f.Level = l
	f.Offset = l.Offset()
	f.Rules = r
	f.Declaration = declaration
	return nil
}

// show copies a view, whose slices belong to the session, and works out all that needs the world.
func (f *Frame) show(world *sim.World, view *client.View) {
	others := f.PreviousOthers[:0]
	entities := f.Entities[:0]
	markers := f.Markers[:0]
	f.PreviousOthers = f.Others
	f.View = *view
	f.Others = append(others, f.Others...)
	f.Markers = append(markers, f.Markers...)
	f.Entities = append(entities, f.Entities...)
	f.Weapon = *world.Weapon(&f.Local)
	f.Aimed = world.Aimed(&f.Local)
	f.SpreadDeg = world.SpreadDeg(&f.Local)
	f.Self = client.NewOther(f.ID, &f.Local, &f.Weapon)
	// The local body faces where the player aims.
	f.Self.Yaw = f.Local.Yaw
	f.Self.BodyTurn = 0
	f.KillCam = KillCam{}
	f.measureEntities()
}

func (f *Frame) measureEntities() {
	f.Bounds = f.Bounds[:0]
	for i := range f.Entities {
		f.Bounds = append(f.Bounds, f.World.Bounds(&f.Entities[i]))
	}
}

// takeEvents fills in the frame's events, and reports whether the match that it showed is over. It drops the
// events of any match that no frame has shown.
func (l *Link) takeEvents(s *client.Session) (over bool) {
	f := &l.frame
	f.Events = append(append(f.Events, l.nextMatchEvents...), s.Events()...)
	l.nextMatchEvents = nil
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
	l.nextMatchEvents = slices.Clone(f.Events[last+1:])
	f.Events = f.Events[:first+1]
	return true
}

func (l *Link) sample(s *client.Session) {
	f, now := &l.frame, l.now()
	var view *client.View
	var past *client.KillCam
	if s.ID() != 0 {
		view = s.View(now)
		past = s.KillCam(now)
	}
	// This must follow View, which generates the Shot events of other players.
	if (f.ID != 0 || view != nil) && l.takeEvents(s) {
		*f = Frame{Events: f.Events, RejoinKey: s.RejoinKey(), Identity: s.Identity()}
		l.meter = meter{}
		return
	}
	f.TotalBytes, f.DownloadPlace = l.mapBytes, s.DownloadPlace()
	f.QueuePlace, f.QueueLength = s.QueuePlace()
	f.Identity = s.Identity()
	if s.State() == client.Downloading {
		f.ReceivedBytes, _ = s.Download()
	} else if s.Level() != nil {
		f.ReceivedBytes = f.TotalBytes
	}
	if view != nil && f.World == nil {
		f.Err = f.EnterMatch(s.Level(), *s.Rules(), s.World().Declaration())
		if f.Err != nil {
			return
		}
	}
	if view != nil {
		f.ID = s.ID()
		f.NextLoadout = s.Loadout()
		f.show(s.World(), view)
		if past != nil {
			f.showKillCam(s.World(), past)
		}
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
