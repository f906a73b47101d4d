package admission

import (
	"errors"
	"fmt"
	"net/netip"
	"testing"
	"time"

	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/matchtest"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// helloFrom says Hello with a new key, from a new address in an IPv6 /64.
func (s *scene) helloFrom(network int) *roster.Client {
	c := s.Connect(1)
	s.hosts++
	c.Addr = netip.MustParseAddrPort(fmt.Sprintf("[2001:db8:0:%x::%x]:1", network, s.hosts))
	s.carryOut(c, s.ac.Connect(s.now, c, [32]byte{}))
	if c.IsConnected() {
		s.say(c, &wire.Hello{Protocol: wire.Protocol, Simulation: sim.Version, Game: wire.IdentifyGame(nil), Name: "Ann"})
	}
	return c
}

var (
	rightPassword = credential.PasswordKey{1}
	wrongPassword = credential.PasswordKey{2}
)

func (s *scene) guess(network int, password credential.PasswordKey) schema.Reason {
	c := s.helloFrom(network)
	if c.IsConnected() {
		s.say(c, &wire.Response{Password: password.Prove([32]byte{})})
	}
	return s.dismissed[c]
}

func TestANetworkThatGuessesLearnsNothingUntilItHasWaited(t *testing.T) {
	s := newScene(t, Config{})
	s.ac.SetPassword(Password{rightPassword})
	for i := range guessBurst {
		if got := s.guess(1, wrongPassword); got != schema.ReasonBadPassword {
			t.Fatalf("guess %d was told %v", i, got)
		}
	}
	got := [4]schema.Reason{s.guess(1, wrongPassword), s.guess(1, rightPassword), s.guess(2, rightPassword)}
	s.now += guessInterval
	got[3] = s.guess(1, rightPassword)
	if got != [4]schema.Reason{schema.ReasonFlooding, schema.ReasonFlooding} {
		t.Errorf("got %v", got)
	}
}

func TestRefusalsAreEvidenceThatAStrangerCannotFlood(t *testing.T) {
	byAction := map[string][]evidence.Event{}
	s := newScene(t, Config{
		Evidence: func(e evidence.Event) { byAction[e.Action] = append(byAction[e.Action], e) },
		Banned:   func(roster.Candidate) error { return errors.New("banned") },
	})
	s.ac.SetPassword(Password{rightPassword})
	for range 100 {
		s.guess(1, wrongPassword)
	}
	for network := range 100 {
		s.guess(10+network, rightPassword)
	}
	s.guess(2, wrongPassword)
	failed := byAction["password"]
	if len(failed) != networkReportBurst+1 || len(byAction["banned"]) != reportBurst {
		t.Fatalf("%d failed passwords and %d bans are reported", len(failed), len(byAction["banned"]))
	}
	last := failed[networkReportBurst]
	if last.Kind != evidence.Refusal || !netip.MustParsePrefix("2001:db8:0:2::/64").Contains(last.Player.Address) || last.Player.Name != "Ann" ||
		last.Details["skipped"] != 100-networkReportBurst {
		t.Errorf("%+v", last)
	}
}

func TestOneNetworkCannotFillTheQueueNorAnyoneOverfillIt(t *testing.T) {
	isVIP := false
	s := newScene(t, Config{Settings: Settings{QueueLength: 20}, Reserved: func(string) bool { return isVIP }})
	for range matchtest.Slots + 30 {
		s.helloFrom(1)
	}
	if s.ac.Queued() != maxPlacesPerNetwork {
		t.Errorf("one network has %d places", s.ac.Queued())
	}
	for network := range 30 {
		s.helloFrom(2 + network)
	}
	if places, total := s.ac.waitlist.placesByNetwork(); total != 20 || places[netip.MustParsePrefix("2001:db8:0:1::/64")] != fairPlacesPerNetwork {
		t.Errorf("the places are %v", places)
	}
	isVIP = true
	for network := range MaxWaiting {
		s.helloFrom(100 + network)
	}
	if s.ac.Queued() != MaxWaiting || s.Roster.Seated() != matchtest.Slots {
		t.Errorf("%d wait, and %d are seated", s.ac.Queued(), s.Roster.Seated())
	}
	if allocations := testing.AllocsPerRun(10, func() { s.ac.NextToSeat() }); allocations > 0 {
		t.Errorf("a tick allocates %v times", allocations)
	}
	s.ac.SetSlots(matchtest.Slots, Settings{})
	if sentAway := s.ac.Tick(time.Second); len(sentAway) != MaxWaiting {
		t.Errorf("%d are sent away when the queue is turned off", len(sentAway))
	}
}

func TestConnectionsAndTheLeaversWaitGoByNetwork(t *testing.T) {
	s := newScene(t, Config{})
	leaver := s.helloFrom(1)
	s.Roster.Enter(leaver)
	leaver.Penalty.RespawnAt = 5 * time.Second
	s.disconnect(leaver)
	if same, other := s.helloFrom(1), s.helloFrom(2); same.Penalty.RespawnAt != 5*time.Second || other.Penalty.RespawnAt != 0 {
		t.Errorf("the waits are %v and %v", same.Penalty.RespawnAt, other.Penalty.RespawnAt)
	}
	for range matchtest.Slots + spareConnections {
		s.helloFrom(3)
	}
	if flooder, other := s.helloFrom(3), s.helloFrom(4); s.dismissed[flooder] != schema.ReasonFlooding || s.dismissed[other] != schema.ReasonServerFull {
		t.Errorf("they are told %v and %v", s.dismissed[flooder], s.dismissed[other])
	}
}
