package snapshot

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// Mixed has fields for every audience, which share words.
type Mixed struct {
	Score   int64   `net:"shown"`
	Heat    float32 `net:"shown" range:"-1,1" precision:"0.25"`
	Fuel    float32 `net:"team" range:"5,10"`
	Plan    sim.ID  `net:"server"`
	Charges int16   `net:"team" range:"-3,300"`
	Ammo    uint8   `net:"owner"`
	Lit     bool    `net:"shown"`
}

// Weather is the state of a match.
type Weather struct {
	Wind   float64 `net:"shown" precision:"0.5"`
	Bomb   uint32  `net:"server"`
	Rounds uint32  `net:"shown"`
}

func worldOf(g *game.Game) *sim.World {
	w, err := g.NewWorld(world.Level(), rules.Default(), 1)
	if err != nil {
		panic(err)
	}
	return w
}

// mixedWorld has a kind for each motion and prediction. The WhenNear ones are public, but for the last.
var mixedWorld = func() *sim.World {
	g := game.New("mixed")
	game.PlayerState(g, Mixed{Fuel: 7, Ammo: 3, Score: 9})
	game.MatchState(g, Weather{Wind: 4})
	for i := range 10 {
		traits := game.Traits{Motion: decl.Motion(i % 3), Prediction: decl.Prediction(min(i/3, 2))}
		traits.Variant = game.Variant{SizeM: geom.V(1, 1, 1), LifetimeS: float32(i % 2 * 900)}
		if i == 9 {
			traits.Visibility = game.OnceSeen
		}
		game.EntityState(g, g.Kind(fmt.Sprint("kind", i), traits), Mixed{Charges: 2})
	}
	return worldOf(g)
}()

const firstMixedKind = sim.Mover + 1

// told returns the words that an audience should get. It is written apart from the codec, to check it.
func told(layout *decl.Layout, words []uint32, to decl.Audience, isExact bool) []uint32 {
	out := make([]uint32, len(words))
	for i := range layout.Fields {
		switch f := &layout.Fields[i]; {
		case f.Audience < to:
		case isExact || !f.HasRange() && f.Precision == 0:
			f.SetBits(out, 0, f.Bits(words, 0))
		case !f.Type.IsFloat():
			f.SetBits(out, 0, uint64(min(max(f.Int(words, 0), int64(f.Min)), int64(f.Max))))
		default:
			value := f.Float(words, 0)
			if f.HasRange() {
				value = min(max(value, f.Min), f.Max)
			}
			if f.Precision > 0 {
				value = float64(int64(math.Round(value/f.Precision))) * f.Precision
			}
			f.SetFloat(out, 0, value)
		}
	}
	return out
}

// scramble gives new values to one in some of the fields for which include is true.
func scramble(r *geom.Random, layout *decl.Layout, words []uint32, oneIn int, include func(*decl.Field) bool) {
	for i := range layout.Fields {
		switch f := &layout.Fields[i]; {
		case r.Below(oneIn) != 0 || !include(f):
		case f.Type.IsFloat():
			f.SetFloat(words, 0, float64(r.Between(-2, 12)))
		default:
			f.SetBits(words, 0, r.Uint64()>>r.Below(64))
		}
	}
}

func anyField(*decl.Field) bool { return true }

// A mixedMatch is a made-up match of mixedWorld, watched by the player in slot 0. Players and entities change sides all
// the time. One stream of chance decides all that the watcher may know, and another the rest.
type mixedMatch struct {
	*pair
	open    sim.Frame
	secrets geom.Random
	truths  map[sim.Tick]*sim.Frame
	// watcherMovedAt is when the watcher last changed teams.
	watcherMovedAt sim.Tick
}

const mixedPlayers = 6

var mixedTeams = []sim.Team{sim.TeamA, sim.TeamA, sim.MaxTeams, sim.Solo}

