//go:build cgo

package server_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/netip"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/transport/lan"
	"github.com/salient-net/salient/core/transport/netnstest"
	"github.com/salient-net/salient/core/transport/query"
	"github.com/salient-net/salient/server"
)

// A crowd is clients that stand still.
type crowd struct {
	conns []*dial.Conn
	began time.Time
}

// stepUntil keeps the clients connected while it waits.
func (c *crowd) stepUntil(t *testing.T, what string, done func() bool) {
	t.Helper()
	for began := time.Now(); !done(); time.Sleep(20 * time.Millisecond) {
		for _, conn := range c.conns {
			conn.Step(time.Since(c.began))
			if ending := conn.Session().Ending(); ending != nil || time.Since(began) > time.Minute {
				t.Fatalf("waiting for %s: %v", what, ending)
			}
		}
	}
}

// during keeps the clients connected while work runs.
func (c *crowd) during(t *testing.T, work func()) {
	done := make(chan bool, 1)
	go func() {
		work()
		done <- true
	}()
	c.stepUntil(t, "a query", func() bool { return len(done) > 0 })
}

// run returns what a tool prints.
func (c *crowd) run(t *testing.T, tool string, arguments ...string) (output []byte) {
	t.Helper()
	var err error
	c.during(t, func() { output, err = exec.CommandContext(t.Context(), tool, arguments...).Output() })
	if err != nil {
		t.Fatalf("%s: %v\n%s", tool, err, output)
	}
	return output
}

// awaitStatus returns the whole status, once one with no roster is ready.
func (c *crowd) awaitStatus(t *testing.T, address string, ready func(query.Status) bool) (status query.Status) {
	c.during(t, func() {
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		defer cancel()
		for ; ctx.Err() == nil && !ready(status); time.Sleep(100 * time.Millisecond) {
			answer, _ := query.Ping(ctx, address)
			status = answer.Status
		}
		status, _ = query.Ask(ctx, address)
	})
	return status
}

type gamedigResult struct {
	Name, Map              string
	Password               bool
	NumPlayers, MaxPlayers int
	Players                []struct{ Name string }
	Raw                    struct{ Rules map[string]string }
}

func TestGamedigAndQstatListAFullServerOfIPv4AndIPv6Players(t *testing.T) {
	t.Parallel()
	gamedig, qstat := findTool(t, "gamedig"), findTool(t, "qstat")
	if !netnstest.Enter(t) {
		return
	}
	const name = "Zoë's <b>server</b>"
	s, err := server.Start(server.Config{Name: name, Map: "courtyard", Admission: server.Admission{QueueLength: 4}})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	hosts := []string{"127.0.0.1:7777", "[::1]:7777"}
	c := &crowd{began: time.Now()}
	var names []string
	maps := dial.NewMapCache("")
	join := func(name, address string) {
		conn, err := dial.Open(t.Context(), address, dial.Options{Name: name, Maps: maps})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		c.conns = append(c.conns, conn)
	}
	for i := range 128 {
		names = append(names, fmt.Sprintf("%03d <é&> with a name this long", i))
		join(names[i], hosts[i%2])
		if i%32 == 31 {
			c.stepUntil(t, "the players", func() bool {
				return !slices.ContainsFunc(c.conns, func(conn *dial.Conn) bool { return conn.Session().State() != client.Playing })
			})
		}
	}
	join("Late", hosts[1])
	status := c.awaitStatus(t, hosts[1], func(s query.Status) bool { return s.Loading == 0 && s.Queued == 1 })
	overIPv6 := slices.DeleteFunc(s.Players(), func(p server.Presence) bool { return p.Addr.Addr() != netip.IPv6Loopback() })
	if len(overIPv6) != 64 || len(status.Roster) != 128 || status.Queued != 1 || !status.Voice {
		t.Fatalf("%d players are on IPv6, and the status is %+v", len(overIPv6), status)
	}

	dig := func() (result gamedigResult, listed []string) {
		output := c.run(t, gamedig, "--type", "protocol-valve", "--givenPortOnly", "--requestRules", hosts[0])
		if err := json.Unmarshal(output, &result); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		for _, p := range result.Players {
			listed = append(listed, p.Name)
		}
		return result, slices.Sorted(slices.Values(listed))
	}
	dug, listed := dig()
	if dug.Name != name || dug.Map != "courtyard" || dug.NumPlayers != 128 || dug.MaxPlayers != 128 || dug.Password ||
		dug.Raw.Rules["queued"] != "1" || dug.Raw.Rules["voice"] != "1" || !slices.Equal(listed, names) {
		t.Errorf("gamedig gave %+v", dug)
	}
	// qstat's XML and JSON leave out all but ASCII.
	stat := string(c.run(t, qstat, "-raw", "|", "-nnx", "-P", "-a2s", hosts[0]))
	isMissing := func(player string) bool { return !strings.Contains(stat, "\n"+player+"|0|") }
	if !strings.Contains(stat, "|"+name+"|courtyard|128|128|") || slices.ContainsFunc(names, isMissing) {
		t.Errorf("qstat gave\n%s", stat)
	}

	c.during(t, func() { err = s.SetPassword("sesame") })
	status = c.awaitStatus(t, hosts[0], func(s query.Status) bool { return s.Password })
	dug, listed = dig()
	if err != nil || !dug.Password || dug.NumPlayers != 128 || len(listed)+len(status.Roster) != 0 {
		t.Errorf("with a password (%v), gamedig gave %+v, and the status query %+v", err, dug, status)
	}
}

