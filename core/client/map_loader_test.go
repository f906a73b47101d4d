package client

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/wire"
)

// A slowDisk is a store whose work waits until a test runs it. It fails the test if it is used at any other time.
type slowDisk struct {
	t       *testing.T
	waiting []func()
	running bool
	hasYard bool
	loads   int
	part    []byte
}

func onSlowDisk(t *testing.T) (*fakeServer, *slowDisk) {
	d := &slowDisk{t: t}
	background := func(work func()) { d.waiting = append(d.waiting, work) }
	return greetedWith(t, Config{Name: "test", Maps: d, Background: background}), d
}

// catchUp runs the work that waits, and lets the session take the results.
func (d *slowDisk) catchUp(f *fakeServer) {
	d.running = true
	for _, work := range d.waiting {
		work()
	}
	d.running = false
	d.waiting = nil
	f.wait(time.Millisecond)
}

func (d *slowDisk) use() {
	if !d.running {
		d.t.Error("the store was used on the session's goroutine")
	}
}

func (d *slowDisk) Load(hash [32]byte) *level.Level {
	d.use()
	d.loads++
	if !d.hasYard {
		return nil
	}
	return theYard().Load(hash)
}

func (d *slowDisk) Store([32]byte, []byte, *level.Level) {
	d.use()
	d.hasYard = true
}

func (d *slowDisk) LoadBlob([32]byte) ([]byte, bool) {
	d.use()
	return nil, false
}

func (d *slowDisk) StoreBlob([32]byte, []byte) { d.use() }

func (d *slowDisk) LoadPart([32]byte) []byte {
	d.use()
	return slices.Clone(d.part)
}

func (d *slowDisk) StorePart(_ [32]byte, offset int, data []byte) {
	d.use()
	d.part = append(d.part[:offset], data...)
}

func TestAMapIsLookedForUnpackedAndStoredInTheBackground(t *testing.T) {
	f, disk := onSlowDisk(t)
	f.say(&theYard().welcome)
	f.wait(time.Minute)
	if f.State() != Connecting {
		t.Fatalf("a slow disk leaves the session in state %d: %v", f.State(), f.Ending())
	}
	disk.catchUp(f)
	offset := 0
	for piece := range slices.Chunk(theYard().stream, wire.FragmentBytes) {
		f.say(&wire.StreamFragment{Offset: uint32(offset), Data: piece})
		offset += len(piece)
	}
	f.wait(2 * time.Minute)
	if received, total := f.Download(); f.State() != Downloading || received != offset || total != offset {
		t.Fatalf("while it is unpacked: state %d, with %d of %d bytes: %v", f.State(), received, total, f.Ending())
	}
	disk.catchUp(f)
	if f.State() != Joining || !disk.hasYard {
		t.Errorf("state %d: %v", f.State(), f.Ending())
	}
}

func TestThePartOfADownloadThatBreaksOffIsStoredInTheBackground(t *testing.T) {
	f, disk := onSlowDisk(t)
	f.say(&theYard().welcome)
	disk.catchUp(f)
	f.say(&wire.StreamFragment{Data: theYard().stream[:100]})
	f.Leave()
	disk.catchUp(f)
	if !bytes.Equal(disk.part, theYard().stream[:100]) {
		t.Errorf("%d bytes were stored", len(disk.part))
	}
}

func TestALoadThatOutlastsItsMatchServesOnlyAMatchOnTheSameMap(t *testing.T) {
	for _, sameMap := range []bool{true, false} {
		f, disk := onSlowDisk(t)
		disk.hasYard = true
		next := theYard().welcome
		f.say(&next)
		if !sameMap {
			next.MapHash[0]++
		}
		for range 5 {
			next.Match++
			f.say(&next)
		}
		if len(disk.waiting) != 1 {
			t.Fatalf("%d maps load at once", len(disk.waiting))
		}
		disk.catchUp(f)
		disk.catchUp(f)
		wantState, wantLoads := Downloading, 2
		if sameMap {
			wantState, wantLoads = Joining, 1
		}
		if f.State() != wantState || disk.loads != wantLoads {
			t.Errorf("same map %v: state %d after %d loads: %v", sameMap, f.State(), disk.loads, f.Ending())
		}
	}
}
