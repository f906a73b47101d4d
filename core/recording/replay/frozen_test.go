package replay

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"hash"
	"hash/fnv"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/structlayout"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/recording/samplegame"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

var freeze = flag.String("freeze", "", "a name, such as version2, under which to add samples to testdata")

// A digest has a hash of the values of each field, by the field's path, and knows which were ever set.
type digest struct {
	sums map[string]hash.Hash64
	used map[string]bool
	// players has the columns that the replay has of a player.
	players *structlayout.Layout
}

func (d digest) add(path string, v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			d.add(path, v.Elem())
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[Player]() {
			d.addPlayer(path, v.Interface().(Player))
			return
		}
		for field, value := range v.Fields() {
			if field.Type == reflect.TypeFor[time.Time]() {
				value = reflect.ValueOf(value.Interface().(time.Time).Unix())
			}
			d.add(path+"."+field.Name, value)
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			d.add(path, v.Index(i))
		}
	default:
		if d.sums[path] == nil {
			d.sums[path] = fnv.New64a()
		}
		format := "%v,"
		if v.CanInt() || v.CanUint() {
			format = "%d," // print the number, even if its type gets a String method
		}
		fmt.Fprintf(d.sums[path], format, v)
		d.used[path] = d.used[path] || !v.IsZero()
	}
}

// addPlayer adds each column of a player under its stored name.
func (d digest) addPlayer(path string, p Player) {
	row := structlayout.Own(&playerRow{Player: p})
	for _, f := range d.players.Fields[1:] { // the first is the row's tick
		d.add(path+"."+f.Name, reflect.NewAt(f.Type, unsafe.Pointer(&row[f.Offset])).Elem())
	}
}

// watchWhole returns a line for each field of all that a replay shows, and the fields that are zero throughout.
func watchWhole(t *testing.T, r *Reader) (lines, unused []string) {
	d := digest{map[string]hash.Hash64{}, map[string]bool{}, r.layouts.players}
	d.add("Header", reflect.ValueOf(r.Header))
	for _, at := range r.segments {
		c, err := r.Seek(at.first)
		if err == nil {
			d.add("Opening", reflect.ValueOf(c.State()))
			err = c.Advance(at.last, func(m *Update) { d.add("Update", reflect.ValueOf(m)) })
		}
		if err != nil {
			t.Fatal(err)
		}
		d.add("State", reflect.ValueOf(c.State()))
	}
	for _, path := range slices.Sorted(maps.Keys(d.sums)) {
		if d.used[path] {
			lines = append(lines, fmt.Sprintf("%s %016x", path, d.sums[path].Sum64()))
		} else if path != "Header.Catalog.Projectiles.Health" && !strings.HasPrefix(path, "Header.Declaration.") && path != "Header.Game.Version" {
			// Projectiles have no health, and no one declaration needs every option.
			unused = append(unused, path)
		}
	}
	return lines, unused
}

// everything returns a replay with each kind of record, annotation, event and entity, the last of each
// slot, and a value in every field. No simulation would give it, so it has no inputs.
func everything(t *testing.T) []byte {
	world, random := smallWorld(t), geom.Random(1)
	info := sampleMatch
	info.Sources = []recording.Source{{Path: "mechanics/glide.gd", Text: "extends SalientMechanic\n"}}
	records := Opening(world, PackMap(world.Level()), info, time.Unix(1_800_000_000, 0))
	declared := world.Declaration()
	kinds := len(declared.Kinds) - 1
	ids := []sim.ID{sim.NewID(0, 1), sim.NewID(1, 2), sim.NewID(sim.MaxPlayers-1, 3)}
	w := NewWriter(world, &sim.Frame{}, info, func(r Record) {
		if r.IsSegment() {
			records = append(records, r, KeepAlive())
		}
	})
	for kind := Joined; kind <= Began; kind++ {
		for i, id := range ids {
			w.tick++
			m := Update{Tick: w.tick, Events: make([]Event, int(sim.TriggerLeft)+len(declared.Events)), Snapshot: &w.snapshot}
			w.snapshot = Snapshot{w.tick, make([]Player, len(ids)), make([]Entity, kinds), [decl.MatchWords]uint32{uint32(random.Uint64())}}
			scramble(m.Events, &random)
			scramble(w.snapshot.Players, &random)
			scramble(w.snapshot.Entities, &random)
			for j := range m.Events {
				e := &m.Events[j]
				e.Kind = sim.EventKind(j + 1)
				if e.Kind > sim.TriggerLeft {
					e.Kind += decl.FirstEvent - sim.TriggerLeft - 1
				}
				e.Zone = sim.Zone(j % 3)
				e.Team = sim.Solo - sim.Team(j)
				e.Weapon = uint8(j % 3)
				e.Actor = id
				e.Target = ids[(i+1)%len(ids)]
				w.scene.events.add(&eventRow{tickRow{uint32(w.tick)}, uint32(j), *e})
			}
			for j := range w.snapshot.Players {
				p := &w.snapshot.Players[j]
				state := make([]sim.Player, 1)
				scramble(state, &random)
				p.State = state[0]
				p.State.ReloadTicks &= 1
				p.ID = ids[j]
				p.State.Team = sim.Solo - sim.Team(8*j)
				p.State.Stance = sim.Stance(j)
				p.State.Loadout = uint8(j)
				p.Weapon = uint8(i)
			}
			for j := range w.snapshot.Entities {
				e := &w.snapshot.Entities[j]
				e.Kind, e.Team = sim.EntityKind(j+1), sim.Team(j%3)
				e.ID = sim.NewID(sim.FirstEntitySlot+j*(sim.EntitySlots-1)/(kinds-1), 1)
			}
			m.Annotations = w.addAnnotations([]Annotation{{kind, id, sim.TeamB, fmt.Sprint("Zoë ", i), []byte("khaki"), -5}})
			w.scene.addSnapshot(&w.snapshot)
			w.state.apply(&m, info.Scoring)
		}
		w.Flush()
	}
	return fileOf(append(records, End()))
}

