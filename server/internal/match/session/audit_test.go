//go:build cgo

package session_test

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/session"
)

type hashFunc func(ctx context.Context, path string) ([32]byte, error)

func (f hashFunc) Hash(ctx context.Context, path string) ([32]byte, error) { return f(ctx, path) }

func having(resources client.Resources) func(*dial.Options) {
	return func(o *dial.Options) { o.Resources = resources }
}

func audited(t *testing.T, list manifest.Manifest) setup {
	return setup{level: field(t, 10), configure: func(c *session.Config) { c.Manifest = list }}
}

func TestARefusalNamesTheFileThatIsChangedOrMissing(t *testing.T) {
	long := "z/" + strings.Repeat("ü", manifest.MaxPathBytes/2-1)
	files := fstest.MapFS{long: {Data: []byte("last")}}
	for i := range 100 {
		files[fmt.Sprintf("walls/%d.png", i)] = &fstest.MapFile{Data: []byte{byte(i)}}
	}
	list, err := manifest.Files{FS: files}.Scan(t.Context(), nil)
	check(t, err)
	withBackgroundJobs(t, audited(t, list), func(t *testing.T, m *match) {
		var encoder wire.Encoder
		m.outbound = func(_ transport.Peer, message wire.Message) bool {
			_, data := encoder.Encode(message)
			if hash := list[long]; bytes.Contains(data, hash[:8]) {
				t.Errorf("%T gives a hash away", message)
			}
			return true
		}
		for want, change := range map[string]func(fstest.MapFS){
			`the file "walls/77.png" differs from the server's`:    func(f fstest.MapFS) { f["walls/77.png"] = f["walls/78.png"] },
			`the file "` + long + `" is missing or cannot be read`: func(f fstest.MapFS) { delete(f, long) },
		} {
			changed := maps.Clone(files)
			change(changed)
			p := m.connect(typical, having(manifest.Files{FS: changed}))
			m.run(3 * time.Second)
			if p.Ending() == nil || *p.Ending() != (client.Ending{Reason: client.BadResource, Text: want}) || p.count(client.Entered) != 0 {
				t.Errorf("got %v, want %s", p.Ending(), want)
			}
		}
		bare := m.connect(typical)
		m.run(3 * time.Second)
		if bare.Ending() == nil || !strings.Contains(bare.Ending().Text, `"walls/0.png" is missing`) {
			t.Errorf("with no resources: %v", bare.Ending())
		}
		files["extra"] = &fstest.MapFile{}
		m.join(typical, having(manifest.Files{FS: files}))
	})
}

func TestACrowdGetsThroughTheLargestManifest(t *testing.T) {
	list := manifest.Manifest{}
	for i := range manifest.MaxPaths {
		list[fmt.Sprint(i)] = [32]byte{byte(i), byte(i >> 8)}
	}
	withBackgroundJobs(t, audited(t, list), func(t *testing.T, m *match) {
		for range 20 {
			m.connect(typical, having(hashFunc(func(_ context.Context, path string) ([32]byte, error) { return list[path], nil })))
		}
		m.until("all are in", 30*time.Second, func() bool { return m.server.Counters().Players == 20 })
		t.Logf("all in after %v", m.now)
	})
}

func TestSlowHashingKeepsTheConnectionUpToALimit(t *testing.T) {
	withBackgroundJobs(t, audited(t, manifest.Manifest{"game.pck": {1}}), func(t *testing.T, m *match) {
		finish, cancelled := make(chan struct{}), 0
		slow := having(hashFunc(func(ctx context.Context, _ string) ([32]byte, error) {
			select {
			case <-finish:
			case <-ctx.Done():
				cancelled++
			}
			return [32]byte{1}, nil
		}))
		p := m.connect(typical, slow)
		m.run(100 * time.Second)
		if p.State() != client.Joining {
			t.Fatalf("state %d: %v", p.State(), p.Ending())
		}
		close(finish)
		m.until("the player is in", 2*time.Second, func() bool { return p.State() == client.Playing })
		p.Leave()

		finish = make(chan struct{})
		p = m.connect(typical, slow)
		m.run(123 * time.Second)
		if p.Ending() == nil || p.Ending().Reason != client.TimedOut || cancelled != 1 {
			t.Errorf("ending: %v; %d cancelled", p.Ending(), cancelled)
		}
	})
}

func TestAProofCannotBeSkippedOrBorrowed(t *testing.T) {
	withBackgroundJobs(t, audited(t, manifest.Manifest{"a": {1}}), func(t *testing.T, m *match) {
		var overheard wire.Proof
		m.inbound = func(_ transport.Event, message wire.Message) bool {
			if proof, ok := message.(*wire.Proof); ok {
				overheard.Digests = slices.Clone(proof.Digests)
			}
			return true
		}
		m.join(delayed, having(hashFunc(func(context.Context, string) ([32]byte, error) { return [32]byte{1}, nil })))
		m.inbound = nil
		raw := m.connectRaw()
		raw.say(&wire.Hello{Protocol: wire.Protocol, Simulation: sim.Version, Game: wire.IdentifyGame(nil), Name: "raw"})
		raw.say(&wire.Ready{MapHash: raw.welcome.MapHash})
		raw.say(&wire.Proof{})
		raw.say(&overheard)
		if m.server.Counters().Players != 1 || raw.goodbye == nil || raw.goodbye.Reason != schema.ReasonResourceMismatch {
			t.Errorf("%+v; goodbye: %+v", m.server.Counters(), raw.goodbye)
		}
	})
}

func TestAServerCannotAskForAFileOutsideTheRoot(t *testing.T) {
	withBackgroundJobs(t, audited(t, manifest.Manifest{"a": {}}), func(t *testing.T, m *match) {
		for _, path := range []string{"../secret", "a/../../secret", "/secret", `..\secret`, "C:secret", "user://secret", ".. /secret", ""} {
			var encoder wire.Encoder
			m.outbound = func(to transport.Peer, message wire.Message) bool {
				_, ok := message.(*wire.Audit)
				if ok {
					encoder.Send(m.host, to, &wire.Audit{Paths: []string{"a", path}})
				}
				return !ok
			}
			p := m.connect(delayed, having(hashFunc(func(_ context.Context, path string) ([32]byte, error) {
				t.Errorf("hashed %q", path)
				return [32]byte{}, nil
			})))
			m.run(time.Second)
			if p.Ending() == nil || !strings.Contains(p.Ending().Text, "the server's manifest: the path") {
				t.Errorf("%q: %v", path, p.Ending())
			}
		}
	})
}
