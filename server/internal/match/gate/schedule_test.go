package gate

import (
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/salient-net/salient/core/transport"
)

const (
	tick = time.Second / 60
	// largeBacklog is the backlog of a socket that was granted the buffer size that it asked for.
	largeBacklog = 3640
)

// A match is a gate with a tick loop, and players who each send one input a tick.
type match struct {
	*Gate
	host     *scriptedHost
	began    time.Time
	due      time.Duration
	snapshot []byte
	// mostWaiting is the most datagrams that one poll found.
	mostWaiting atomic.Int64
	// An input's true arrival is at a multiple of spacing.
	spacing            time.Duration
	received, misdated int
}

func openMatch(players, backlog int) *match {
	m := &match{host: &scriptedHost{}, began: time.Now(), snapshot: make([]byte, 300), spacing: tick / time.Duration(players)}
	var events []transport.Event
	input, next := make([]byte, 40), 0
	m.host.arrive = func(now time.Duration) []transport.Event {
		events = events[:0]
		if next == 0 {
			events = append(events, transport.Event{Kind: transport.Connected, Peer: 1})
		}
		for ; time.Duration(next)*m.spacing <= now; next++ {
			events = append(events, transport.Event{
				Kind: transport.Received, Peer: transport.Peer(next%players + 1), Data: input, Waited: now - time.Duration(next)*m.spacing,
			})
		}
		m.mostWaiting.Store(max(m.mostWaiting.Load(), int64(len(events))))
		m.host.sent = m.host.sent[:0]
		return events
	}
	m.Gate = Open(m.host, Config{Clock: m.now, Players: players, Backlog: backlog})
	return m
}

func (m *match) now() time.Duration { return time.Since(m.began) }

func (m *match) take(at time.Duration, event transport.Event) {
	if event.Kind != transport.Received {
		return
	}
	if at != time.Duration(m.received)*m.spacing {
		m.misdated++
	}
	m.received++
	if m.received%3 == 0 {
		m.Send(event.Peer, transport.Unreliable, m.snapshot)
	}
}

func (m *match) tick() {
	m.due += tick
	m.Await(m.due)
	m.Receive(m.take)
}

// second plays for one second, and returns the number of polls and flushes.
func (m *match) second() (polls, flushes int64) {
	m.host.polls.Store(0)
	m.host.flushes.Store(0)
	for range 60 {
		m.tick()
	}
	return m.host.polls.Load(), m.host.flushes.Load()
}

func TestATickCostsOnePollAndOneFlushAndMissesNoInput(t *testing.T) {
	for _, players := range []int{128, 512} {
		synctest.Test(t, func(t *testing.T) {
			m := openMatch(players, largeBacklog)
			defer m.Close()
			m.second()
			m.second()
			if polls, flushes := m.second(); polls != 60 || flushes != 60 {
				t.Errorf("%d players: %d polls and %d flushes a second", players, polls, flushes)
			}
			if want := int(m.now()/m.spacing) + 1; m.now() < m.due || m.now() > m.due+timerSlack || m.received != want || m.misdated != 0 {
				t.Errorf("%d players: %v late; %d of %d inputs, %d with the wrong time", players, m.now()-m.due, m.received, want, m.misdated)
			}
			if allocs := testing.AllocsPerRun(60, m.tick); allocs != 0 {
				t.Errorf("%d players: %v allocations a tick", players, allocs)
			}
		})
	}
}

func TestASmallSocketIsReadBeforeItFills(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const backlog = 184 // Linux's default
		m := openMatch(512, backlog)
		defer m.Close()
		m.second()
		m.mostWaiting.Store(0)
		for range 3 {
			m.second()
		}
		if most := m.mostWaiting.Load(); most > backlog/2 || m.misdated != 0 {
			t.Errorf("%d datagrams piled up; %d have the wrong time", most, m.misdated)
		}
	})
}

func TestJoinsAndDownloadsAreServedBetweenTicksUntilTheyEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := openMatch(8, largeBacklog)
		defer m.Close()
		joining, _ := m.second()
		m.second()
		m.Send(1, transport.Bulk, m.snapshot)
		during, _ := m.second()
		m.second()
		if after, _ := m.second(); joining < 240 || during < 240 || after != 60 {
			t.Errorf("%d polls a second at a join, %d in a download, and then %d", joining, during, after)
		}
	})
}

func TestAGateThatIsSwampedDoesNotStallATick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		host := &scriptedHost{arrive: func(time.Duration) []transport.Event {
			time.Sleep(time.Second)
			return nil
		}}
		g := Open(host, Config{Clock: func() time.Duration { return time.Since(began) }})
		defer g.Close()
		for due := tick; due < 3*time.Second; due += tick {
			g.Await(due)
			if time.Since(began) > due+2*grace {
				t.Fatalf("the tick of %v ran at %v", due, time.Since(began))
			}
		}
	})
}

func TestATimestampFromBeforeTheLastPollIsClamped(t *testing.T) {
	host := &scriptedHost{}
	g := newGate(host, stopped)
	g.poll(time.Second)
	host.waiting = []transport.Event{{Kind: transport.Received, Waited: time.Hour}}
	g.poll(time.Second + tick)
	var got []time.Duration
	g.Receive(func(at time.Duration, _ transport.Event) { got = append(got, at) })
	if !slices.Equal(got, []time.Duration{time.Second}) {
		t.Errorf("it came at %v", got)
	}
}

func TestAnEmptyServerIsQuickOnlyWhileSomeoneTalksToIt(t *testing.T) {
	p := pollSchedule{backlog: largeBacklog}
	intervalAfter := func(at time.Duration, datagrams uint64) time.Duration {
		p.polled(at, datagrams)
		return p.next(0) - at
	}
	got := []time.Duration{intervalAfter(time.Second, 0), intervalAfter(2*time.Second, 1), intervalAfter(3*time.Second, 0)}
	if !slices.Equal(got, []time.Duration{idleInterval, fastInterval, idleInterval}) {
		t.Errorf("got %v", got)
	}
}

// BenchmarkTick times the queues and the limiter for one tick of a full server.
func BenchmarkTick(b *testing.B) {
	const players = 128
	events := make([]transport.Event, players)
	snapshot := make([]byte, 300)
	for i := range events {
		events[i] = transport.Event{Kind: transport.Received, Peer: transport.Peer(i + 1), Data: make([]byte, 40)}
	}
	host := &scriptedHost{arrive: func(time.Duration) []transport.Event { return events }}
	g := newGate(host, Config{Players: players, Backlog: largeBacklog})
	b.ReportAllocs()
	for now := tick; b.Loop(); now += tick {
		g.poll(now)
		g.Receive(func(_ time.Duration, event transport.Event) {
			if event.Peer%3 == 0 {
				g.Send(event.Peer, transport.Unreliable, snapshot)
			}
		})
		g.flush(now)
		host.sent = host.sent[:0]
	}
}
