package downloads

import (
	"bytes"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/matchtest"
	"github.com/salient-net/salient/server/internal/match/roster"
)

type scene struct {
	*matchtest.Fixture
	*Server
	stream []byte
	ticks  int
}

// newScene serves a map of 40 KB at the lowest rate.
func newScene(t *testing.T, blobs map[string][]byte) *scene {
	f := matchtest.New(t)
	server, err := New(f.Roster, blobs, MinMbps)
	matchtest.Check(t, err)
	s := &scene{Fixture: f, Server: server, stream: noise(40_000)}
	s.Begin(0, s.stream, nil)
	return s
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // never fails
	return data
}

func (s *scene) startMap(machine int) *roster.Client {
	c := s.Connect(machine)
	c.Stage = roster.Loading
	s.Receive(c, &wire.StreamRequest{Start: true})
	return c
}

func (s *scene) tick() []*roster.Client {
	s.ticks++
	return s.Send(sim.Duration(int64(s.ticks)), uint32(s.ticks))
}

func (s *scene) received(c *roster.Client) (data []byte) {
	for _, fragment := range matchtest.Take[*wire.StreamFragment](s.Fixture, c) {
		data = append(data, fragment.Data...)
	}
	return data
}

func TestAMapArrivesWholeAndNoFasterThanTheRate(t *testing.T) {
	s := newScene(t, nil)
	c := s.startMap(1)
	for s.InProgress(c) && s.ticks < 100 {
		s.tick()
	}
	if got := s.received(c); !bytes.Equal(got, s.stream) || s.ticks < len(s.stream)/s.tickBytes {
		t.Errorf("%d bytes in %d ticks", len(got), s.ticks)
	}
}

func TestAddressesTakeTurnsAndThoseWhoWaitAreToldAndDoNotTimeOut(t *testing.T) {
	s := newScene(t, nil)
	s.startMap(1)
	sameMachine, other := s.startMap(1), s.startMap(2)
	if heldUp := s.tick(); !slices.Contains(heldUp, sameMachine) || !slices.Contains(heldUp, other) {
		t.Error("those who wait are not reported as held up")
	}
	ahead, behind := matchtest.Take[*wire.StreamWait](s.Fixture, other), matchtest.Take[*wire.StreamWait](s.Fixture, sameMachine)
	if len(ahead) != 1 || len(behind) != 1 || ahead[0].Place != 1 || behind[0].Place != 2 {
		t.Errorf("the notices are %+v and %+v", ahead, behind)
	}
}

func TestTheAddressesOfOneIPv6NetworkShareATurn(t *testing.T) {
	s := newScene(t, nil)
	var last *roster.Client
	for _, from := range []string{"[2001:db8:0:1::1]:5000", "[2001:db8:0:1::2]:5000", "[2001:db8:0:1::3]:5000", "[2001:db8:0:2::1]:5000"} {
		last = s.Connect(1)
		last.Addr = netip.MustParseAddrPort(from)
		last.Stage = roster.Loading
		s.Receive(last, &wire.StreamRequest{Start: true})
	}
	s.tick()
	if notices := matchtest.Take[*wire.StreamWait](s.Fixture, last); len(notices) != 1 || notices[0].Place != 1 {
		t.Errorf("the other network's notices are %+v", notices)
	}
}

func TestABlobGetsOnlyWhatIsLeftOfAPlayersBudget(t *testing.T) {
	s := newScene(t, map[string][]byte{"skin": noise(20_000)})
	c := s.Player(sim.TeamA)
	credit := c.Budget.CreditBytes()
	s.Receive(c, &wire.StreamRequest{Start: true, Stream: 1})
	for range 10 {
		s.tick()
	}
	if got := len(s.received(c)); got == 0 || got > credit || c.Budget.CreditBytes() < 0 {
		t.Errorf("%d bytes were sent on a credit of %d", got, credit)
	}
}

func TestOnlyRealProgressCounts(t *testing.T) {
	s := newScene(t, nil)
	c := s.startMap(1)
	for _, step := range []struct {
		name           string
		request        wire.StreamRequest
		progressed, ok bool
	}{
		{"a report of what was never sent", wire.StreamRequest{ReceivedBytes: wire.StreamStepBytes}, false, false},
		{"a blob while loading", wire.StreamRequest{Start: true, Stream: 1}, false, false},
		{"a request of another match", wire.StreamRequest{Start: true, Match: 9}, false, true},
		{"a second start", wire.StreamRequest{Start: true}, true, true},
		{"a third start", wire.StreamRequest{Start: true}, false, false},
	} {
		if progressed, ok := s.Receive(c, &step.request); progressed != step.progressed || ok != step.ok {
			t.Errorf("%s: progressed %v, ok %v", step.name, progressed, ok)
		}
	}
}

func TestNothingMoreIsSentAfterADisconnectOrANewMatch(t *testing.T) {
	s := newScene(t, nil)
	gone := s.startMap(1)
	s.Roster.Disconnect(gone)
	s.tick()
	stale := s.startMap(2)
	s.Begin(9, s.stream, nil)
	s.tick()
	if a, b := len(s.received(gone)), len(s.received(stale)); a+b != 0 {
		t.Errorf("%d and %d bytes", a, b)
	}
}
