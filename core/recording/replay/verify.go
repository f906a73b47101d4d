package replay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/internal/structlayout"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// ErrOtherVersion says that this build's simulation is not the one that recorded a replay.
var ErrOtherVersion = errors.New("the replay plays, but verifying it needs the version that recorded it")

var errNoInputs = errors.New("the replay has no inputs to verify, as a spectator's copy has none")

// A Mismatch is where the simulation first gave something else than the replay has.
type Mismatch struct {
	Tick int
	// What is "hash", "events", "picture" or "key frame".
	What string
}

func (m *Mismatch) Error() string {
	return fmt.Sprintf("the simulation does not repeat the replay's %s at tick %d (%v)", m.What, m.Tick, sim.Duration(int64(m.Tick)))
}

// Verified is what Verify found to be right: the ticks after First, up to Last.
type Verified struct{ First, Last, Hashes int }

// Verify plays the inputs and commands again, from the last key frame up to a tick, and compares each
// hash, event, picture and key frame with the replay's. It gives ErrOtherVersion only for a replay that plays to its end.
func (r *Reader) Verify(from int) (Verified, error) {
	done, err := r.simulate(from)
	if errors.Is(err, ErrOtherVersion) {
		return done, cmp.Or(r.checkPlays(), err)
	}
	return done, err
}

// checkPlays does what needs no simulation: it loads the map and every scene, and tests the checksums of the rest.
func (r *Reader) checkPlays() error {
	if _, err := r.Level(); err != nil {
		return err
	}
	for _, at := range r.scenes {
		if _, err := r.readScene(at); err != nil {
			return err
		}
	}
	for _, at := range slices.Concat(r.keys, r.drives) {
		if _, err := at.unpack(r.from); err != nil {
			return at.fault(err)
		}
	}
	return r.damage
}

func (r *Reader) simulate(from int) (Verified, error) {
	if len(r.keys) == 0 {
		return Verified{}, errNoInputs
	}
	if r.Simulation != sim.Version {
		return Verified{}, fmt.Errorf("%w: it is of simulation %d, and this build has %d", ErrOtherVersion, r.Simulation, sim.Version)
	}
	world, err := r.world()
	if err != nil {
		return Verified{}, err
	}
	return r.verifyIn(world, from)
}

func (r *Reader) verifyIn(world *sim.World, from int) (done Verified, err error) {
	keys := r.keys
	for len(keys) > 1 && keys[1].first <= from {
		keys = keys[1:]
	}
	if len(keys) == 0 || keys[0].first < r.First() || keys[0].first > r.Last() {
		return done, errNoInputs
	}
	v := &verifier{reader: r, world: world, keys: keys[1:], spare: &sim.Frame{}, Verified: Verified{First: keys[0].first, Last: keys[0].first}}
	// No check of a stranger's key frame could vouch for all that the simulation assumes of it.
	defer func() {
		if cause := recover(); cause != nil {
			done = v.Verified
			err = fmt.Errorf("the replay has a frame that cannot be simulated, at tick %d: %v", v.Last, cause)
		}
	}()
	v.frame, err = v.readKey(keys[0])
	if err == nil {
		err = v.run()
	}
	return v.Verified, cmp.Or(err, r.damage)
}

// world has one worker, as a panic on another's goroutine could not be caught.
func (r *Reader) world() (*sim.World, error) {
	played, err := rules.ParseWhole([]byte(r.Rules))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrOtherVersion, err)
	}
	l, err := r.Level()
	if err != nil {
		return nil, err
	}
	return sim.NewWorld(l, played, 1)
}

type verifier struct {
	Verified
	reader       *Reader
	world        *sim.World
	keys         []located
	frame, spare *sim.Frame
	picture      Snapshot
	events       []Event
}

// A drive is what went into one tick.
type drive struct {
	inputs   []inputRow
	commands []sim.Command
	hash     *uint64
}

func (v *verifier) run() error {
	for i, at := range v.reader.scenes {
		if at.last <= v.First {
			continue
		}
		if i >= len(v.reader.drives) || at.first != v.Last || v.reader.drives[i].first != at.first || v.reader.drives[i].last != at.last {
			return at.fault(errors.New("its inputs are missing"))
		}
		s, err := v.reader.readScene(at)
		if err != nil {
			return err
		}
		drives, err := v.readDrives(v.reader.drives[i])
		if err != nil {
			return err
		}
		if opening := &s.pictures[0]; opening.Tick == v.Last && !v.shows(opening) {
			return &Mismatch{v.Last, "picture"}
		}
		for j := range drives {
			if err := v.step(&drives[j], &s.moments[j]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v *verifier) step(d *drive, m *Update) error {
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
	case m.Snapshot != nil && !v.shows(m.Snapshot):
		return &Mismatch{m.Tick, "picture"}
	}
	if len(v.keys) > 0 && v.keys[0].first == m.Tick {
		key, err := v.readKey(v.keys[0])
		if err != nil {
			return err
		}
		v.keys = v.keys[1:]
		if key.Hash() != v.frame.Hash() {
			return &Mismatch{m.Tick, "key frame"}
		}
	}
	v.Last = m.Tick
	if m.Snapshot != nil {
		v.Hashes++
	}
	return nil
}

func (v *verifier) shows(p *Snapshot) bool {
	v.picture.take(v.world, v.frame, p.Tick)
	return slices.Equal(v.picture.Players, p.Players) && slices.Equal(v.picture.Entities, p.Entities)
}

func (v *verifier) readDrives(at located) ([]drive, error) {
	drives := make([]drive, at.last-at.first)
	return drives, at.readBlock(v.reader.from, true, func(b *block) {
		of := func(row tickRow) *drive {
			if i := int(row.Tick) - at.first - 1; i >= 0 && i < len(drives) {
				return &drives[i]
			}
			b.err = errTick
			return &drive{}
		}
		for _, row := range readTable[inputRow](b, "Inputs", sceneTicks*sim.MaxPlayers) {
			if d := of(row.tickRow); b.within("slots", row.Player.Slot()+1, sim.MaxPlayers) {
				d.inputs = append(d.inputs, row)
			}
		}
		for _, row := range readTable[commandRow](b, "Commands", 2*maxTickRows) {
			d := of(row.tickRow)
			d.commands = append(d.commands, row.Command)
		}
		for _, row := range readTable[hashRow](b, "Hashes", maxPictures) {
			of(row.tickRow).hash = &row.Hash
		}
	})
}

func (v *verifier) readKey(at located) (*sim.Frame, error) {
	f := &sim.Frame{}
	return f, at.readBlock(v.reader.from, true, func(b *block) {
		b.readRows("Frame", frameLayout(), 1, func(int) []byte { return structlayout.Own(f) })
		for _, l := range frameLayout().Lists {
			b.readRows(l.Name, l.Row, sim.MaxEntities, func(rows int) []byte { return structlayout.Resize(f, &l, rows) })
		}
		if b.within("players", len(f.Players), sim.MaxPlayers) && (slices.ContainsFunc(f.Players, v.badPlayer) || slices.ContainsFunc(f.Entities, v.badEntity)) {
			b.err = errors.New("it has a player or an entity that no match could")
		}
	})
}

func (v *verifier) badPlayer(p sim.Player) bool {
	return p.Present() && !sim.Internal.ValidPlayer(v.world, &p)
}
func (v *verifier) badEntity(e sim.Entity) bool { return !sim.Internal.ValidEntity(v.world, &e) }
