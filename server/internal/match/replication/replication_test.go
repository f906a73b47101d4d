package replication

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/budget"
	"github.com/salient-net/salient/server/internal/match/inputs"
	"github.com/salient-net/salient/server/internal/match/matchtest"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// A scene is a replicator and a simulation, whose players are put where the test wants them.
type scene struct {
	*matchtest.Fixture
	r *Replicator
}

func newScene(t *testing.T) scene {
	f := matchtest.New(t)
	r := New(Config{Roster: f.Roster, History: f.History, Inputs: inputs.New(f.Roster), Workers: 2})
	t.Cleanup(r.Close)
	r.Begin(f.World, 1)
	return scene{f, r}
}

func (s scene) spawn(team sim.Team, z float32) *roster.Client {
	c := s.Player(team)
	s.tick(sim.Command{Kind: sim.Join, Player: c.ID, Team: team}, sim.Command{Kind: sim.Spawn, Player: c.ID, Feet: geom.V(0, 0, z)})
	return c
}

func (s scene) tick(commands ...sim.Command) {
	s.r.Observe(s.Step(commands...))
	for _, c := range s.Roster.Connected() {
		if !s.r.IsDue(c) {
			s.r.SendRelay(c, false)
			continue
		}
		c.Budget.Refill(budget.MaxKbps)
		s.r.SendEvents(c)
		s.r.QueueSnapshot(c, false)
	}
	s.r.SendSnapshots()
}

func (s scene) run(ticks int) {
	for range ticks {
		s.tick()
	}
}

func (s scene) snapshots(c *roster.Client) []*wire.Snapshot {
	return matchtest.Take[*wire.Snapshot](s.Fixture, c)
}

// nextSnapshot acks a client's latest, runs a tick with some commands, and returns the snapshot that follows.
func (s scene) nextSnapshot(c *roster.Client, commands ...sim.Command) *wire.Snapshot {
	s.run(snapshot.Interval)
	sent := s.snapshots(c)
	s.r.Receive(c, &wire.Inputs{HasAck: true, Ack: sent[len(sent)-1].Tick}, 0)
	s.tick(commands...)
	s.run(snapshot.Interval - 1)
	return s.snapshots(c)[0]
}

func (s scene) eventKinds(c *roster.Client) (kinds []schema.EventKind) {
	for _, m := range matchtest.Take[*wire.Events](s.Fixture, c) {
		for _, e := range m.Events {
			kinds = append(kinds, e.Kind)
		}
	}
	return kinds
}

func TestEachTickServesAThirdOfThePlayers(t *testing.T) {
	s := newScene(t)
	all := []*roster.Client{s.spawn(sim.TeamA, 0), s.spawn(sim.TeamA, 2), s.spawn(sim.TeamA, 4)}
	for _, c := range all {
		s.snapshots(c)
	}
	s.run(snapshot.Interval)
	ticks := map[sim.Tick]bool{}
	for _, c := range all {
		sent := s.snapshots(c)
		if len(sent) != 1 {
			t.Fatalf("%d snapshots in an interval", len(sent))
		}
		ticks[sent[0].Tick] = true
	}
	if len(ticks) != len(all) {
		t.Errorf("they were sent at %v", ticks)
	}
}

func TestASnapshotIsADeltaFromTheAckedOneExceptAfterATeleport(t *testing.T) {
	s := newScene(t)
	c := s.spawn(sim.TeamA, 0)
	if m := s.nextSnapshot(c); m.BaselineAge != snapshot.Interval {
		t.Errorf("the baseline is %d ticks old", m.BaselineAge)
	}
	if m := s.nextSnapshot(c, sim.Command{Kind: sim.Teleport, Player: c.ID, Feet: geom.V(50, 0, 0)}); m.BaselineAge != 0 {
		t.Errorf("after a teleport the baseline is %d ticks old", m.BaselineAge)
	}
}

func TestAHitGoesToThoseInvolvedAndOthersGetTheKillInABatch(t *testing.T) {
	s := newScene(t)
	killer := s.spawn(sim.TeamA, 0)
	victim := s.spawn(sim.TeamB, -10)
	bystander := s.spawn(sim.TeamA, 10)
	s.tick(sim.Command{Kind: sim.Damage, Entity: victim.ID, Player: killer.ID, Amount: 255})
	s.run(snapshot.Interval)
	both := []schema.EventKind{schema.EventKindHit, schema.EventKindKilled}
	a := s.eventKinds(killer)
	b := s.eventKinds(victim)
	c := s.eventKinds(bystander)
	if !slices.Equal(a, both) || !slices.Equal(b, both) || len(c) != 0 {
		t.Errorf("at once, they got %v, %v and %v", a, b, c)
	}

	// The client counts the kill itself, so a score that includes it must not come first.
	s.r.AnnounceScore(killer)
	s.run(snapshot.Interval)
	early := matchtest.Take[*wire.Scores](s.Fixture, bystander)
	s.run(killBatchTicks)
	late := matchtest.Take[*wire.Scores](s.Fixture, bystander)
	if got := s.eventKinds(bystander); !slices.Equal(got, both[1:]) || len(early) != 0 || len(late) != 1 {
		t.Errorf("the bystander got %v, with %d scores before and %d after", got, len(early), len(late))
	}
}

func TestANewcomerIsToldWhoPlaysAndOnlyTheScoresThatAreNotZero(t *testing.T) {
	s := newScene(t)
	s.spawn(sim.TeamA, 0)
	scorer := s.spawn(sim.TeamB, -10)
	scorer.Score.Kills = 2
	newcomer := s.Connect(9)
	newcomer.Stage = roster.Loading
	s.r.SendRoster(newcomer)
	s.run(snapshot.Interval)
	scores := matchtest.Take[*wire.Scores](s.Fixture, newcomer)
	want := []wire.Standing{{Player: scorer.ID, Score: scorer.Score}}
	if got := s.eventKinds(newcomer); len(got) != 2 || len(scores) != 1 || !slices.Equal(scores[0].Standings, want) {
		t.Errorf("it got %v and %+v", got, scores)
	}
	if len(s.snapshots(newcomer)) != 0 {
		t.Error("it got a snapshot while loading")
	}
}

func TestInputsAreRelayedOnlyOnRequestAndOnlyOfRelevantPlayers(t *testing.T) {
	s := newScene(t)
	asker, near := s.spawn(sim.TeamA, 0), s.spawn(sim.TeamB, -10)
	s.spawn(sim.TeamB, 800)
	s.r.Receive(asker, &wire.Inputs{Relay: true}, 0)
	s.run(sim.TickRate / 2)
	slots := map[int]bool{}
	for _, m := range matchtest.Take[*wire.Relay](s.Fixture, asker) {
		for _, in := range m.Inputs {
			slots[in.Slot] = true
		}
	}
	if unasked := matchtest.Take[*wire.Relay](s.Fixture, near); len(slots) != 1 || !slots[near.ID.Slot()] || len(unasked) != 0 {
		t.Errorf("the slots %v were relayed, and %d messages went to one who did not ask", slots, len(unasked))
	}
}
