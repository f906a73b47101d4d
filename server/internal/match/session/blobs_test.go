//go:build cgo

package session_test

import (
	"bytes"
	"crypto/sha256"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/server/internal/match/session"
)

// withBackgroundJobs runs a match whose virtual time waits for the clients' background work.
func withBackgroundJobs(t *testing.T, s setup, play func(t *testing.T, m *match)) {
	synctest.Test(t, func(t *testing.T) {
		m := newMatch(t, s)
		m.onTick = func(*sim.Frame) { synctest.Wait() }
		play(t, m)
	})
}

func offering(blobs map[string][]byte) func(*session.Config) {
	return func(c *session.Config) { c.Blobs = blobs }
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(data)
	return data
}

// rubble is a map that takes a while to download.
func rubble(t testing.TB) *level.Level { return rubbleOf(t, 8000) }

func rubbleOf(t testing.TB, triangles int) *level.Level {
	source := level.Source{Name: "rubble", Spawns: []level.Spawn{{}}}
	random := geom.Random(1)
	for range triangles {
		at := geom.V(random.Between(-500, 500), random.Between(-9, -2), random.Between(-500, 500))
		source.Faces = append(source.Faces, level.Face{Triangle: geom.Triangle{A: at, B: at.Add(geom.V(0, 0, 1)), C: at.Add(geom.V(1, 0, 0))}})
	}
	l, err := level.Bake(source)
	check(t, err)
	return l
}

// meterStreams counts the bytes of all streams that the server sends.
func (m *match) meterStreams() *int {
	sent := new(int)
	m.outbound = func(_ transport.Peer, message wire.Message) bool {
		if fragment, ok := message.(*wire.StreamFragment); ok {
			*sent += len(fragment.Data)
		}
		return true
	}
	return sent
}

// fetch gets the first blob.
func (m *match) fetch(p *player) client.Blob {
	m.t.Helper()
	check(m.t, p.Fetch(p.Blobs()[0].Name))
	m.until("the blob is there", 2*time.Minute, func() bool { return p.Blobs()[0].State != client.BlobFetching })
	return p.Blobs()[0]
}

func caching(folder string) func(*dial.Options) {
	return func(o *dial.Options) { o.Maps = dial.NewMapCache(folder) }
}

func TestABlobTakesOnlyWhatPlayLeavesOver(t *testing.T) {
	data := noise(150_000)
	withBackgroundJobs(t, setup{level: courtyard(t), configure: offering(map[string][]byte{"skin": data})}, func(t *testing.T, m *match) {
		m.joinBots(16, typical)
		m.run(time.Second)
		p := m.players[0]
		gauge := m.gauge(p)
		began := m.now
		last := 0
		check(t, p.Fetch("skin"))
		for p.Blobs()[0].State == client.BlobFetching && m.now < time.Minute {
			m.run(time.Second)
			if b := p.Blobs()[0]; b.ReceivedBytes <= last || b.ReceivedBytes > b.TotalBytes {
				t.Fatalf("from %d to %d of %d bytes in a second", last, b.ReceivedBytes, b.TotalBytes)
			}
			last = p.Blobs()[0].ReceivedBytes
		}
		kbps, hz := gauge()
		t.Logf("%d bytes in %v, at %.1f kbps in all and %.1f snapshots a second", len(data), m.now-began, kbps, hz)
		if !bytes.Equal(p.Blobs()[0].Data, data) || kbps > 190 || hz < 19 {
			t.Errorf("state %d: %v", p.Blobs()[0].State, p.Blobs()[0].Err)
		}
	})
}

func TestBlobsComeInTurnAndThenFromTheCacheUnderNoNameOfTheServers(t *testing.T) {
	next, outer := field(t, 20), t.TempDir()
	folder := filepath.Join(outer, "cache")
	blobs := map[string][]byte{"../escape": noise(5000), "empty": {}, "next map": next.Encode(), "zeros": make([]byte, 20<<20)}
	withBackgroundJobs(t, setup{level: field(t, 10), configure: offering(blobs)}, func(t *testing.T, m *match) {
		for _, cached := range []bool{false, true} {
			p := m.join(typical, caching(folder))
			sent := m.meterStreams()
			for _, b := range p.Blobs() {
				check(t, p.Fetch(b.Name))
				check(t, p.Fetch(b.Name))
			}
			m.run(4 * time.Second)
			for _, b := range p.Blobs() {
				if b.State != client.BlobFetched || !bytes.Equal(b.Data, blobs[b.Name]) {
					t.Errorf("%s is in state %d: %v", b.Name, b.State, b.Err)
				}
			}
			if err := p.Fetch("other"); err == nil || len(p.Blobs()) != 4 || (*sent == 0) != cached {
				t.Errorf("%d bytes were sent; an unknown name gave %v", *sent, err)
			}
		}
	})
	if beside, _ := os.ReadDir(outer); len(beside) != 1 {
		t.Errorf("beside the cache: %v", beside)
	}
	m := newMatch(t, setup{level: next})
	sent := m.meterStreams()
	m.join(typical, caching(folder))
	if *sent != 0 {
		t.Error("a map that came as a blob was downloaded again")
	}
}