func scramble[T any](rows []T, random *geom.Random) {
	for i := range rows {
		for _, f := range structlayout.Of[T]().Fields {
			value := random.Uint64()
			if f.Bool() {
				value &= 1
			}
			f.Store(structlayout.Own(&rows[i]), value)
		}
	}
}

func openBytes(t *testing.T, file []byte) *Reader {
	t.Helper()
	r, err := Open(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestNewSamplesWouldHaveEveryField(t *testing.T) {
	for kind, file := range map[string][]byte{"fields": everything(t), "inputs": fileOf(skirmish(t))} {
		lines, unused := watchWhole(t, openBytes(t, file))
		if kind == "fields" && len(unused) > 0 {
			t.Fatalf("they never set %v", unused)
		}
		if name := "testdata/" + *freeze + "-" + kind; *freeze != "" {
			if err := errors.Join(os.WriteFile(name+".srep", file, 0o644), os.WriteFile(name+".txt", []byte(strings.Join(lines, "\n")+"\n"), 0o644)); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// renamedSince updates the Go paths in the samples' text files, which are frozen too.
var renamedSince = strings.NewReplacer("Moment.Notes.Note.", "Update.Annotations.Annotation.", "Moment.Notes.", "Update.Annotations.",
	"Moment.Picture.Entities.Turn", "Update.Snapshot.Entities.Quaternion", "Moment.Picture.", "Update.Snapshot.", "Moment.", "Update.")

// The samples are never regenerated. Beside each is a text file of what it showed when it was made, which lacks any
// field added since. version1.srep comes from a simulation version that no release has, as old replays do.
func TestEveryFrozenSampleShowsAllThatItDid(t *testing.T) {
	entries, _ := os.ReadDir("testdata")
	samples := 0
	for _, entry := range entries {
		name, ok := strings.CutSuffix("testdata/"+entry.Name(), ".srep")
		if !ok {
			continue
		}
		samples++
		file, fileErr := os.ReadFile(name + ".srep")
		want, err := os.ReadFile(name + ".txt")
		if err := errors.Join(fileErr, err); err != nil {
			t.Fatal(err)
		}
		r := openBytes(t, file)
		if l, err := r.Level(); err != nil || l.Name() != r.MapName || !r.Whole() {
			t.Errorf("%s: it is not whole, or its map does not open: %v", name, err)
		}
		got, _ := watchWhole(t, r)
		for line := range strings.Lines(renamedSince.Replace(string(want))) {
			if path, _, _ := strings.Cut(line, " "); !slices.Contains(got, strings.TrimSpace(line)) {
				t.Errorf("%s no longer shows its %s: see docs/reference/formats.md", name, path)
			}
		}
		if len(r.keyFrames) > 0 {
			if done, err := r.Verify(recording.BuildOf(samplegame.Game), 0); err != nil && !errors.Is(err, ErrOtherVersion) || err == nil && done.Last != r.Last() {
				t.Errorf("%s: %v; verified %+v. A change to the simulation needs ./build.sh parity pin", name, err, done)
			}
		}
	}
	if samples < 6 {
		t.Errorf("there are %d samples", samples)
	}
}

func TestTheNumbersThatReplaysStoreStayAsTheyAre(t *testing.T) {
	got := fmt.Sprintf("%d %d %d %d %d %d %d",
		[]sim.EventKind{sim.Shot, sim.Hit, sim.Killed, sim.Launched, sim.Built, sim.Exploded, sim.Destroyed, sim.TriggerEntered, sim.TriggerLeft},
		[]sim.EntityKind{sim.Projectile, sim.Vehicle, sim.Buildable, sim.Destructible, sim.Mover},
		[]sim.Stance{sim.Standing, sim.Crouching, sim.Lying}, []sim.Zone{sim.Torso, sim.Head, sim.Limb}, []sim.Team{sim.TeamA, sim.TeamB, sim.Solo},
		[]sim.Cause{sim.ByBullet, sim.ByBlast, sim.ByFall, sim.ByVehicle, sim.ByCommand, sim.ByGame}, decl.FirstEvent)
	if want := "[1 2 3 4 5 6 7 8 9] [1 2 3 4 5] [0 1 2] [0 1 2] [1 2 17] [1 2 3 4 5 6] 64"; got != want {
		t.Errorf("they are %s, and old replays have %s: add new ones at the end", got, want)
	}
	yaw, _ := (&Player{Yaw: 1024}).Aim()
	if (Point{X: 100}).Metres().X != 1 || yaw != geom.QuarterTurn || (&Entity{Quaternion: [4]int16{3: 4096}}).Rotation().W != 1 {
		t.Error("a unit has changed, and old replays have centimetres and 4,096ths")
	}
	if maxSnapshots < 61 || segmentTicks < 180 || sim.MaxEntities < 6144 {
		t.Error("a limit has been lowered, and would refuse old replays")
	}
}

func TestANewerFormatIsRefusedWithBothVersions(t *testing.T) {
	file := everything(t)
	file[len(magic)]++
	if _, err := Open(bytes.NewReader(file), int64(len(file))); !strings.Contains(fmt.Sprint(err), "version 3, and this release reads up to 2") {
		t.Error(err)
	}
}