func newMixedMatch(seed, secretSeed uint64) *mixedMatch {
	m := &mixedMatch{pair: newPair(mixedPlayers, seed), secrets: geom.Random(secretSeed), truths: map[sim.Tick]*sim.Frame{}}
	m.baselines = NewBaselines(mixedWorld)
	m.open.CopyFrom(&m.frame)
	m.watcherMovedAt = m.frame.Tick.Add(-MaxAge)
	m.open.Entities = make([]sim.Entity, 40)
	return m
}

func audienceOfPlayer(f *sim.Frame, slot int) decl.Audience {
	return audienceOfEntity(f, &sim.Entity{Owner: f.ID(slot), Team: f.Players[slot].Team})
}

func audienceOfEntity(f *sim.Frame, e *sim.Entity) decl.Audience {
	switch {
	case e.Owner == f.ID(0):
		return decl.Owner
	case e.Team == f.Players[0].Team && e.Team != sim.Solo:
		return decl.Team
	}
	return decl.Shown
}

func namesOwner(k *decl.Kind, to decl.Audience) bool {
	return to < decl.Shown || k.Prediction == decl.WhenNear && k.Visibility == decl.Public
}

func (m *mixedMatch) changeOpenly() {
	r := &m.random
	f, d := &m.open, mixedWorld.Declaration()
	scramble(r, &d.Match, f.Words[:], 20, anyField)
	for slot := range f.Players {
		scramble(r, &d.Player, f.Players[slot].Words[:], 60, anyField)
		// A watcher who went back to the team of their baseline would rightly learn that its fields have changed since.
		if r.Below(40) == 0 && (slot != 0 || f.Tick.Since(m.watcherMovedAt) > MaxAge) {
			f.Players[slot].Team = mixedTeams[r.Below(len(mixedTeams))]
			if slot == 0 {
				m.watcherMovedAt = f.Tick
			}
		}
	}
	for i := range f.Entities {
		e := &f.Entities[i]
		if e.ID == 0 || r.Below(300) == 0 {
			id := sim.NewID(sim.FirstEntitySlot+5*i, e.ID.Generation()+1)
			*e, _ = mixedWorld.NewEntity(firstMixedKind+sim.EntityKind(r.Below(10)), 0, geom.V(r.Between(-99, 99), 0, 0), r.Angle())
			e.ID = id
		}
		k := mixedWorld.Kind(e.Kind)
		scramble(r, &k.State, e.Words[:], 100, anyField)
		switch r.Below(40) {
		case 0:
			e.Owner = f.ID(r.Below(3))
		case 1:
			e.Team = mixedTeams[r.Below(len(mixedTeams))]
		case 2:
			e.Position.Z += r.Between(-1, 1)
			e.Rotation = geom.YawQuat(r.Angle())
			if k.Motion == decl.Static { // the simulation keeps these on the grids
				placed, _ := mixedWorld.NewEntity(e.Kind, 0, e.Position.Raised(-0.5), r.Angle())
				e.Position = placed.Position
				e.Rotation = placed.Rotation
			}
		case 3:
			if k.Motion != decl.Static {
				e.Velocity.X = r.Between(-9, 9) * float32(r.Below(2))
			}
		}
		e.Position = e.Position.AddScaled(e.Velocity, sim.TickSeconds)
	}
}

func (m *mixedMatch) tick(changing bool) {
	f, d := &m.frame, mixedWorld.Declaration()
	m.open.Tick++
	for i := range m.open.Entities {
		m.open.Entities[i].Timer -= min(m.open.Entities[i].Timer, 1)
	}
	if changing {
		m.changeOpenly()
	}
	f.CopyFrom(&m.open)
	hide := func(layout *decl.Layout, words []uint32, to decl.Audience) {
		scramble(&m.secrets, layout, words, 9, func(f *decl.Field) bool { return f.Audience < to })
	}
	hide(&d.Match, f.Words[:], decl.Shown)
	for slot := range f.Players {
		hide(&d.Player, f.Players[slot].Words[:], audienceOfPlayer(f, slot))
	}
	for i := range f.Entities {
		e := &f.Entities[i]
		k, to := mixedWorld.Kind(e.Kind), audienceOfEntity(f, e)
		hide(&k.State, e.Words[:], to)
		if !namesOwner(k, to) && m.secrets.Below(9) == 0 {
			e.Owner = f.ID(1 + m.secrets.Below(mixedPlayers-1))
		}
	}
	m.baselines.Add(f)
}

