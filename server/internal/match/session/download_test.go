//go:build cgo

package session_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/mode"
)

func withNoCache(o *dial.Options) { o.Maps = nil }

func TestABuiltInMapIsNeverDownloaded(t *testing.T) {
	m := newMatch(t, setup{level: courtyard(t)})
	sent := m.meterStreams()
	m.join(typical, withNoCache)
	if *sent != 0 {
		t.Errorf("%d bytes were sent", *sent)
	}
}

func TestAMapThatCameWithTheGameIsNotDownloadedButAnotherOfItsNameIs(t *testing.T) {
	bare, err := field(t, 10).WithSpawns(nil)
	check(t, err)
	path := filepath.Join(t.TempDir(), "bare.smap")
	check(t, os.WriteFile(path, bare.Encode(), 0o644))
	opened, err := maps.Open(path, rules.Default())
	check(t, err)
	for name, c := range map[string]struct {
		served, shipped *level.Level
		downloads       bool
	}{
		"the same":                    {served: field(t, 10), shipped: field(t, 10)},
		"one that gets spawn points":  {served: opened, shipped: bare},
		"an older bake, of that size": {served: field(t, 10), shipped: field(t, 11), downloads: true},
	} {
		m := newMatch(t, setup{level: c.served})
		sent := m.meterStreams()
		files := fstest.MapFS{"a.smap": {Data: make([]byte, len(c.served.Encode()))}, "levels/deep/renamed.SMAP": {Data: c.shipped.Encode()}}
		p := m.join(typical, func(o *dial.Options) { o.MapFiles = files })
		if (*sent > 0) != c.downloads || !bytes.Equal(p.Level().Encode(), c.served.Encode()) {
			t.Errorf("%s: %d bytes were sent, or the client has another map", name, *sent)
		}
	}
}

func TestTheFirstOfACrowdWithoutTheMapPlaysWithinTenSeconds(t *testing.T) {
	m := newMatch(t, setup{level: rubbleOf(t, 180_000)}) // a download as large as that of the valley map
	for range sim.DefaultPlayers {
		m.connect(typical, withNoCache)
	}
	m.until("the first plays", 10*time.Second, func() bool {
		return slices.ContainsFunc(m.players, func(p *player) bool { return p.State() == client.Playing })
	})
	_, total := m.players[len(m.players)-1].Download()
	t.Logf("the first plays after %v, with a download of %d bytes", m.now, total)
	if total < 3_000_000 {
		t.Errorf("the download is only %d bytes", total)
	}
	if listed := len(m.server.Players()) + len(m.server.Loading()); listed != sim.DefaultPlayers {
		t.Errorf("%d are listed", listed)
	}
}

// newSlowServer serves a map of 150 KB at 1 Mbps, so each download takes 1.3 s.
func newSlowServer(t *testing.T) *direct {
	world, err := game.NewWorld(rubble(t), rules.Default(), 1)
	check(t, err)
	t.Cleanup(world.Close)
	arena, err := session.NewArena(world, 1, mode.Builtin()[0], mode.DefaultSettings())
	check(t, err)
	return newDirect(t, stage{arena}, func(c *session.Config) { c.DownloadMbps = 1 })
}

// download connects an honest client that has no map.
func (d *direct) download(machine int) *caller {
	c := d.call(machine)
	var err error
	c.Session, err = client.NewSession(client.Config{Name: fmt.Sprint("caller ", c.peer)}, uplink{c})
	check(d.t, err)
	c.Handle(d.now, transport.Event{Kind: transport.Connected, Peer: c.peer})
	return c
}

// awaitAll returns the callers in the order in which they got the map. Each then leaves.
func (d *direct) awaitAll(callers []*caller) (order []*caller) {
	d.t.Helper()
	for end := d.now + 5*time.Minute; len(order) < len(callers); d.tick() {
		for _, c := range callers {
			switch {
			case slices.Contains(order, c):
			case c.State() == client.Closed || c.Stats().Malformed > 0 || d.now > end:
				d.t.Fatalf("after %v, caller %d is in state %d with %d malformed: %v", d.now, c.peer, c.State(), c.Stats().Malformed, c.Ending())
			case c.State() >= client.Joining:
				order = append(order, c)
				c.Leave()
			}
		}
	}
	return order
}

