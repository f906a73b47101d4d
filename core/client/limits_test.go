package client

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/alloctest"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

func (f *fakeServer) welcomeWith(change func(*wire.Welcome)) {
	welcome := theYard().welcome
	change(&welcome)
	f.say(&welcome)
}

// sendMap welcomes the client to a stream, which is said to hold a file.
func (f *fakeServer) sendMap(stream, file []byte) {
	f.welcomeWith(func(w *wire.Welcome) {
		w.MapHash = sha256.Sum256(file)
		w.MapStreamBytes = len(stream)
		w.MapFileBytes = len(file)
	})
	for at := 0; at < len(stream); at += wire.FragmentBytes {
		f.say(&wire.StreamFragment{Offset: uint32(at), Data: stream[at:min(at+wire.FragmentBytes, len(stream))]})
	}
}

// zeros returns a Zstandard frame of some blocks of 128 KiB, each in four bytes, with a window of 2^log bytes.
func zeros(blocks, log int) []byte {
	return slices.Concat([]byte{0x28, 0xb5, 0x2f, 0xfd, 0, byte(log-10) << 3}, bytes.Repeat([]byte{2, 0, 0x10, 0}, blocks), []byte{1, 0, 0})
}

func TestABadServerEndsTheSessionSoonCheaplyAndWithAReason(t *testing.T) {
	megabyte := make([]byte, 1<<20)
	for _, c := range []struct {
		reason Reason
		text   string
		within time.Duration
		// server acts as the server, and is called once a second.
		server func(f *fakeServer, second int)
	}{
		{BadMap, "bytes of map; the limit is", 0, func(f *fakeServer, _ int) {
			f.welcomeWith(func(w *wire.Welcome) { w.MapStreamBytes = level.MaxFileBytes + 1 })
		}},
		{BadMap, "bytes of packed map; the limit is", 0, func(f *fakeServer, _ int) {
			f.welcomeWith(func(w *wire.Welcome) { w.MapStreamBytes = level.MaxFileBytes })
		}},
		{BadMap, "bytes of unpacked map; the limit is", 0, func(f *fakeServer, _ int) {
			f.welcomeWith(func(w *wire.Welcome) { w.MapFileBytes = level.MaxFileBytes })
		}},
		{BadMap, "body.radius_m", 0, func(f *fakeServer, _ int) {
			welcome := theYard().welcome
			welcome.Rules.Body.RadiusM = float32(math.NaN())
			channel, data := f.writer.Encode(&welcome)
			f.sayRaw(channel, bytes.Replace(data, []byte("=NaN"), []byte("=nan"), 1))
		}},
		{BadMap, "rules:", 0, func(f *fakeServer, _ int) {
			channel, data := f.writer.Encode(&theYard().welcome)
			f.sayRaw(channel, bytes.Replace(data, []byte("kill_depth_m"), []byte(`"\u001b\n\r"`), 1))
		}},
		// 2 GiB of zeros, said to be the first megabyte of them, which is no map; and a frame that asks for a window of 1
		// GiB.
		{BadMap, `the server's map "yard"`, 0, func(f *fakeServer, _ int) { f.sendMap(zeros(1<<14, 23), megabyte) }},
		{BadMap, "does not decompress", 0, func(f *fakeServer, _ int) { f.sendMap(zeros(8, 30), megabyte) }},
		{BadMap, "does not match its hash", 0, func(f *fakeServer, _ int) { f.sendMap(zeros(8, 23), []byte("another")) }},
		{TimedOut, "stopped sending", 16 * time.Second, func(f *fakeServer, second int) {
			if second == 0 {
				f.welcomeWith(func(w *wire.Welcome) {
					w.MapStreamBytes = level.MaxFileBytes
					w.MapFileBytes = level.MaxFileBytes
					w.MapHash = wire.Hash{}
				})
			}
			f.say(&wire.StreamFragment{Offset: math.MaxUint32, Data: []byte{1}})
		}},
		{TimedOut, "the map comes too slowly", 61 * time.Second, func(f *fakeServer, second int) {
			if second == 0 {
				f.welcomeWith(func(w *wire.Welcome) {
					w.MapStreamBytes = 1 << 20
					w.MapFileBytes = 1 << 20
					w.MapHash = wire.Hash{}
				})
			}
			f.say(&wire.StreamFragment{Offset: uint32(second), Data: []byte{1}})
		}},
		{TimedOut, "the map and the rules do not allow", 16 * time.Second, func(f *fakeServer, second int) {
			if second == 0 {
				f.say(&theYard().welcome)
			}
			f.frame.Players[0].Feet.X = float32(math.NaN())
			f.encoder.Forget()
			f.say(f.nextSnapshot())
		}},
		{Dismissed, "more than 2 matches a second", 0, func(f *fakeServer, _ int) {
			for i := range matchBurst + 1 {
				f.welcomeWith(func(w *wire.Welcome) { w.Match = sim.Tick(i % 2) })
			}
		}},
		{BadResource, "manifest", 0, func(f *fakeServer, _ int) { f.say(&wire.Audit{Paths: []string{"../\x1b[2J"}}) }},
		{BadMap, "a\ufffdb", 0, func(f *fakeServer, _ int) { f.dropUnreadable(0, schema.KindWelcome, errors.New("a\nb")) }},
		{Dismissed, "no reason", 0, func(f *fakeServer, _ int) { f.say(&wire.Goodbye{Reason: 200}) }},
	} {
		f := greeted(t, theYard())
		allocated := alloctest.Bytes(func() {
			for second := 0; f.State() != Closed && f.now <= c.within; second++ {
				c.server(f, second)
				f.wait(time.Second)
			}
		})
		f.checkFrame()
		if f.State() != Closed || f.Ending().Reason != c.reason || !strings.Contains(f.Ending().Text, c.text) || allocated > 40<<20 {
			t.Errorf("want %q within %v; got %v after allocating %d MiB", c.text, c.within, f.Ending(), allocated>>20)
		}
	}
}

