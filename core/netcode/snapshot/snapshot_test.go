package snapshot

import (
	"errors"
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

func TestTheTablesHaveEveryByteOnce(t *testing.T) {
	for name, table := range map[string]struct {
		fields []field
		size   uintptr
	}{"Player": {playerFields, unsafe.Offsetof(player.Words)}, "Entity": {entityFields, unsafe.Sizeof(entity)}} {
		rows := make([]int, table.size)
		for _, f := range table.fields {
			for i := range (f.bits + 7) / 8 {
				rows[int(f.offset)+i]++
			}
		}
		for offset, count := range rows {
			if count != 1 {
				t.Errorf("byte %d of sim.%s is in %d rows", offset, name, count)
			}
		}
	}
}

func seen(p sim.Player) (out sim.Player) {
	var s state
	playerCodec.quantize(&s, &p)
	playerCodec.restore(&s, &out)
	*game.Ladder.Of(&out) = *game.Ladder.Of(&p)
	return out
}

func seenEntity(e sim.Entity) (out sim.Entity) {
	var s state
	columns := &entityCodecs[classOf(world.Kind(e.Kind))]
	columns.quantize(&s, &e)
	columns.restore(&s, &out)
	out.Resting = out.Resting || e.Kind == sim.Buildable
	out.ID = e.ID
	out.Kind = e.Kind
	return out
}

var world = func() *sim.World {
	floor := geom.Triangle{A: geom.V(-900, 0, 900), B: geom.V(900, 0, 900), C: geom.V(0, 0, -900)}
	lift := level.Mover{Block: level.Block{Center: geom.V(0, 9, 0), Half: geom.V(1, 1, 1)}, Travel: geom.V(0, 5, 0), Seconds: 1, PauseS: 0.5}
	wall := level.Destructible{Block: level.Block{Center: geom.V(0, 1, -500), Half: geom.V(1, 1, 1)}, Health: 9}
	l, _ := level.Bake(level.Source{Faces: []level.Face{{Triangle: floor}}, Fixtures: level.Fixtures{Movers: []level.Mover{lift}, Destructibles: []level.Destructible{wall}}})
	w, _ := game.NewWorld(l, rules.Default(), 1)
	return w
}()

var minBudgetBytes = NewBaselines(world).MinBudgetBytes()

func TestOthersSeeOnlyWhatTheyNeed(t *testing.T) {
	got := seen(sim.Player{
		Feet: geom.V(-1023.456, 0.004, 4095.999), Velocity: geom.V(6.4, -54.9, 0.1), Yaw: 65530, Pitch: 64500, SpawnYaw: 5, Generation: 65535,
		ReloadTicks: 99, CooldownTicks: 3, DeadTicks: 8, Team: sim.TeamB, Health: 37, Life: 255, Shots: 200, Rounds: [7]uint8{7}, Grounded: true, Held: sim.Jump,
	})
	want := sim.Player{
		Feet: geom.V(-1023.46, 0, 4096), Velocity: geom.V(6.5, -55, 0), Yaw: 0, Pitch: 64512, Generation: 65535,
		ReloadTicks: 1, Team: sim.TeamB, Health: 1, Life: 255, Shots: 200, Grounded: true,
	}
	if got != want {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// A pair is a server's encoder and a client's decoder, round a frame that the test changes.
type pair struct {
	frame     sim.Frame
	baselines *Baselines
	cache     *DeltaCache
	encoder   Encoder
	decoder   Decoder
	random    geom.Random
}

type packet struct {
	tick     sim.Tick
	age      int
	data     []byte
	truth    []sim.Player
	relevant []Relevant
}

func newPair(players int, seed uint64) *pair {
	p := &pair{baselines: NewBaselines(world), frame: sim.Frame{Tick: math.MaxUint32 - 100, Players: make([]sim.Player, players)}, random: geom.Random(seed)}
	for slot := range players {
		p.replace(slot)
	}
	return p
}

// replace puts a new player in a slot, who differs from the last in every field.
func (p *pair) replace(slot int) {
	r, player := &p.random, &p.frame.Players[slot]
	generation := player.Generation + 1
	for _, f := range playerFields {
		f.set(unsafe.Pointer(player), uint32(r.Uint64()>>(64-f.bits)))
	}
	player.Stance = sim.Stance(r.Below(3))
	player.Loadout = uint8(r.Below(5))
	player.Slot = uint8(r.Below(2))
	player.Words = [len(player.Words)]uint32{}
	player.Given = [len(player.Given)]uint8{}
	player.InHand = 0
	player.Lean = int8(r.Below(2*sim.MaxLean+1) - sim.MaxLean)
	player.Generation = generation
	player.Team = sim.TeamA
	player.Vehicle = 0
	player.Feet = geom.V(r.Between(-4000, 4000), r.Between(-4000, 4000), r.Between(-4000, 4000))
	player.Velocity = geom.V(r.Between(-7, 7), 0, r.Between(-7, 7))
}

// next moves the first players on by one interval, and makes a snapshot for slot 0.
func (p *pair) next(moving int, relevant []Relevant, budget int) packet {
	for range Interval {
		p.frame.Tick++
		for slot := range moving {
			player := &p.frame.Players[slot]
			player.Feet = player.Feet.AddScaled(player.Velocity, 1.0/sim.TickRate)
			player.Yaw += geom.Angle(p.random.Below(200))
		}
		p.baselines.Add(&p.frame)
	}
	age, data := p.encode(Interest{Players: relevant, Entities: &EntitySet{}}, budget)
	return packet{p.frame.Tick, age, slices.Clone(data), slices.Clone(p.frame.Players), relevant}
}

func (p *pair) encode(interest Interest, budget int) (age int, data []byte) {
	if p.cache == nil {
		p.cache = NewDeltaCache(p.baselines)
	}
	return p.encoder.Encode(p.cache, 0, &interest, budget)
}

// deliver decodes a snapshot, and checks that the client then has either the true state of that tick or none.
func (p *pair) deliver(t *testing.T, in packet) *Snapshot {
	t.Helper()
	decoded, err := p.decoder.Decode(world, in.tick, in.age, in.data)
	if errors.Is(err, ErrStale) || errors.Is(err, ErrNoBaseline) {
		return nil
	}
	if err != nil || decoded.Local != in.truth[0] || len(decoded.Players) != len(in.relevant) {
		t.Fatalf("tick %d: %v; %+v", in.tick, err, decoded)
	}
	for i, e := range decoded.Players {
		if want := seen(in.truth[e.Slot()]); e.Slot() != int(in.relevant[i].Slot) || e.Fresh && e.State != want || decoded.Player(e.Slot()) != &decoded.Players[i] {
			t.Fatalf("tick %d, slot %d:\ngot  %+v\nwant %+v", in.tick, e.Slot(), e.State, want)
		}
	}
	return decoded
}

func everyone(players int) (relevant []Relevant) {
	for slot := 1; slot < players; slot++ {
		relevant = append(relevant, Relevant{Slot: uint16(slot), Weight: 1})
	}
	return relevant
}

// Slots are constantly reused, with old packets still in flight.
func TestAClientKnowsTheTruthOrNothingOnAnyLink(t *testing.T) {
	for seed := range uint64(150) {
		r := new(geom.Random(seed))
		players := 1 + r.Below(sim.MaxPlayers)
		budget := minBudgetBytes + r.Below(MaxBytes-minBudgetBytes)
		lossPercent := r.Below(90)
		ackLossPercent := r.Below(101)
		churnPercent := []int{0, 2, 50}[seed%3]
		p, hidden := newPair(players, seed), make([]bool, players)
		var flying []packet
		for range 80 {
			p.replace(r.Below(players))
			relevant := slices.DeleteFunc(everyone(players), func(e Relevant) bool {
				hidden[e.Slot] = hidden[e.Slot] != (r.Below(100) < churnPercent)
				return hidden[e.Slot]
			})
			sent := p.next(r.Below(players+1), relevant, budget)
			if len(sent.data) > budget {
				t.Fatalf("%d bytes", len(sent.data))
			}
			if r.Below(100) >= lossPercent {
				flying = append(flying, sent)
			}
			for len(flying) > r.Below(6) {
				i := r.Below(len(flying))
				if p.deliver(t, flying[i]) != nil && r.Below(100) >= ackLossPercent {
					p.encoder.Ack(flying[i].tick)
				}
				if r.Below(10) > 0 { // otherwise it is delivered again, as a duplicate
					flying = slices.Delete(flying, i, i+1)
				}
			}
		}
	}
}

func TestNothingStarvesAndTheNearComeMoreOften(t *testing.T) {
	p := newPair(sim.DefaultPlayers, 1)
	relevant := everyone(sim.DefaultPlayers)
	for i := range 10 {
		relevant[len(relevant)-1-i].Weight = 10
	}
	updates := make([]int, sim.DefaultPlayers)
	for i := range 300 {
		sent := p.next(sim.DefaultPlayers, relevant, 300)
		for _, e := range p.deliver(t, sent).Players {
			if e.Fresh && i >= 100 {
				updates[e.Slot()]++
			}
		}
		p.encoder.Ack(sent.tick)
	}
	if near, far := updates[118:], updates[1:118]; slices.Min(far) < 50 || slices.Min(near) < 200 || slices.Min(far) > 150 {
		t.Errorf("updates in 200 snapshots: %v", updates)
	}
}

func TestWhatDoesNotChangeCostsNothing(t *testing.T) {
	p := newPair(sim.DefaultPlayers, 1)
	var sent packet
	for range 100 {
		sent = p.next(0, everyone(sim.DefaultPlayers), 1100)
		p.deliver(t, sent)
		p.encoder.Ack(sent.tick)
		p.encoder.Ack(sent.tick + 1) // an ack for a tick that was never sent
	}
	if len(sent.data) > 10 || sent.age != Interval {
		t.Errorf("127 players at rest take %d bytes against a baseline %d ticks old", len(sent.data), sent.age)
	}
}

func TestEntitiesAreTrueOrAbsentOnAnyLinkAndComeRightInTheEnd(t *testing.T) {
	for seed := range uint64(12) {
		r, p := new(geom.Random(seed)), newPair(1, seed)
		var history sim.History
		history.Reset(world.NewFrame(math.MaxUint32 - 50))
		commands := []sim.Command{{Kind: sim.Join, Player: sim.NewID(0, 1), Team: sim.TeamA}}
		truths := map[sim.Tick][]sim.Entity{}
		budget := minBudgetBytes + r.Below(MaxBytes-minBudgetBytes)
		var flying []packet
		var last *Snapshot
		for step := range 260 {
			settling := step >= 120
			for i := 0; i < 3 && !settling; i++ {
				commands = append(commands, sim.Command{
					Kind: sim.Place, What: sim.EntityKind(1 + r.Below(3)), Yaw: r.Angle(),
					Feet: geom.V(r.Between(-200, 200), r.Between(0, 3), r.Between(0, 400)), Velocity: geom.V(9, 9, 0),
				})
			}
			if entities := history.Newest().Entities; !settling && step%3 == 0 && len(entities) > 1 {
				commands = append(commands, sim.Command{Kind: sim.Remove, Entity: entities[1+r.Below(len(entities)-1)].ID},
					sim.Command{Kind: sim.Switch, Entity: entities[0].ID, Open: r.Below(2) == 0})
			}
			for range Interval {
				next, current := history.Push()
				world.Advance(next, current, nil, commands)
				p.baselines.Add(next)
				commands = nil
			}
			interest := Interest{Entities: &EntitySet{}, Eye: geom.V(r.Between(-200, 200), 0, r.Between(0, 400))}
			for i, e := range history.Newest().Entities {
				if settling || (i+step/20)%4 != 0 {
					interest.Entities.Add(e.ID.Slot())
				}
			}
			age, data := p.encode(interest, budget)
			if len(data) > budget {
				t.Fatalf("%d bytes of %d", len(data), budget)
			}
			truths[history.Newest().Tick] = slices.Clone(history.Newest().Entities)
			if settling || r.Below(10) > 2 {
				flying = append(flying, packet{tick: history.Newest().Tick, age: age, data: slices.Clone(data)})
			}
			for len(flying) > 0 && (settling || len(flying) > r.Below(5)) {
				i := r.Below(len(flying))
				in := flying[i]
				flying = slices.Delete(flying, i, i+1)
				decoded, err := p.decoder.Decode(world, in.tick, in.age, in.data)
				if err != nil {
					if !errors.Is(err, ErrStale) && !errors.Is(err, ErrNoBaseline) {
						t.Fatal(err)
					}
					continue
				}
				for _, got := range decoded.Entities {
					truth := (&sim.Frame{Entities: truths[got.updatedAt]}).Entity(got.State.ID)
					if truth == nil || !world.Kind(truth.Kind).Extrapolated() && seenEntity(*truth) != got.State {
						t.Fatalf("seed %d: %+v was never true; %+v", seed, got.State, truth)
					}
				}
				last = decoded
				if settling || r.Below(10) > 2 {
					p.encoder.Ack(in.tick)
				}
			}
		}
		final := history.Newest().Entities
		if len(last.Entities) != len(final) || len(final) < 150 {
			t.Fatalf("seed %d: the client has %d of %d", seed, len(last.Entities), len(final))
		}
		for i, got := range last.Entities {
			if got.State.ID != final[i].ID || got.State.Position.Sub(final[i].Position).Length() > 0.01 {
				t.Fatalf("seed %d: got %+v\nwant %+v", seed, got.State, final[i])
			}
		}
	}
}

func TestACoarsePlayerIsNearlyRightCostsLessAndCanTurnFineAgain(t *testing.T) {
	var bits [2]int
	p, relevant := newPair(20, 1), everyone(20)
	for i := range 400 {
		tier := i / 50 % 2
		for j := range relevant {
			relevant[j].Coarse = tier == 1
		}
		for slot := range p.frame.Players {
			p.frame.Players[slot].Velocity.X += p.random.Between(-0.5, 0.5)
		}
		sent := p.next(20, relevant, 1000)
		if i%4 != 0 {
			continue
		}
		decoded, err := p.decoder.Decode(world, sent.tick, sent.age, sent.data)
		if err != nil {
			t.Fatal(err)
		}
		p.encoder.Ack(sent.tick)
		bits[tier] += decoded.MovingBits
		for _, o := range decoded.Players {
			if truth := seen(sent.truth[o.Slot()]); tier == 0 && o.State != truth || !o.State.Feet.Sub(truth.Feet).Within(0.041) {
				t.Fatalf("snapshot %d has %+v for %+v", i, o.State, truth)
			}
		}
	}
	if 10*bits[1] > 8*bits[0] {
		t.Errorf("%d bits coarse, and %d fine", bits[1], bits[0])
	}
}

// A few slots are constantly reused, and a small budget delays the removal of their old entities.
func TestAReusedSlotNeverShowsItsLastEntityAsTheNew(t *testing.T) {
	for seed := range uint64(20) {
		r, p := new(geom.Random(seed)), newPair(1, seed)
		truths := map[sim.Tick][]sim.Entity{}
		p.frame.Entities = make([]sim.Entity, 300)
		var last *Snapshot
		for step := range 200 {
			settling := step >= 120
			interest := Interest{Entities: &EntitySet{}}
			for range Interval {
				for i := range p.frame.Entities {
					switch e := &p.frame.Entities[i]; {
					case e.ID == 0 || !settling && r.Below(40) == 0:
						*e = sim.Entity{
							ID: sim.NewID(sim.FirstEntitySlot+27*i, e.ID.Generation()+1), Kind: []sim.EntityKind{sim.Vehicle, sim.Buildable}[r.Below(2)],
							Rotation: geom.Quat{W: 1}, Position: geom.V(r.Between(-99, 99), 0, 0), Health: 500,
						}
					case !settling && r.Below(30) == 0:
						e.Health--
						if e.Kind == sim.Vehicle {
							e.Position.X++
						}
					}
				}
				p.frame.Tick++
				p.baselines.Add(&p.frame)
			}
			for i, e := range p.frame.Entities {
				if settling || (i/100+step/15)%3 != 0 {
					interest.Entities.Add(e.ID.Slot())
				}
			}
			truths[p.frame.Tick] = slices.Clone(p.frame.Entities)
			age, data := p.encode(interest, 100+r.Below(1000))
			if !settling && r.Below(4) == 0 {
				continue
			}
			decoded, err := p.decoder.Decode(world, p.frame.Tick, age, data)
			if err != nil {
				t.Fatal(err)
			}
			for _, got := range decoded.Entities {
				if truth := (&sim.Frame{Entities: truths[got.updatedAt]}).Entity(got.State.ID); truth == nil || seenEntity(*truth) != got.State {
					t.Fatalf("seed %d: %+v was never true; %+v", seed, got.State, truth)
				}
			}
			last = decoded
			if settling || r.Below(3) == 0 {
				p.encoder.Ack(p.frame.Tick)
			}
		}
		if !slices.EqualFunc(last.Entities, p.frame.Entities, func(got Entity, truth sim.Entity) bool { return got.State == seenEntity(truth) }) {
			t.Fatalf("seed %d: the client's %d entities never came right", seed, len(last.Entities))
		}
	}
}

func TestASetGoesRoundItsSlots(t *testing.T) {
	var s EntitySet
	if _, ok := s.After(sim.FirstEntitySlot); ok {
		t.Error("an empty set has a slot")
	}
	slots := []int{1024, 1087, 1088, 5000, 9215}
	for _, slot := range append(slots, 7000) {
		s.Add(slot)
	}
	s.Remove(7000)
	for i, slot := range slots {
		if next, _ := s.After(slot); next != slots[(i+1)%len(slots)] || !s.Has(slot) || s.Has(slot^2) {
			t.Errorf("after %d comes %d", slot, next)
		}
	}
}
