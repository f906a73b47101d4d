package replay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/internal/structlayout"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/recording/internal/columns"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// ErrOtherVersion says that this build's simulation or game is not the one that recorded a replay.
var ErrOtherVersion = errors.New("the replay plays, but verifying it needs the version that recorded it")

var errNoInputs = errors.New("the replay has no inputs to verify, as a spectator's copy has none")

// A Mismatch says where the simulation first differed from the replay.
type Mismatch struct {
	Tick int
	// What is "hash", "events", "snapshot" or "key frame".
	What string
}

func (m *Mismatch) Error() string {
	return fmt.Sprintf("the simulation does not repeat the replay's %s at tick %d (%v)", m.What, m.Tick, sim.Duration(int64(m.Tick)))
}

// Verified is the range that Verify confirmed: the ticks after First, up to Last.
type Verified struct{ First, Last, Hashes int }

// Verify simulates the match again with a build's code of its game, starting at the last key frame at or before from.
// It compares each hash, event, snapshot and key frame with the replay's. It gives ErrOtherVersion only for a replay
// that plays to its end.
func (r *Reader) Verify(build recording.Build, from int) (Verified, error) {
	done, err := r.simulate(build, from)
	if errors.Is(err, ErrOtherVersion) {
		return done, cmp.Or(r.checkPlays(), err)
	}
	return done, err
}

// checkPlays runs the checks that need no simulation: it loads the map and every segment, and tests the checksums of
// the rest.
func (r *Reader) checkPlays() error {
	if _, err := r.Level(); err != nil {
		return err
	}
	for _, at := range r.segments {
		if _, err := r.readSegment(at); err != nil {
			return err
		}
	}
	for _, at := range slices.Concat(r.keyFrames, r.inputs) {
		if _, err := at.unpack(r.from); err != nil {
			return at.wrapError(err)
		}
	}
	return r.damage
}

func (r *Reader) simulate(build recording.Build, from int) (Verified, error) {
	if len(r.keyFrames) == 0 {
		return Verified{}, errNoInputs
	}
	world, err := r.world(build)
	if err != nil {
		return Verified{}, err
	}
	return r.verifyIn(world, from)
}

func (r *Reader) verifyIn(world *sim.World, from int) (done Verified, err error) {
	keyFrames := r.keyFrames
	for len(keyFrames) > 1 && keyFrames[1].first <= from {
		keyFrames = keyFrames[1:]
	}
	if len(keyFrames) == 0 || keyFrames[0].first < r.First() || keyFrames[0].first > r.Last() {
		return done, errNoInputs
	}
	v := &verifier{reader: r, world: world, known: newAudience(world.Declaration(), decl.Owner), keyFrames: keyFrames[1:], spare: &sim.Frame{}, Verified: Verified{First: keyFrames[0].first, Last: keyFrames[0].first}}
	// The key frame is untrusted, and no check could cover all that the simulation assumes of a frame.
	defer func() {
		if cause := recover(); cause != nil {
			done = v.Verified
			err = fmt.Errorf("the replay has a frame that cannot be simulated, at tick %d: %v", v.Last, cause)
		}
	}()
	v.frame, err = v.readKeyFrame(keyFrames[0])
	if err == nil {
		err = v.run()
	}
	return v.Verified, cmp.Or(err, r.damage)
}

// world makes the match's world. It has one worker, as a panic on another goroutine could not be caught.
func (r *Reader) world(build recording.Build) (*sim.World, error) {
	g, err := r.FindGame(build)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrOtherVersion, err)
	}
	played, err := rules.ParseWhole([]byte(r.Rules))
	if err == nil {
		err = g.CheckRules(played)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrOtherVersion, err)
	}
	l, err := r.Level()
	if err != nil {
		return nil, err
	}
	return g.NewWorld(l, played, 1)
}

type verifier struct {
	Verified
	reader       *Reader
	world        *sim.World
	known        *audience
	keyFrames    []indexedRecord
	frame, spare *sim.Frame
	snapshot     Snapshot
	events       []Event
}

// tickInputs is what went into one tick, and the hash of the resulting frame if that was stored.
type tickInputs struct {
	inputs   []inputRow
	commands []sim.Command
	hash     *uint64
}

