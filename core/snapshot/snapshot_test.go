package snapshot

import (
	"errors"
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

func TestTheTableHasEveryByteOfAPlayerOnce(t *testing.T) {
	var rows [unsafe.Sizeof(model)]int
	for _, f := range fields {
		for i := range (f.bits + 7) / 8 {
			rows[int(f.offset)+i]++
		}
	}
	for offset, count := range rows {
		if count != 1 {
			t.Errorf("byte %d of sim.Player is in %d rows", offset, count)
		}
	}
}

func seen(p sim.Player) (out sim.Player) {
	var s state
	s.quantize(&p)
	s.restore(&out)
	return out
}

func TestOthersSeeOnlyWhatTheyNeed(t *testing.T) {
	got := seen(sim.Player{
		Feet: geom.V(-1023.456, 0.004, 4095.999), Velocity: geom.V(6.4, -54.9, 0.1), Yaw: 65530, Pitch: 64500, SpawnYaw: 5, Generation: 65535,
		ReloadTicks: 99, CooldownTicks: 3, DeadTicks: 8, Team: sim.TeamB, Health: 37, Life: 255, Shots: 200, Rounds: 7, Grounded: true, JumpHeld: true,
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
	frame   sim.Frame
	archive Archive
	encoder Encoder
	decoder Decoder
	random  geom.Random
}

type packet struct {
	tick     sim.Tick
	age      int
	data     []byte
	truth    []sim.Player
	relevant []Relevant
}

func newPair(players int, seed uint64) *pair {
	p := &pair{frame: sim.Frame{Tick: math.MaxUint32 - 100, Players: make([]sim.Player, players)}, random: geom.Random(seed)}
	for slot := range players {
		p.replace(slot)
	}
	return p
}

// replace puts a player in a slot who has nothing in common with the last.
func (p *pair) replace(slot int) {
	r, player := &p.random, &p.frame.Players[slot]
	generation := player.Generation + 1
	for i := range fields {
		fields[i].set(player, uint32(r.Uint64()>>(64-fields[i].bits)))
	}
	player.Generation, player.Team = generation, sim.TeamA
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
		p.archive.Add(&p.frame)
	}
	age, data := p.encoder.Encode(&p.archive, 0, relevant, budget)
	return packet{p.frame.Tick, age, slices.Clone(data), slices.Clone(p.frame.Players), relevant}
}

// deliver checks that the client then knows the truth of that tick, or nothing.
func (p *pair) deliver(t *testing.T, in packet) *Picture {
	t.Helper()
	picture, err := p.decoder.Decode(in.tick, in.age, in.data)
	if errors.Is(err, ErrStale) || errors.Is(err, ErrNoBaseline) {
		return nil
	}
	if err != nil || picture.Own != in.truth[0] || len(picture.Entities) != len(in.relevant) {
		t.Fatalf("tick %d: %v; %+v", in.tick, err, picture)
	}
	for i, e := range picture.Entities {
		if want := seen(in.truth[e.Slot()]); e.Slot() != in.relevant[i].Slot || e.Fresh && e.Player != want || picture.Find(e.Slot()) != &picture.Entities[i] {
			t.Fatalf("tick %d, slot %d:\ngot  %+v\nwant %+v", in.tick, e.Slot(), e.Player, want)
		}
	}
	return picture
}

func everyone(players int) (relevant []Relevant) {
	for slot := 1; slot < players; slot++ {
		relevant = append(relevant, Relevant{slot, 1})
	}
	return relevant
}

// Slots change hands all the while, with old packets in flight.
func TestN8AClientKnowsTheTruthOrNothingOnAnyLink(t *testing.T) {
	for seed := range uint64(150) {
		r := new(geom.Random(seed))
		players, budget := 1+r.Below(sim.MaxPlayers), MinBudgetBytes+r.Below(900)
		lossPercent, ackLossPercent, churnPercent := r.Below(90), r.Below(101), []int{0, 2, 50}[seed%3]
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
				if r.Below(10) > 0 { // else it comes again
					flying = slices.Delete(flying, i, i+1)
				}
			}
		}
	}
}

func TestNothingStarvesAndTheNearComeMoreOften(t *testing.T) {
	p, relevant := newPair(sim.MaxPlayers, 1), everyone(sim.MaxPlayers)
	for i := range 10 {
		relevant[i].Weight = 10
	}
	updates := make([]int, sim.MaxPlayers)
	for i := range 300 {
		sent := p.next(sim.MaxPlayers, relevant, MinBudgetBytes)
		for _, e := range p.deliver(t, sent).Entities {
			if e.Fresh && i >= 100 {
				updates[e.Slot()]++
			}
		}
		p.encoder.Ack(sent.tick)
	}
	if near, far := updates[1:11], updates[11:]; slices.Min(far) < 10 || slices.Min(near) < 2*slices.Max(far) {
		t.Errorf("updates in 200 snapshots: %v", updates)
	}
}

func TestWhatDoesNotChangeCostsNothing(t *testing.T) {
	p := newPair(sim.MaxPlayers, 1)
	var sent packet
	for range 100 {
		sent = p.next(0, everyone(sim.MaxPlayers), 1100)
		p.deliver(t, sent)
		p.encoder.Ack(sent.tick)
		p.encoder.Ack(sent.tick + 1) // never sent
	}
	if len(sent.data) > 6 || sent.age != Interval {
		t.Errorf("127 players at rest take %d bytes against a baseline %d ticks old", len(sent.data), sent.age)
	}
}

func TestDamagedBitsNeverPanicOrSpoilWhatIsHeld(t *testing.T) {
	p := newPair(40, 1)
	first := p.next(40, everyone(30), 1100)
	p.encoder.Ack(first.tick)
	second := p.next(40, everyone(40), 1100)
	for length := range second.data {
		p.decoder = Decoder{}
		p.deliver(t, first)
		if _, err := p.decoder.Decode(second.tick, second.age, second.data[:length]); err == nil {
			t.Fatalf("the first %d bytes decoded", length)
		}
		for bit := range 8 {
			flipped := slices.Clone(second.data)
			flipped[length] ^= 1 << bit
			_, _ = p.decoder.Decode(second.tick.Add(1+bit), second.age+1+bit, flipped)
		}
		if p.deliver(t, second) == nil {
			t.Fatal("the whole snapshot no longer decodes")
		}
	}
}
