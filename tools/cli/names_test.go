//go:build cgo && unix

package cli

import (
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
)

func TestAnAdminKicksTheOneTheyNameAndEveryNameIsShownWhole(t *testing.T) {
	binary := buildServer(t)
	t.Chdir(t.TempDir())
	h := host(t, binary, "--record", "match.srep")
	longest := strings.Repeat("कि", 32)
	var guests []guest
	for _, name := range []string{"Ann", "Ann\u00a0", "\u0410nn", longest} {
		guests = append(guests, h.join(dial.Options{Name: name}))
	}
	ann := guests[0]
	spaced := guests[1]
	cyrillic := guests[2]
	long := guests[3]
	shown := []string{`Ann \(2\)`, "\u0410nn \\(3\\)", longest}
	var status string
	long.until("the query shows all four", func() bool {
		time.Sleep(100 * time.Millisecond) // stay under the rate limit on queries
		_, status, _ = salient("status", h.address)
		return strings.Contains(status, "4 of 128")
	})
	wantAll(t, status, shown...)
	wantAll(t, h.do("players"), shown...)

	h.do("kick", "Ann (2)")
	spaced.wantEnding("")
	h.do("kick", "Ann")
	ann.wantEnding("")
	h.do("kick", longest)
	long.wantEnding("")
	cyrillic.until("the others have gone", func() bool { return len(cyrillic.Session().Roster()) == 1 })
	if slices.ContainsFunc([]guest{ann, spaced, long}, func(g guest) bool { return g.Session().Ending().Reason != client.Dismissed }) {
		t.Error("one of them ended for another reason")
	}

	if err := h.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	_ = h.Wait() // the replay shows whether it stopped cleanly
	_, exported, stderr := salient("replay", "export", "match.srep")
	wantAll(t, exported+stderr, shown...)
}