func TestAClientThatReachesBothFamiliesTakesOneSeat(t *testing.T) {
	t.Parallel()
	if !netnstest.Enter(t) {
		return
	}
	s, err := server.Start(server.Config{Map: "courtyard"})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	player := newJumper(t, "[::1]:7777,127.0.0.1:7777", "Ann")
	// The clock jumps past the first address's head start before the server has answered, so it gets both requests.
	player.conn.Step(-time.Second)
	player.conn.Step(0)
	player.jump(t)
	if status := s.Status(); status.Players != 1 || status.Loading != 0 {
		t.Errorf("the status is %+v", status)
	}
}

func TestAPlayerGoesOnWhenTheirNetworkLosesIPv6(t *testing.T) {
	t.Parallel()
	if !netnstest.Enter(t) {
		return
	}
	netnstest.IP(t, "address add 2001:db8::1/128 dev lo nodad")
	s, err := server.Start(server.Config{Map: "courtyard"})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	player := newJumper(t, "[2001:db8::1]:7777,127.0.0.1:7777", "Ann")
	player.jump(t)
	before := s.Players()[0]
	netnstest.IP(t, "address del 2001:db8::1/128 dev lo")
	player.jump(t)
	if after := s.Players()[0]; !before.Addr.Addr().Is6() || !after.Addr.Addr().Is4() || after.ID != before.ID {
		t.Errorf("%+v became %+v", before, after)
	}
}

func TestAScanFindsAServerUnlessItIsHiddenOrOnLoopback(t *testing.T) {
	t.Parallel()
	if !netnstest.Enter(t) {
		return
	}
	netnstest.NewLAN(t, "192.0.2.1/24", "fe80::1/64").Machine()
	for _, config := range []server.Config{
		{Name: "default"}, {Name: "hidden", Listen: ":0", HideFromLAN: true}, {Name: "private", Listen: "127.0.0.1:0"},
		{Name: "link-local", Listen: "[fe80::1%lan0]:0"},
	} {
		config.Map = "courtyard"
		s, err := server.Start(config)
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
	}
	found, err := lan.Scan(t.Context(), "")
	if err != nil || len(found) != 2 || found[0].Addr.String() != "192.0.2.1:7777" || found[1].Status.Name != "link-local" {
		t.Fatalf("found %+v: %v", found, err)
	}
	newJumper(t, found[1].Addr.String(), "Ann").jump(t)
}