func TestDownloadsKeepToTheRateAndNoOneTimesOutInTheQueue(t *testing.T) {
	d := newSlowServer(t)
	var callers []*caller
	for machine := range 60 {
		callers = append(callers, d.download(machine))
	}
	d.run(time.Second)
	last := callers[len(callers)-1]
	firstPlace := last.DownloadPlace()
	d.run(10 * time.Second)
	if place := last.DownloadPlace(); firstPlace != 59 || place < 49 || place > 53 {
		t.Errorf("the last was told the place %d, and 10 s later %d", firstPlace, place)
	}
	received := func() (total int) {
		for _, c := range callers {
			bytes, _ := c.Download()
			total += bytes
		}
		return total
	}
	for range 60 {
		before := received()
		d.tick()
		if step := received() - before; step > 1_000_000/8/sim.TickRate+wire.FragmentBytes {
			t.Fatalf("%d bytes came in one tick", step)
		}
	}
	_, mapBytes := last.Download()
	if !slices.Equal(d.awaitAll(callers), callers) {
		t.Error("they were not served in the order in which they came")
	}
	// The last client waits longer than any time-out for a stalled download.
	if mbps := float64(len(callers)*mapBytes) * 8 / 1e6 / d.now.Seconds(); d.now < 70*time.Second || mbps > 1 || mbps < 0.85 {
		t.Errorf("all took %v, at %.2f Mbps", d.now, mbps)
	}
}

func TestOneAddressWithManyDownloadsDelaysAnotherByOne(t *testing.T) {
	d := newSlowServer(t)
	var callers []*caller
	for _, machine := range []int{1, 1, 1, 1, 1, 1, 2} {
		callers = append(callers, d.download(machine))
	}
	if place := slices.Index(d.awaitAll(callers), callers[6]); place != 1 {
		t.Errorf("the other address was served after %d", place)
	}
}

func TestAStalledDownloadHoldsUpNoOneAndLosesItsSeat(t *testing.T) {
	d := newSlowServer(t)
	stalled := d.call(1)
	stalled.say(&wire.Hello{Protocol: wire.Protocol, Simulation: sim.Version, Game: wire.IdentifyGame(nil), Name: "stalled"})
	stalled.say(&wire.StreamRequest{Match: stalled.welcome.Match, Start: true})
	d.awaitAll([]*caller{d.download(2)})
	if d.now > 4*time.Second {
		t.Errorf("the next got the map after %v", d.now)
	}
	d.run(30 * time.Second)
	if stalled.goodbye == nil || stalled.goodbye.Reason != schema.ReasonJoinTimedOut {
		t.Errorf("the stalled one was told %+v", stalled.goodbye)
	}
}

func TestThoseWhoLoadAreListedAndCanBeKicked(t *testing.T) {
	d := newSlowServer(t)
	callers := []*caller{d.download(1), d.download(2), d.download(3)}
	d.run(time.Second)
	loading := d.server.Loading()
	if len(loading) != 3 || loading[0].Name != "caller 1" || loading[2].Addr.Addr().String() != "10.0.0.3" || len(d.server.Players()) != 0 {
		t.Fatalf("loading: %+v", loading)
	}
	for _, kicked := range []int{0, 1} { // one that is being served, and one that waits
		check(t, d.server.Kick(loading[kicked].ID, "make room"))
		d.tick()
		if e := callers[kicked].Ending(); e == nil || e.Reason != client.Dismissed {
			t.Errorf("caller %d ended with %v", kicked+1, e)
		}
	}
	if err := d.server.Kick(loading[0].ID, ""); !errors.Is(err, session.ErrNoPlayer) {
		t.Errorf("a second kick: %v", err)
	}
	d.run(3 * time.Second)
	callers[2].requirePlaying()
	if left := d.server.Loading(); len(left) != 0 {
		t.Errorf("still loading: %+v", left)
	}
}
