package snapshot

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

// A track is one player's recent past, for a kill cam. It has what any enemy who saw them would have been told, with
// their exact aim and their shots, and nothing of anyone else but the vehicle that they were in.
//
// Its bits are the number of samples, and then for each, oldest first:
//   - how many ticks it is after the one before, unless it is the first;
//   - the player's delta from that one, as in a snapshot, with the words that are shown to all;
//   - the change in each of the sample's own numbers;
//   - if their count of shots has changed, the last shot: its start in centimetres from their feet, its yaw and pitch;
//   - if they are in a vehicle, its delta, which is from nothing unless they were in it before.

// MaxTrackTicks is the length of the longest track, which is that of the rules' longest kill cam.
const MaxTrackTicks = 10 * sim.TickRate

const (
	// shotOrder is the Golomb order of a shot's start, and maxShotM how far from the feet that may be.
	shotOrder = 6
	maxShotM  = 64
)

// A sample is one moment of a track, quantized.
type sample struct {
	tick            sim.Tick
	player, vehicle state
	vehicleID       sim.ID
	shots           uint8
	// own is what a snapshot has too coarsely for the player's own view: the yaw and the pitch with their recoil,
	// HeightCm and AimTicks.
	own  [4]uint16
	shot trackedShot
}

// A trackedShot starts at an offset from the feet, in centimetres.
type trackedShot struct {
	offset     [3]int32
	yaw, pitch geom.Angle
}

// A track is a ring of one slot's samples.
type track struct {
	generation uint16
	life       uint8
	// fired has a bit for each of the rules' weapons that they have fired in this life.
	fired uint32
	// taken counts the samples of this life.
	taken   int
	samples []sample
	// words has the shown words of one sample after another.
	words []uint32
	// shotFrom and shotDirection are those of the player's last shot.
	shotFrom, shotDirection geom.Vec3
}

// Tracks keeps the track of every player in a match.
type Tracks struct {
	words *wordCodec
	// capacity is how many samples each track holds.
	capacity int
	tracks   []track
	frame    *sim.Frame

	// These are scratch space for Encode.
	last      sample
	lastWords []uint32
	out       bitio.Writer
}

// NewTracks returns empty tracks for the match of some baselines. Each will cover some ticks, up to MaxTrackTicks.
func NewTracks(baselines *Baselines, ticks int) *Tracks {
	words := &baselines.tables.player[toAll]
	return &Tracks{words: words, capacity: min(ticks, MaxTrackTicks)/Interval + 1, lastWords: make([]uint32, words.words())}
}

// Add takes the newest frame and its events. Every frame must be added, in order, and must not change until the next
// is.
func (t *Tracks) Add(frame *sim.Frame, events []sim.Event) {
	t.frame = frame
	for len(t.tracks) < len(frame.Players) {
		t.tracks = append(t.tracks, track{samples: make([]sample, t.capacity), words: make([]uint32, t.capacity*t.words.words())})
	}
	for i := range events {
		e := &events[i]
		if e.Kind != sim.Shot && e.Kind != sim.Launched || frame.Player(e.Actor) == nil {
			continue
		}
		own := &t.tracks[e.Actor.Slot()]
		own.follow(frame.Player(e.Actor))
		own.fired |= 1 << (e.Weapon - 1)
		if e.Kind == sim.Shot {
			own.shotFrom = e.From
			own.shotDirection = e.Direction
		}
	}
	// Each tick samples a third of the players.
	for slot := int(frame.Age % Interval); slot < len(frame.Players); slot += Interval {
		p, own := &frame.Players[slot], &t.tracks[slot]
		own.follow(p)
		if p.Present() {
			taken, words := t.sampleAt(own, own.taken)
			t.take(taken, words, slot)
			own.taken++
		}
	}
}

func (own *track) isOf(p *sim.Player) bool {
	return own.generation == p.Generation && own.life == p.Life
}

// follow empties a track that is of another life than a player's present one.
func (own *track) follow(p *sim.Player) {
	if !own.isOf(p) {
		own.generation = p.Generation
		own.life = p.Life
		own.fired = 0
		own.taken = 0
	}
}

// sampleAt returns the sample with a number, and its words.
func (t *Tracks) sampleAt(own *track, number int) (*sample, []uint32) {
	at, count := number%t.capacity, t.words.words()
	return &own.samples[at], own.words[at*count:][:count]
}