func TestASlowMapThatKeepsComingIsWaitedFor(t *testing.T) {
	f := greeted(t, nil)
	f.welcomeWith(func(w *wire.Welcome) {
		w.MapStreamBytes = 1 << 20
		w.MapFileBytes = 1 << 20
	})
	for second := range 300 {
		f.say(&wire.StreamFragment{Offset: uint32(second * wire.FragmentBytes), Data: make([]byte, wire.FragmentBytes)})
		f.wait(time.Second)
	}
	if f.State() != Downloading {
		t.Error(f.Ending())
	}
}

func TestFloodsThatNoOneReadsAreKeptUpToALimit(t *testing.T) {
	f := inTheYard(t, theYard())
	events := wire.Events{Events: slices.Repeat([]wire.Event{{Kind: schema.EventKindKilled}}, wire.MaxEvents)}
	notes := wire.Notes{Notes: slices.Repeat([]wire.Note{{Kind: schema.NoteKindChat, Data: []byte("hi")}}, wire.MaxNotes)}
	for range 2 * maxWaitingEvents / wire.MaxEvents {
		f.say(&events)
	}
	for range 2 * maxWaitingEvents / wire.MaxNotes {
		f.say(&notes)
	}
	for range 2 * maxSnapshotsPerUpdate {
		f.say(f.nextSnapshot())
	}
	for range 10 {
		f.leaveMatch()
	}
	messages := f.Messages()
	if last := messages[len(messages)-1]; len(messages) != maxWaitingMessages+1 || last.Count != 2*maxWaitingEvents-maxWaitingMessages {
		t.Errorf("%d messages, the last being %+v", len(messages), last)
	}
	if kept := len(f.Events()); kept != maxWaitingEvents+1 || f.Stats().Snapshots != maxSnapshotsPerUpdate {
		t.Errorf("%d events, and %d snapshots", kept, f.Stats().Snapshots)
	}
}

func TestOnlyTheNearestOfAHeapArePredicted(t *testing.T) {
	for kind, limit := range map[sim.EntityKind]int{sim.Vehicle: maxPredictedVehicles, sim.Buildable: maxPredictedEntities} {
		f := inTheYard(t, theYard())
		f.frame.Entities = nil
		for i := range limit + 100 {
			at := geom.V(0.01*float32(i%600), 0.01*float32(1+i/600), 0)
			f.frame.Entities = append(f.frame.Entities, sim.Entity{ID: sim.NewID(2000+i, 1), Kind: kind, Position: at, Rotation: geom.Quat{W: 1}, Health: 9})
		}
		vehicle := &f.frame.Entities[len(f.frame.Entities)-1]
		vehicle.Kind = sim.Vehicle
		f.frame.Players[0].Carrier = vehicle.ID
		for range 60 {
			f.receiveSnapshot(f.now, f.nextSnapshot())
		}
		decoded := f.snapshots.Snapshot(f.frame.Tick)
		frame := f.predictor.baseFrame(decoded)
		if n := len(frame.Entities); len(decoded.Entities) != limit+100 || n > limit+1 || n < limit-3 || frame.Entity(vehicle.ID) == nil || frame.Entities[0].ID.Slot() != 2000 {
			t.Errorf("%d of %d entities of kind %d are predicted", n, len(decoded.Entities), kind)
		}
	}
}

func TestTheStateOfAMatchHasRealTeamsAndPlainText(t *testing.T) {
	f := inTheYard(t, theYard())
	for _, state := range []string{`{"mode":"a\u001b","phase":"\n"}`, `{"winner":3}`, `{"holds":[{"taker":9}]}`} {
		f.say(&wire.Notes{Notes: []wire.Note{{Kind: schema.NoteKindGame, Name: match.StateMessage, Data: []byte(state)}}})
	}
	f.checkFrame()
	if f.Match().Mode != "a\ufffd" || f.Stats().Malformed != 2 {
		t.Errorf("%+v, with %d malformed", f.Match(), f.Stats().Malformed)
	}
}

// An oversizedStore has one large file under every hash.
type oversizedStore struct {
	*yard
	noStore
}

func (oversizedStore) LoadBlob([32]byte) ([]byte, bool) { return make([]byte, 1<<20), true }

func TestABlobIsNoLargerThanItsOffer(t *testing.T) {
	bomb := zeros(400, 23)
	f := inTheYard(t, oversizedStore{yard: theYard()})
	f.say(&wire.Offers{Offers: []wire.Offer{{Name: "bomb", Hash: sha256.Sum256(make([]byte, 9)), StreamBytes: len(bomb), FileBytes: 9}}})
	allocated := alloctest.Bytes(func() {
		if err := f.Fetch("bomb"); err != nil {
			t.Fatal(err)
		}
		f.wait(0)
		f.say(&wire.StreamFragment{Data: bomb[:1000]})
		f.say(&wire.StreamFragment{Offset: 1000, Data: bomb[1000:]})
		f.wait(0)
	})
	if blob := f.Blobs()[0]; blob.State != BlobFetched || len(blob.Data) != 9 || allocated > 20<<20 {
		t.Errorf("%d bytes and %v, after allocating %d MiB", len(blob.Data), blob.Err, allocated>>20)
	}
}