func (v *verifier) run() error {
	for i, at := range v.reader.segments {
		if at.last <= v.First {
			continue
		}
		if i >= len(v.reader.inputs) || at.first != v.Last || v.reader.inputs[i].first != at.first || v.reader.inputs[i].last != at.last {
			return at.wrapError(errors.New("its inputs are missing"))
		}
		s, err := v.reader.readSegment(at)
		if err != nil {
			return err
		}
		inputs, err := v.readInputs(v.reader.inputs[i])
		if err != nil {
			return err
		}
		if opening := &s.snapshots[0]; opening.Tick == v.Last && !v.matches(opening) {
			return &Mismatch{v.Last, "snapshot"}
		}
		for j := range inputs {
			if err := v.step(&inputs[j], &s.updates[j]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v *verifier) step(d *tickInputs, m *Update) error {
	var inputs [sim.MaxPlayers]sim.Input
	slots := 0
	for _, row := range d.inputs {
		if row.Seeded {
			row.Input.Seed = sim.Seed(v.reader.Seed, row.Player, v.frame.Tick.Add(1))
		}
		inputs[row.Player.Slot()] = row.Input
		slots = max(slots, row.Player.Slot()+1)
	}
	v.events = appendEvents(v.events[:0], v.world.Advance(v.spare, v.frame, inputs[:slots], d.commands))
	v.frame, v.spare = v.spare, v.frame
	switch {
	case m.Snapshot != nil && (d.hash == nil || *d.hash != v.frame.Hash()):
		return &Mismatch{m.Tick, "hash"}
	case !slices.Equal(v.events, m.Events):
		return &Mismatch{m.Tick, "events"}
	case m.Snapshot != nil && !v.matches(m.Snapshot):
		return &Mismatch{m.Tick, "snapshot"}
	}
	if len(v.keyFrames) > 0 && v.keyFrames[0].first == m.Tick {
		keyFrame, err := v.readKeyFrame(v.keyFrames[0])
		if err != nil {
			return err
		}
		v.keyFrames = v.keyFrames[1:]
		if keyFrame.Hash() != v.frame.Hash() {
			return &Mismatch{m.Tick, "key frame"}
		}
	}
	v.Last = m.Tick
	if m.Snapshot != nil {
		v.Hashes++
	}
	return nil
}

func (v *verifier) matches(p *Snapshot) bool {
	v.snapshot.capture(v.world, v.known, v.frame, p.Tick)
	return v.snapshot.Words == p.Words && slices.Equal(v.snapshot.Players, p.Players) && slices.Equal(v.snapshot.Entities, p.Entities)
}

func (v *verifier) readInputs(at indexedRecord) ([]tickInputs, error) {
	inputs := make([]tickInputs, at.last-at.first)
	return inputs, at.readBlock(v.reader.from, ErrOtherVersion, func(b *columns.Block) {
		of := func(row tickRow) *tickInputs {
			if i := int(row.Tick) - at.first - 1; i >= 0 && i < len(inputs) {
				return &inputs[i]
			}
			b.Err = errTick
			return &tickInputs{}
		}
		for _, row := range columns.ReadTable[inputRow](b, "Inputs", segmentTicks*sim.MaxPlayers) {
			if d := of(row.tickRow); b.Within("slots", row.Player.Slot()+1, sim.MaxPlayers) {
				d.inputs = append(d.inputs, row)
			}
		}
		for _, row := range columns.ReadTable[commandRow](b, "Commands", 2*maxTickRows) {
			d := of(row.tickRow)
			d.commands = append(d.commands, row.Command)
		}
		for _, row := range columns.ReadTable[hashRow](b, "Hashes", maxSnapshots) {
			of(row.tickRow).hash = &row.Hash
		}
	})
}

func (v *verifier) readKeyFrame(at indexedRecord) (*sim.Frame, error) {
	f := &sim.Frame{}
	return f, at.readBlock(v.reader.from, ErrOtherVersion, func(b *columns.Block) {
		b.ReadRows("Frame", frameLayout(), 1, func(int) []byte { return structlayout.Own(f) })
		for _, l := range frameLayout().Lists {
			b.ReadRows(l.Name, l.Row, sim.MaxEntities, func(rows int) []byte { return structlayout.Resize(f, &l, rows) })
		}
		if b.Within("players", len(f.Players), sim.MaxPlayers) && (slices.ContainsFunc(f.Players, v.badPlayer) || slices.ContainsFunc(f.Entities, v.badEntity)) {
			b.Err = errors.New("it has a player or an entity that no match could")
		}
	})
}

func (v *verifier) badPlayer(p sim.Player) bool {
	return p.Present() && !sim.Internal.ValidPlayer(v.world, &p)
}
func (v *verifier) badEntity(e sim.Entity) bool { return !sim.Internal.ValidEntity(v.world, &e) }
