package replay_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/recording/replay/replaytest"
	"github.com/salient-net/salient/core/sim"
)

func read(file []byte) (*replay.Reader, error) {
	return replay.Open(bytes.NewReader(file), int64(len(file)))
}

func open(t testing.TB, file []byte) *replay.Reader {
	t.Helper()
	r, err := read(file)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func seek(t *testing.T, r *replay.Reader, tick int) *replay.Cursor {
	t.Helper()
	c, err := r.Seek(tick)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

var first, last = sim.NewID(0, 1), sim.NewID(7, 1)

// story records eight bots fighting for 20 s. One chats, one leaves, and the first team wins.
func story(t *testing.T, watch func(tick int, m *replaytest.Match, s *replay.Step)) []byte {
	m := replaytest.New(t, "courtyard", 8)
	return m.Record(t, 1200, func(tick int, s *replay.Step) {
		switch tick {
		case 100:
			s.Annotations = append(s.Annotations, replay.Annotation{Kind: replay.Chat, Player: first, Name: "Bot 1", Data: []byte("[b]go[/b]")},
				replay.Annotation{Kind: replay.Message, Name: "sectors", Data: []byte{1, 0, 2}})
		case 1000:
			s.Annotations = append(s.Annotations, replay.Annotation{Kind: replay.Left, Player: last})
		case 1190:
			s.Annotations = append(s.Annotations, replay.Annotation{Kind: replay.Ended, Team: sim.TeamA})
		}
		if watch != nil {
			watch(tick, m, s)
		}
	})
}

func TestAReplayShowsWhatHappenedAndVerifies(t *testing.T) {
	var frames []*sim.Frame
	var events [][]sim.Event
	file := story(t, func(_ int, m *replaytest.Match, s *replay.Step) {
		f := &sim.Frame{}
		f.CopyFrom(m.Frame)
		frames, events = append(frames, f), append(events, append([]sim.Event(nil), s.Events...))
	})
	r, shots := open(t, file), 0
	err := seek(t, r, 0).Advance(r.Last(), func(m *replay.Update) {
		f, happened := frames[m.Tick-1], events[m.Tick-1]
		if len(m.Events) != len(happened) || (m.Snapshot != nil) != (m.Tick%replay.SnapshotTicks == 0) {
			t.Fatalf("tick %d has %d events of %d, and the snapshot %v", m.Tick, len(m.Events), len(happened), m.Snapshot)
		}
		for i, e := range m.Events {
			want := happened[i]
			if e.Kind != want.Kind || e.Actor != want.Actor || e.Target != want.Target || e.Damage != want.Damage {
				t.Fatalf("tick %d has %+v for %+v", m.Tick, e, want)
			}
			if e.Kind == sim.Shot {
				shots++
				if !e.To().Sub(want.From.AddScaled(want.Direction, want.DistanceM)).Within(0.011) {
					t.Fatalf("the shot %+v ends at %v", want, e.To())
				}
			}
		}
		if m.Snapshot == nil {
			return
		}
		for slot, want := range f.Players {
			p := m.Snapshot.Players[slot]
			yaw, _ := p.Aim()
			wantYaw, _ := want.Aim()
			if off := (yaw - wantYaw).Signed(); !p.Feet.Metres().Sub(want.Feet).Within(0.0051) || max(off, -off) > 8 || p.State.Health != want.Health {
				t.Fatalf("tick %d shows %+v for %+v", m.Tick, p, want)
			}
		}
		for i, want := range f.Entities {
			if e := m.Snapshot.Entities[i]; e.ID != want.ID || !e.Position.Metres().Sub(want.Position).Within(0.0051) {
				t.Fatalf("tick %d shows %+v for %+v", m.Tick, e, want)
			}
		}
	})
	if err != nil || shots < 50 {
		t.Fatalf("%d shots: %v", shots, err)
	}
	if done, err := r.Verify(recording.BuildOf(nil), 0); err != nil || done != (replay.Verified{Last: 1200, Hashes: 400}) {
		t.Errorf("verified %+v: %v", done, err)
	}
}

func TestASeekFindsWhatPlayingThereWould(t *testing.T) {
	r := open(t, story(t, nil))
	played := seek(t, r, 0)
	for _, tick := range []int{0, 1, 100, 179, 180, 181, 360, 700, 1001, 1079, 1199, 1200} {
		if err := played.Advance(tick, func(*replay.Update) {}); err != nil {
			t.Fatal(err)
		}
		sought := seek(t, r, tick)
		if diff := cmp.Diff(summary(played), summary(sought)); diff != "" {
			t.Errorf("at tick %d: %s", tick, diff)
		}
		playedFrom, playedTo := played.Snapshots()
		from, to := sought.Snapshots()
		if !reflect.DeepEqual(from, playedFrom) || !reflect.DeepEqual(to, playedTo) || from.Tick != tick/3*3 || to.Tick != min(from.Tick+3, 1200) {
			t.Errorf("tick %d lies between the snapshots of %d and %d", tick, from.Tick, to.Tick)
		}
	}
	if early, late := seek(t, r, -5), seek(t, r, 1<<30); early.Tick() != 0 || late.Tick() != 1200 {
		t.Errorf("seeks beyond the ends land at %d and %d", early.Tick(), late.Tick())
	}
}

func summary(c *replay.Cursor) (lines []string) {
	s := c.State()
	for _, m := range s.Members {
		if m.Present {
			lines = append(lines, fmt.Sprint(m.Name, " ", m.Cosmetics, " team ", m.Team, " ", m.Score))
		}
	}
	for _, n := range s.Messages {
		lines = append(lines, fmt.Sprintf("%s=%q", n.Name, n.Data))
	}
	return append(lines, fmt.Sprint("over ", s.Over, " ", s.Winner))
}

func TestAReplayOfAnotherSimulationPlaysAndSaysWhyItCannotBeVerified(t *testing.T) {
	file := replaytest.New(t, "courtyard", 2).Record(t, 30, nil)
	for name, age := range map[string]func(*replay.Reader){
		"version": func(r *replay.Reader) { r.Simulation++ },
		"rules":   func(r *replay.Reader) { r.Rules += "[swimming]\nspeed=1\n" },
	} {
		r := open(t, file)
		age(r)
		if _, err := r.Verify(recording.BuildOf(nil), 0); !errors.Is(err, replay.ErrOtherVersion) {
			t.Errorf("other %s: %v", name, err)
		}
		if shown, _ := seek(t, r, 30).Snapshots(); len(shown.Players) != 2 {
			t.Errorf("other %s: the snapshot is %v", name, shown)
		}
	}
}

func TestADamagedReplayOfAnotherSimulationIsNotSaidToPlay(t *testing.T) {
	file, err := os.ReadFile("testdata/version1-inputs.srep")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := open(t, file).Verify(recording.BuildOf(nil), 0); !errors.Is(err, replay.ErrOtherVersion) {
		t.Fatalf("the whole file: %v", err)
	}
	for at := len(file) / 3; at < len(file); at += 97 {
		damaged := slices.Clone(file)
		damaged[at]++
		r, err := read(damaged)
		if err == nil {
			_, err = r.Verify(recording.BuildOf(nil), 0)
		}
		if err == nil || !strings.Contains(err.Error(), "damaged at byte") {
			t.Errorf("with byte %d changed: %v", at, err)
		}
	}
}

func TestVerifyFindsTheTickThatWasAltered(t *testing.T) {
	for what, alter := range map[string]func(*replay.Step){
		"hash":   func(s *replay.Step) { s.Inputs[1].Yaw++ },
		"events": func(s *replay.Step) { s.Events = append(s.Events, sim.Event{Kind: sim.Killed, Target: first}) },
	} {
		file := replaytest.New(t, "courtyard", 2).Record(t, 400, func(tick int, s *replay.Step) {
			if tick == 21 {
				alter(s)
			}
		})
		done, err := open(t, file).Verify(recording.BuildOf(nil), 0)
		if m, ok := errors.AsType[*replay.Mismatch](err); !ok || *m != (replay.Mismatch{Tick: 21, What: what}) || done.Last != 20 {
			t.Errorf("altered %s: verified %+v: %v", what, done, err)
		}
	}
}

func TestVerifyCanStartAtAKeyFrame(t *testing.T) {
	const key = 5 * 60 * sim.TickRate
	r := open(t, replaytest.New(t, "courtyard", 2).Record(t, key+300, nil))
	for from, want := range map[int]int{key - 1: 0, key + 10: key} {
		if done, err := r.Verify(recording.BuildOf(nil), from); err != nil || done.First != want || done.Last != key+300 {
			t.Errorf("from %d: verified %+v: %v", from, done, err)
		}
	}
}

func TestAFileCutAnywherePlaysAndVerifiesUpToItsLastWholeSegment(t *testing.T) {
	file := replaytest.New(t, "courtyard", 4).Record(t, 720, nil)
	parts := open(t, file).Sizes()
	lengths := map[int]bool{}
	for size := len(file) - 1; size >= 0; size -= 1 + min(size/8, int(parts.Segments)/40) {
		r, err := read(file[:size])
		if errors.Is(err, replay.ErrEmpty) {
			continue
		} else if err != nil || r.Whole() || r.Damage() != nil {
			t.Fatalf("cut to %d bytes: %v", size, err)
		}
		if !lengths[r.Last()] {
			if done, err := r.Verify(recording.BuildOf(nil), 0); err != nil || done.Last != r.Last() || seek(t, r, 720).Tick() != r.Last() {
				t.Errorf("cut to %d bytes: verified %+v of %d: %v", size, done, r.Last(), err)
			}
		}
		lengths[r.Last()] = true
		r.Grow(int64(size))
		if r.Whole() {
			t.Errorf("cut to %d bytes, it grew whole", size)
		}
	}
	if want := map[int]bool{180: true, 360: true, 540: true, 720: true}; !reflect.DeepEqual(lengths, want) {
		t.Errorf("the cuts left %v ticks", lengths)
	}
}

func TestAChangedByteIsNeverVerified(t *testing.T) {
	file := replaytest.New(t, "courtyard", 2).Record(t, 200, nil)
	for at := len(file) - 1; at >= 0; at -= 1 + min(len(file)-at, at)/4 {
		file[at] ^= 0x10
		r, err := read(file)
		if err == nil {
			_, err = r.Verify(recording.BuildOf(nil), 0)
		}
		if err == nil || at > 6 && !strings.Contains(err.Error(), "damaged at byte") {
			t.Errorf("byte %d of %d changed: %v", at, len(file), err)
		}
		file[at] ^= 0x10
	}
}

func TestAnnotationsAreBoundedAndTheirTextIsMadeSafe(t *testing.T) {
	file := replaytest.New(t, "courtyard", 1).Record(t, 400, func(tick int, s *replay.Step) {
		s.Annotations = []replay.Annotation{
			{Kind: replay.Message, Name: fmt.Sprint("m", tick)}, {Kind: replay.Joined, Player: first, Team: sim.TeamA, Name: "a\nb\u202e"},
			{Kind: replay.Message, Name: "long", Data: make([]byte, replay.MaxDataBytes+1)}, {Kind: replay.Joined, Player: sim.NewID(500, 1)},
		}
	})
	s := seek(t, open(t, file), 400).State()
	if len(s.Messages) != 256 || s.Messages[0].Name != "m145" || s.Members[0].Name != "a\ufffdb\ufffd" {
		t.Errorf("%d messages from %s; the name %q", len(s.Messages), s.Messages[0].Name, s.Members[0].Name)
	}
}

// This is the worst that 128 bots do: they never stop shooting. BenchmarkFullMatch gives the figures.
func TestAFullMatchTakesUnder100MBAnHour(t *testing.T) {
	const seconds = 45
	sizes := open(t, replaytest.New(t, "valley", sim.DefaultPlayers).Record(t, seconds*sim.TickRate, nil)).Sizes()
	const keyFrames = 12 * 100_000
	if hour := sizes.Map + keyFrames + (sizes.Segments+sizes.Inputs)*3600/seconds; hour > 100e6 {
		t.Errorf("an hour takes %d bytes: %+v", hour, sizes)
	}
}

func TestNoKillCountsAfterTheEnd(t *testing.T) {
	r := open(t, story(t, func(tick int, _ *replaytest.Match, s *replay.Step) {
		if tick == 1 {
			s.Annotations = append(s.Annotations, replay.Annotation{Kind: replay.Ended})
		}
	}))
	c, kills := seek(t, r, 0), 0
	err := c.Advance(r.Last(), func(m *replay.Update) {
		for _, e := range m.Events {
			if e.Kind == sim.Killed {
				kills++
			}
		}
	})
	if err != nil || kills == 0 {
		t.Fatalf("%d kills: %v", kills, err)
	}
	for _, member := range c.State().Members {
		if member.Kills != 0 || member.Deaths != 0 {
			t.Errorf("%+v", member)
		}
	}
}

func TestTheLongestPlayerNameIsRecordedWhole(t *testing.T) {
	name := strings.Repeat("कि", 32)
	r := open(t, replaytest.New(t, "courtyard", 2).Record(t, 400, func(tick int, s *replay.Step) {
		if tick == 10 {
			s.Annotations = append(s.Annotations, replay.Annotation{Kind: replay.Joined, Player: first, Team: sim.TeamA, Name: name})
		}
	}))
	for _, tick := range []int{20, r.Last()} {
		if got := seek(t, r, tick).State().Member(first).Name; got != name {
			t.Errorf("at tick %d the name is %q", tick, got)
		}
	}
}