func (m *mixedMatch) snapshot(changing bool, budget int) packet {
	for range Interval {
		m.tick(changing)
	}
	m.truths[m.frame.Tick] = new(sim.Frame)
	m.truths[m.frame.Tick].CopyFrom(&m.frame)
	interest := Interest{Players: everyone(mixedPlayers), Entities: &EntitySet{}}
	for i := range interest.Players {
		interest.Players[i].Idle = changing && m.random.Below(3) == 0
	}
	for _, e := range m.frame.Entities {
		if !changing || m.random.Below(30) != 0 {
			interest.Entities.Add(e.ID.Slot())
		}
	}
	age, data := m.encode(interest, budget)
	return packet{tick: m.frame.Tick, age: age, data: bytes.Clone(data)}
}

// toldEntity returns what the watcher should get of an entity.
func toldEntity(f *sim.Frame, e sim.Entity) (want sim.Entity, isExact bool) {
	k, to := mixedWorld.Kind(e.Kind), audienceOfEntity(f, &e)
	isExact = k.Prediction == decl.WhenNear || k.Prediction == decl.ByOwner && to == decl.Owner
	copy(e.Words[:], told(&k.State, e.Words[:], to, isExact || to == decl.Owner))
	if !namesOwner(k, to) {
		e.Owner = 0
	}
	if !isExact {
		e = sim.Internal.SeenEntity(mixedWorld, &e)
		e.Velocity = speedGrid.Snap(e.Velocity)
		e.Timer = 0
	}
	return e, isExact
}

// check holds a snapshot against the truth. If it had room for everything, every entity must be as it is at its tick.
func (m *mixedMatch) check(t *testing.T, s *Snapshot, hadRoom bool) {
	t.Helper()
	f, d := m.truths[s.Tick], mixedWorld.Declaration()
	if !slices.Equal(s.Words[:], told(&d.Match, f.Words[:], decl.Shown, false)) ||
		!slices.Equal(s.Local.Words[:], told(&d.Player, f.Players[0].Words[:], decl.Owner, true)) {
		t.Fatalf("the match has %v for %v, and the own player %v for %v", s.Words, f.Words, s.Local.Words, f.Players[0].Words)
	}
	for _, p := range s.Players {
		want := told(&d.Player, f.Players[p.Slot()].Words[:], audienceOfPlayer(f, p.Slot()), false)
		if p.Fresh && !slices.Equal(p.State.Words[:], want) {
			t.Fatalf("slot %d:\ngot  %v\nwant %v", p.Slot(), p.State.Words, want)
		}
	}
	for _, got := range s.Entities {
		if !hadRoom {
			f = m.truths[got.updatedAt]
		}
		want, isExact := toldEntity(f, *f.Entity(got.State.ID))
		want.Timer -= min(want.Timer, uint32(s.Tick.Since(f.Tick)))
		if got.State != want || got.Exact != isExact {
			t.Fatalf("exact: %v\ngot  %+v\nwant %+v", got.Exact, got.State, want)
		}
	}
}