func TestABlobGoesOnFromWhereItBrokeOff(t *testing.T) {
	data := noise(120_000)
	for _, folder := range []string{"", t.TempDir()} {
		withBackgroundJobs(t, setup{level: field(t, 10), configure: offering(map[string][]byte{"b": data})}, func(t *testing.T, m *match) {
			m.maps = dial.NewMapCache(folder)
			p := m.join(typical)
			check(t, p.Fetch("b"))
			m.until("half is there", time.Minute, func() bool { return p.Blobs()[0].ReceivedBytes > 70_000 })
			before := p.Blobs()[0]
			p.Leave()
			if p.Blobs()[0].State != client.BlobFailed {
				t.Error("the blob still seems to be coming")
			}
			if folder != "" {
				m.maps = dial.NewMapCache(folder) // as in a new process
			}
			p = m.join(typical, returning(p))
			sent := m.meterStreams()
			if b := m.fetch(p); !bytes.Equal(b.Data, data) || *sent != before.TotalBytes-before.ReceivedBytes {
				t.Errorf("%d of %d bytes were held, and %d more sent: %v", before.ReceivedBytes, before.TotalBytes, *sent, b.Err)
			}
		})
	}
}

func TestAMapGoesOnFromWhereItBrokeOff(t *testing.T) {
	m := newMatch(t, setup{level: rubble(t)})
	folder := t.TempDir()
	p := m.connect(typical, caching(folder))
	m.until("some is there", time.Minute, func() bool {
		received, _ := p.Download()
		return received > 50_000
	})
	p.link.SetConditions(netsim.Conditions{Loss: 1})
	held, total := p.Download()
	p.Leave()
	m.run(12 * time.Second)
	sent := m.meterStreams()
	m.join(typical, caching(folder))
	if *sent != total-held {
		t.Errorf("%d of %d bytes were held, and %d more sent", held, total, *sent)
	}
	if files, _ := filepath.Glob(filepath.Join(folder, "*")); len(files) != 1 || filepath.Ext(files[0]) != ".smap" {
		t.Errorf("the cache holds %v", files)
	}
}

func TestADamagedPartCostsOnlyAFreshStart(t *testing.T) {
	l, data := rubble(t), noise(9000)
	for _, junk := range [][]byte{[]byte("junk"), make([]byte, 1<<20)} {
		withBackgroundJobs(t, setup{level: l, configure: offering(map[string][]byte{"b": data})}, func(t *testing.T, m *match) {
			m.maps.StorePart(sha256.Sum256(l.Encode()), 0, junk)
			m.maps.StorePart(sha256.Sum256(data), 0, junk)
			if b := m.fetch(m.join(typical)); !bytes.Equal(b.Data, data) {
				t.Error(b.Err)
			}
		})
	}
}

func TestABlobThatDoesNotMatchItsHashFailsAndPlayGoesOn(t *testing.T) {
	data := noise(3000)
	withBackgroundJobs(t, setup{level: field(t, 10), configure: offering(map[string][]byte{"b": data})}, func(t *testing.T, m *match) {
		p := m.join(typical)
		var encoder wire.Encoder
		m.outbound = func(to transport.Peer, message wire.Message) bool {
			fragment, ok := message.(*wire.StreamFragment)
			if ok {
				fragment.Data[len(fragment.Data)/2]++
				encoder.Send(m.host, to, fragment)
			}
			return !ok
		}
		if b := m.fetch(p); b.State != client.BlobFailed || b.Data != nil || !strings.Contains(b.Err.Error(), `blob "b"`) {
			t.Errorf("%+v", b)
		}
		m.outbound = nil
		if b := m.fetch(p); !bytes.Equal(b.Data, data) {
			t.Errorf("the second try: %v", b.Err)
		}
	})
}

func TestRequestsOutsideAStreamAreRefused(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10), configure: offering(map[string][]byte{"b": noise(100)})})
	raw, sent := m.joinRaw(), m.meterStreams()
	for _, request := range []wire.StreamRequest{
		{Stream: 2, Start: true}, {Stream: 1, Start: true, ReceivedBytes: 1<<32 - 1}, {Stream: 1, ReceivedBytes: 1 << 20}, {Stream: 1},
	} {
		raw.say(&request)
	}
	if got := m.server.Counters().Malformed; got != 4 || *sent != 0 {
		t.Errorf("%d were refused, and %d bytes sent", got, *sent)
	}
}
