package admission

import (
	"crypto/ed25519"
	"crypto/sha256"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/netcode/scoring"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/fleet/ticket"
	"github.com/salient-net/salient/server/internal/match/matchtest"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// A scene carries out the verdicts as a session would, with no match behind it.
type scene struct {
	*matchtest.Fixture
	ac  *Controller
	now time.Duration
	// dismissed has the reason for each client that was dismissed.
	dismissed map[*roster.Client]schema.Reason
	// hosts counts the addresses that helloFrom has used.
	hosts int
}

func newScene(t *testing.T, config Config) *scene {
	f := matchtest.New(t)
	config.Roster = f.Roster
	config.Log = f.Log
	s := &scene{Fixture: f, ac: New(config), dismissed: map[*roster.Client]schema.Reason{}}
	r := f.World.Rules()
	s.ac.Begin(wire.Welcome{Rules: *r, Document: r.TOML(), MapName: "field", MapStreamBytes: 1, MapFileBytes: 1})
	return s
}

func (s *scene) carryOut(c *roster.Client, v Verdict) Verdict {
	for _, d := range v.Dismissals {
		s.dismissed[d.Client] = d.Reason
		s.disconnect(d.Client)
	}
	if v.Accepted != nil {
		s.ac.Seat(s.now, c, v.Accepted, scoring.Score{})
	}
	return v
}

func (s *scene) disconnect(c *roster.Client) {
	s.Roster.Disconnect(c)
	s.ac.Disconnect(c, true)
	if c.Stage == roster.Playing {
		s.Roster.Leave(c)
	}
}

func (s *scene) connect(machine int) *roster.Client {
	c := s.Connect(machine)
	s.carryOut(c, s.ac.Connect(s.now, c, [32]byte{}))
	return c
}

func (s *scene) say(c *roster.Client, m wire.Message) Verdict {
	return s.carryOut(c, s.ac.Receive(s.now, c, m))
}

func (s *scene) hello(m wire.Hello) *roster.Client {
	m.Protocol = wire.Protocol
	m.Simulation = sim.Version
	m.Game = wire.IdentifyGame(nil)
	c := s.connect(1)
	s.say(c, &m)
	return c
}

func TestAClientIsWelcomedAndEntersOnceItHasTheMap(t *testing.T) {
	s := newScene(t, Config{})
	c := s.hello(wire.Hello{Name: "Ann"})
	welcomes := matchtest.Take[*wire.Welcome](s.Fixture, c)
	if c.Stage != roster.Loading || len(welcomes) != 1 || welcomes[0].RejoinKey != c.RejoinKey || s.ac.NextToEnter() != nil {
		t.Fatalf("it is in stage %d, with %d welcomes", c.Stage, len(welcomes))
	}
	if v := s.say(c, &wire.Ready{}); !v.Queued || s.ac.NextToEnter() != c || s.ac.NextToEnter() != nil {
		t.Errorf("the verdict is %+v", v)
	}
	if !s.say(c, &wire.Ready{}).Malformed || !s.say(c, &wire.Hello{}).Malformed {
		t.Error("a step was taken twice")
	}
}

func TestEachRefusalHasItsReason(t *testing.T) {
	s := newScene(t, Config{Admit: func(who roster.Candidate) error {
		if who.Name == "banned" {
			return errors.New("banned")
		}
		return nil
	}})
	want := func(c *roster.Client, reason schema.Reason) {
		t.Helper()
		if s.dismissed[c] != reason {
			t.Errorf("got %v, want %v", s.dismissed[c], reason)
		}
	}
	old := s.connect(1)
	s.say(old, &wire.Hello{Protocol: wire.Protocol + 1})
	want(old, schema.ReasonProtocolMismatch)
	want(s.hello(wire.Hello{}), schema.ReasonBadName)
	want(s.hello(wire.Hello{Name: "banned"}), schema.ReasonRefused)
	var last *roster.Client
	for range matchtest.Slots {
		last = s.hello(wire.Hello{Name: "Ann"})
		want(last, schema.ReasonNone)
	}
	want(s.hello(wire.Hello{Name: "Ann"}), schema.ReasonServerFull)
	s.say(last, &wire.Ready{MapHash: wire.Hash{1}})
	want(last, schema.ReasonMapMismatch)
	s.ac.Drain()
	want(s.hello(wire.Hello{Name: "Ann"}), schema.ReasonDraining)
}

func TestOneWhoStallsIsOverdueUnlessTheirDeadlineIsRenewed(t *testing.T) {
	s := newScene(t, Config{})
	silent := s.connect(1)
	stalled := s.hello(wire.Hello{Name: "a"})
	downloading := s.hello(wire.Hello{Name: "b"})
	if overdue := s.ac.Tick(greetingLimit + 1); len(overdue) != 1 || overdue[0].Client != silent {
		t.Fatalf("%+v", overdue)
	}
	s.disconnect(silent)
	s.ac.RenewDeadline(greetingLimit, downloading)
	if overdue := s.ac.Tick(loadingLimit + 1); len(overdue) != 1 || overdue[0].Client != stalled {
		t.Errorf("%+v", overdue)
	}
}

func TestOneAddressMayConnectOnlySoOften(t *testing.T) {
	s := newScene(t, Config{})
	for range matchtest.Slots + spareConnections {
		s.disconnect(s.connect(1))
	}
	flooder, other := s.connect(1), s.connect(2)
	s.now += time.Second
	later := s.connect(1)
	if len(s.dismissed) != 1 || s.dismissed[flooder] != schema.ReasonFlooding || !other.IsConnected() || !later.IsConnected() {
		t.Errorf("%v", s.dismissed)
	}
}

func TestARejoinKeyBringsBackTheTeamAndTheScoreUntilItLapses(t *testing.T) {
	for wait, want := range map[time.Duration]scoring.Score{rejoinLimit: {Kills: 3, Deaths: 1}, rejoinLimit + 1: {}} {
		s := newScene(t, Config{})
		first := s.hello(wire.Hello{Name: "Ann"})
		first.Team = sim.TeamB
		first.Standing = roster.Standing{Score: scoring.Score{Kills: 3}, Penalty: roster.Penalty{Death: true}}
		s.Roster.Enter(first)
		s.disconnect(first)
		s.now += wait
		back := s.hello(wire.Hello{Name: "Ann", Rejoin: credential.ProveRejoin(first.RejoinKey, [32]byte{})})
		if back.Score != want || (back.Team == sim.TeamB) != (want.Kills > 0) {
			t.Errorf("after %v they have %+v in team %d", wait, back.Score, back.Team)
		}
	}
}

func TestOnlyARightProofOfTheManifestLetsAClientEnter(t *testing.T) {
	hash := sha256.Sum256([]byte("wall"))
	s := newScene(t, Config{Manifest: manifest.Manifest{"wall.png": hash}})
	honest, cheat := s.hello(wire.Hello{Name: "a"}), s.hello(wire.Hello{Name: "b"})
	if s.say(honest, &wire.Ready{}).Queued {
		t.Error("it is queued with no proof")
	}
	s.ac.SendAudits()
	proof := &wire.Proof{Digests: []wire.Digest{matchtest.Take[*wire.Audit](s.Fixture, honest)[0].Nonce.Prove("wall.png", hash)}}
	s.say(cheat, proof)
	if !s.say(honest, proof).Queued || s.dismissed[cheat] != schema.ReasonResourceMismatch {
		t.Errorf("%v", s.dismissed)
	}
}

func TestEntriesArePacedOnceTheBurstIsUsedUp(t *testing.T) {
	s := newScene(t, Config{})
	c := s.hello(wire.Hello{Name: "Ann"})
	s.ac.entries.bucketBytes = entryBurstBytes
	s.say(c, &wire.Ready{})
	early := s.ac.NextToEnter()
	s.ac.Tick(0)
	if early != nil || s.ac.NextToEnter() != c {
		t.Error("it did not wait for exactly one tick")
	}
}

func TestOnlyTheLatestToGoAreRemembered(t *testing.T) {
	s := newScene(t, Config{})
	ids := &s.ac.identities
	gone := s.Player(sim.TeamB)
	for i := range maxAbsences + 1 {
		gone.LastingID = fmt.Sprint(i)
		ids.remember(0, gone, false)
	}
	for i, want := range []sim.Team{sim.NoTeam, sim.TeamB} {
		c := s.Connect(1)
		c.LastingID = fmt.Sprint(i)
		ids.restore(0, c, wire.RejoinKey{})
		if c.Team != want {
			t.Errorf("player %d came back to team %d", i, c.Team)
		}
	}
}

func TestATicketThatIsPushedOutOfMemoryIsNoLongerGood(t *testing.T) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	origin := time.Unix(1_800_000_000, 0)
	all := tickets{trust: Trust{"here", []ed25519.PublicKey{key.Public().(ed25519.PublicKey)}, origin}}
	claims := func(i int) *ticket.Claims {
		return &ticket.Claims{ID: fmt.Sprint(i), Server: "here", Player: "p", Name: "n", Expires: origin.Add(time.Duration(i+1) * time.Second)}
	}
	for i := range maxRedeemedTickets + 1 {
		all.spend(claims(i))
	}
	for i, want := range map[int]schema.Reason{0: schema.ReasonTicketExpired, 1: schema.ReasonTicketUsed, maxRedeemedTickets + 1: schema.ReasonNone} {
		text, _ := ticket.Sign(key, *claims(i))
		if _, refused := all.check(0, text); refused.reason != want || len(all.redeemed) > maxRedeemedTickets {
			t.Errorf("ticket %d of %d: %+v", i, len(all.redeemed), refused)
		}
	}
}