// play sends snapshots over a link that loses and reorders them, and checks those that arrive. It returns all that
// were sent.
func (m *mixedMatch) play(t *testing.T, budget int) (sent []byte) {
	t.Helper()
	r := &m.random
	var flying []packet
	var last *Snapshot
	for step := range 140 {
		changing := step < 100
		out := m.snapshot(changing, budget)
		sent = append(sent, out.data...)
		if !changing || r.Below(4) > 0 {
			flying = append(flying, out)
		}
		for len(flying) > 0 && (!changing || len(flying) > r.Below(4)) {
			i := r.Below(len(flying))
			in := flying[i]
			flying = slices.Delete(flying, i, i+1)
			s, err := m.decoder.Decode(mixedWorld, in.tick, in.age, in.data)
			if errors.Is(err, ErrStale) || errors.Is(err, ErrNoBaseline) {
				continue
			}
			if err != nil {
				t.Fatal(err)
			}
			m.check(t, s, budget == MaxBytes && len(in.data) < MaxBytes/2)
			last = s
			if !changing || r.Below(3) > 0 {
				m.encoder.Ack(in.tick)
			}
		}
	}
	m.check(t, last, true)
	if len(last.Entities) != len(m.frame.Entities) || slices.ContainsFunc(last.Players, func(p RemotePlayer) bool { return !p.Fresh }) {
		t.Fatalf("in the end the client has %d entities, and the players %+v", len(last.Entities), last.Players)
	}
	return sent
}

func TestEachAudienceGetsItsFieldsAndSecretsChangeNoBit(t *testing.T) {
	for seed := range uint64(12) {
		budget := []int{MaxBytes, 250, 0}[seed%3]
		one, other := newMixedMatch(seed, 1), newMixedMatch(seed, 2)
		if !bytes.Equal(one.play(t, budget), other.play(t, budget)) {
			t.Errorf("seed %d: two matches that differ only in secrets gave different snapshots", seed)
		}
		if one.frame.Hash() == other.frame.Hash() {
			t.Fatal("the secrets were the same")
		}
	}
}

func TestAGamesStateCostsNothingWhileItDoesNotChange(t *testing.T) {
	m := newMixedMatch(1, 1)
	m.play(t, MaxBytes)
	m.cache.Deltas()
	// Secrets go on changing, and lifetimes count down.
	if sent := m.snapshot(false, MaxBytes); len(sent.data) > 4 || m.cache.Deltas() > 0 {
		t.Errorf("%d bytes", len(sent.data))
	}

	var sizes []int
	for _, w := range []*sim.World{world, mixedWorld} {
		p := newPair(20, 1)
		p.baselines = NewBaselines(w)
		copy(p.frame.Words[:], w.Declaration().Match.Initial)
		for slot := range p.frame.Players {
			p.frame.Players[slot].Team = sim.Solo
			copy(p.frame.Players[slot].Words[:], w.Declaration().Player.Initial)
		}
		sizes = append(sizes, len(p.next(20, everyone(20), MaxBytes).data))
	}
	if sizes[1] > sizes[0]+1 {
		t.Errorf("fields at their initial values took a full snapshot from %d bytes to %d", sizes[0], sizes[1])
	}
}

func TestClientsOfOneAudienceShareTheirDeltas(t *testing.T) {
	const players = 32
	p := newPair(players, 1)
	p.baselines = NewBaselines(mixedWorld)
	for slot := range p.frame.Players {
		p.frame.Players[slot].Team = sim.TeamA + sim.Team(slot%sim.MaxTeams)
	}
	p.baselines.Add(&p.frame)
	cache := NewDeltaCache(p.baselines)
	for slot := range players {
		new(Encoder).Encode(cache, slot, &Interest{Players: everyone(players), Entities: &EntitySet{}}, MaxBytes)
	}
	if count := cache.Deltas(); count != 2*(players-1) {
		t.Errorf("%d deltas for %d players and two audiences", count, players-1)
	}
}

func TestComparingPlayersCoversTheirWords(t *testing.T) {
	var a, b sim.Player
	b.Words[decl.PlayerWords-1] = 1
	if differ, mispredicted := Compare(&a, &b); !differ || !mispredicted {
		t.Errorf("differ: %v, mispredicted: %v", differ, mispredicted)
	}
}
