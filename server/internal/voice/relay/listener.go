package relay

import (
	"slices"
	"time"

	"github.com/salient-net/salient/core/common/ratelimit"
	"github.com/salient-net/salient/core/netcode/voicewire"
	"github.com/salient-net/salient/core/sim"
)

// This file chooses the few speakers that each listener gets.

// A speaker loses a place to another of the same priority only if that one is under half as far away, and no sooner
// than minTenure after taking it. So two who walk side by side do not take turns.
const (
	nearerFactorSquared = 4
	minTenure           = time.Second
)

// A listener is a client's state as a receiver of frames.
type listener struct {
	deaf bool
	// muted is sorted.
	muted  []sim.ID
	places [voicewire.MaxSpeakers]place
	outbox
}

// A place is held by one of the speakers that a listener hears.
type place struct {
	// holder is nil until someone takes it.
	holder *connection
	// spurt is the holder's, as of usedAt.
	spurt uint32
	importance
	takenAt, usedAt time.Duration
}

// An importance ranks a speaker for one listener.
type importance struct {
	priority uint8
	// distanceSquared is zero on a radio.
	distanceSquared float32
}

func (i importance) isBelow(other importance) bool {
	if i.priority != other.priority {
		return i.priority < other.priority
	}
	return i.distanceSquared > other.distanceSquared
}

func newListener() listener {
	return listener{outbox: outbox{budget: ratelimit.New(voicewire.MaxKbps*1000/8, budgetBurstBytes)}}
}

func (l *listener) wants(player sim.ID) bool {
	_, muted := slices.BinarySearch(l.muted, player)
	return !l.deaf && !muted
}

func (l *listener) setPreferences(m *voicewire.Preferences) {
	l.deaf = m.Deaf
	l.muted = append(l.muted[:0], m.Muted...)
	slices.Sort(l.muted)
	for i, p := range l.places {
		if p.holder != nil && !l.wants(p.holder.seat.Player) {
			l.places[i] = place{}
		}
	}
}

// isFree counts a place as held for the length of its last frame, or any number of speakers could share one by marking
// every frame as an end.
func (p *place) isFree(now time.Duration) bool {
	if p.holder == nil || now-p.usedAt >= pauseLimit {
		return true
	}
	return now-p.usedAt >= voicewire.FrameInterval && (p.spurt != p.holder.spurt || !p.holder.isTalking(now))
}

func (l *listener) countSpeakers(now time.Duration) (count int) {
	for i := range l.places {
		if !l.places[i].isFree(now) {
			count++
		}
	}
	return count
}

// yieldsTo reports whether the place's holder must give it up for a newcomer.
func (p *place) yieldsTo(now time.Duration, newcomer importance) bool {
	if p.priority != newcomer.priority {
		return p.priority < newcomer.priority
	}
	return now-p.takenAt >= minTenure && nearerFactorSquared*newcomer.distanceSquared < p.distanceSquared
}

// takePlace returns the index of the place that a speaker holds or now gets, or -1 if there is none for them.
func (l *listener) takePlace(now time.Duration, from *connection, rank importance) int {
	index := l.findPlace(now, from, rank)
	if index < 0 {
		return -1
	}
	p := &l.places[index]
	if p.holder != from || now-p.usedAt >= pauseLimit {
		p.holder = from
		p.takenAt = now
	}
	p.spurt = from.spurt
	p.importance = rank
	p.usedAt = now
	return index
}

func (l *listener) findPlace(now time.Duration, from *connection, rank importance) int {
	for i := range l.places {
		if l.places[i].holder == from {
			return i
		}
	}
	least := 0
	for i := range l.places {
		if l.places[i].isFree(now) {
			return i
		}
		if l.places[i].isBelow(l.places[least].importance) {
			least = i
		}
	}
	if l.places[least].yieldsTo(now, rank) {
		return least
	}
	return -1
}

// isLeading reports whether a place has the highest priority, and is the first of those that do. Distance does not
// count, so the lead stays with one speaker.
func (l *listener) isLeading(now time.Duration, index int) bool {
	own := l.places[index].priority
	for i := range l.places {
		other := &l.places[i]
		if (other.priority > own || other.priority == own && i < index) && !other.isFree(now) {
			return false
		}
	}
	return true
}