// take sets a sample and its words to the player in a slot of the newest frame.
func (t *Tracks) take(s *sample, words []uint32, slot int) {
	p, own := &t.frame.Players[slot], &t.tracks[slot]
	yaw, pitch := p.Aim()
	s.tick = t.frame.Tick
	s.shots = p.Shots
	s.own = [...]uint16{uint16(yaw), uint16(pitch), p.HeightCm, p.AimTicks}
	playerCodec.quantize(&s.player, p)
	t.words.quantize(words, p.Words[:])

	s.shot = trackedShot{}
	if offset, grid := own.shotFrom.Sub(p.Feet), geom.Centimetres; offset.Within(maxShotM) {
		s.shot.offset = [...]int32{grid.Index(offset.X), grid.Index(offset.Y), grid.Index(offset.Z)}
	}
	if before, _ := t.sampleAt(own, max(own.taken-1, 0)); own.taken > 0 && before.shots != p.Shots {
		s.shot.yaw, s.shot.pitch = geom.Aim(own.shotDirection)
	}
	s.vehicleID = p.Vehicle
	if vehicle := t.frame.Entity(p.Vehicle); vehicle != nil {
		entityCodecs[vehicleClass].quantize(&s.vehicle, vehicle)
	}
}

// HasFired reports whether the player in a slot has fired a weapon, by its index in the rules, in their present life.
func (t *Tracks) HasFired(slot, weapon int) bool {
	return t.tracks[slot].isOf(&t.frame.Players[slot]) && t.tracks[slot].fired>>weapon&1 != 0
}

// Encode returns the track of the present life of the player in a slot, up to the newest frame, or nothing if that life
// has only just begun. It leaves out the oldest samples until the rest fit maxBytes. The data is valid until the next
// call.
func (t *Tracks) Encode(slot, maxBytes int) []byte {
	own := &t.tracks[slot]
	if !own.isOf(&t.frame.Players[slot]) || own.taken == 0 {
		return nil
	}
	first, end := max(own.taken-t.capacity, 0), own.taken
	t.take(&t.last, t.lastWords, slot)
	if newest, words := t.sampleAt(own, end-1); newest.tick == t.frame.Tick {
		t.last = *newest
		copy(t.lastWords, words)
		end--
	}
	for ; first < end; first += (end - first + 3) / 4 {
		t.write(own, first, end)
		if data := t.out.Bytes(); len(data) <= maxBytes {
			return data
		}
	}
	return nil
}

// write writes the samples numbered from first up to end, and then the last.
func (t *Tracks) write(own *track, first, end int) {
	t.out.Reset()
	t.out.Uint(uint32(end-first+1), 0)
	var base *sample
	baseWords := t.words.initial
	for number := first; number < end; number++ {
		now, words := t.sampleAt(own, number)
		t.writeSample(base, now, baseWords, words)
		base, baseWords = now, words
	}
	t.writeSample(base, &t.last, baseWords, t.lastWords)
}

// noSample is what the first sample of a track is coded against.
var noSample sample

// writeSample writes a sample after another, or after none if base is nil.
func (t *Tracks) writeSample(base, now *sample, baseWords, words []uint32) {
	w, age := &t.out, 0
	if base == nil {
		base = &noSample
	} else {
		age = now.tick.Since(base.tick)
		w.Uint(uint32(Interval-age), 0)
	}
	playerCodec.write(w, &base.player, &now.player, age, 0)
	t.words.writeIfChanged(w, baseWords, words)
	for i, value := range now.own {
		if w.Bool(value != base.own[i]) {
			writeChange(w, uint64(base.own[i]), uint64(value), 16)
		}
	}
	if age > 0 && now.shots != base.shots {
		for _, centimetres := range now.shot.offset {
			w.Int(centimetres, shotOrder)
		}
		w.Bits(uint32(now.shot.yaw), 16)
		w.Bits(uint32(now.shot.pitch), 16)
	}
	switch now.vehicleID {
	case 0:
	case base.vehicleID:
		entityCodecs[vehicleClass].write(w, &base.vehicle, &now.vehicle, age, 0)
	default:
		entityCodecs[vehicleClass].write(w, &zeroState, &now.vehicle, 0, 0)
	}
}
