//go:build cgo

package server_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/ops/stream"
)

func TestADeathIsOnDiskWithItsTickInTheReplayWhileOneWebhookHangs(t *testing.T) {
	posted, release := make(chan string, 16), make(chan struct{})
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.URL.Path == "/hangs" {
			<-release
		} else {
			posted <- string(body)
		}
	}))
	defer receiver.Close()
	folder := t.TempDir()
	s := start(t, server.Config{State: folder, Record: filepath.Join(folder, "match.srep"), Webhooks: []server.Webhook{
		{URL: receiver.URL + "/hangs", Events: []string{"join"}}, {URL: receiver.URL, Events: []string{"kill"}},
	}})
	conn := visit(t, s, dial.Options{})
	id := conn.Session().ID()
	stepUntil(t, conn, func() bool {
		p := s.Frame().Player(id)
		return p != nil && p.Alive() && s.Teleport(id, p.Feet.Raised(40)) == nil
	})
	stepUntil(t, conn, func() bool { return len(posted) > 0 })
	if post := <-posted; !strings.Contains(post, `kill fall -\u003e \"visitor\"`) {
		t.Errorf("the webhook got %s", post)
	}
	close(release)
	must(t, s.Close())

	file, err := os.ReadFile(filepath.Join(folder, "evidence", "0", "0000000000000001.jsonl"))
	must(t, err)
	var story []string
	var death stream.Record
	for _, line := range slices.Collect(bytes.Lines(file))[1:] {
		var r stream.Record
		must(t, json.Unmarshal(line, &r))
		story = append(story, strings.TrimSpace(string(r.Kind)+" "+r.Action))
		if r.Kind == evidence.Kill {
			death = r
		}
	}
	if want := []string{"match loaded", "server started", "join", "kill fall", "leave", "server stopped"}; !slices.Equal(story, want) {
		t.Fatalf("the evidence has %q", story)
	}
	if !death.Target.Address.IsLoopback() || !strings.HasPrefix(death.Target.Identity, "key:") {
		t.Errorf("the death is of %+v", death.Target)
	}

	recorded, err := os.ReadFile(filepath.Join(folder, death.Replay))
	must(t, err)
	reader, err := replay.Open(bytes.NewReader(recorded), int64(len(recorded)))
	must(t, err)
	cursor, err := reader.Seek(int(death.Tick) - 1)
	must(t, err)
	found := false
	must(t, cursor.Advance(int(death.Tick), func(u *replay.Update) {
		found = slices.ContainsFunc(u.Events, func(e replay.Event) bool { return e.Kind == sim.Killed && e.Target == death.Target.ID })
	}))
	if !found {
		t.Errorf("tick %d of %s has no such death", death.Tick, death.Replay)
	}
}
