package gdext

import (
	"context"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAClientComesBackAfterARestartButNotToAnotherKey(t *testing.T) {
	config := server.Config{Map: duelMap(t), State: t.TempDir()}
	s := serve(t, config)
	run := play(t, emptyProject(t), "restart.gd", s.Addr())
	config.Listen = s.Addr().String()
	for _, state := range []string{config.State, t.TempDir()} {
		run.Await("in the match")
		must(t, s.Close())
		config.State = state
		next, err := server.Start(config)
		must(t, err)
		defer next.Close()
		s = next
	}
	run.Await("done")
	run.Finish()
}

func TestNoSecretIsSavedWithAScene(t *testing.T) {
	project := emptyProject(t)
	run := play(t, project, "secrets.gd", netip.AddrPort{})
	run.Await("done")
	run.Finish()
	if scene := readText(t, project.Dir+"/saved.tscn"); strings.Contains(scene, "sesame") || !strings.Contains(scene, "Ann") {
		t.Errorf("the scene is:\n%s", scene)
	}
}

// Godot has a party of two and a player who chose the server, and Go has the same. The server gets a new key as
// it restarts, as one in a container does, which only the lobby can vouch for.
func testRestartThroughTheLobby(t *testing.T, f *fleet) {
	process, first := f.serve(t, "west", "--listen", "127.0.0.1:0", "--state", t.TempDir())
	run := play(t, emptyProject(t), "rejoin.gd", netip.AddrPort{}, f.url.String())
	run.Await("in the match")

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	var returned, ended sync.WaitGroup
	defer ended.Wait()
	defer cancel()
	seats := takeSeats(ctx, t, f, first.ID)
	for _, seat := range seats {
		conn, err := dial.Open(ctx, seat.Placement.Address, dial.Options{Name: "Go", Ticket: seat.Placement.Ticket})
		must(t, err)
		player, began := dial.NewReconnector(conn, seat), time.Now()
		until := func(done func() bool) {
			for !done() && ctx.Err() == nil && player.Ending() == nil {
				player.Step(time.Since(began))
				time.Sleep(2 * time.Millisecond)
			}
		}
		until(func() bool { return player.Session().State() == client.Playing })
		returned.Add(1)
		ended.Go(func() {
			defer player.Close()
			until(player.Reconnecting)
			until(func() bool { return !player.Reconnecting() })
			*seat = *player.Seat()
			if player.Session().State() != client.Playing || seat.Placement.ServerID == first.ID {
				t.Errorf("a Go client is not on the new server; ending: %v", player.Session().Ending())
			}
			returned.Done()
			until(func() bool { return false })
		})
	}

	must(t, process.Process.Signal(syscall.SIGTERM))
	must(t, process.Wait())
	f.serve(t, "west", "--listen", first.Address, "--state", t.TempDir())
	returned.Wait()
	if leader, member := seats[0].Placement.Team, seats[1].Placement.Team; leader != member {
		t.Errorf("the party is on the teams %d and %d", leader, member)
	}
	run.Await("done")
	run.Finish()
}

// takeSeats returns the seats of a leader, a member of their party, and a player who is alone.
func takeSeats(ctx context.Context, t *testing.T, f *fleet, serverID string) (seats []*dial.Seat) {
	t.Helper()
	for i := range 3 {
		player := &lobby.Client{Endpoint: f.endpoint}
		_, err := player.NewGuest(ctx, "Go "+strconv.Itoa(i))
		must(t, err)
		seats = append(seats, &dial.Seat{Player: player, SameServer: true})
	}
	leader := seats[0]
	member := seats[1]
	alone := seats[2]
	party, err := leader.Player.NewParty(ctx)
	must(t, err)
	_, err = member.Player.JoinParty(ctx, party.Code)
	must(t, err)
	leader.Placement, err = leader.Player.Join(ctx, serverID)
	must(t, err)
	member.Placement, err = member.Player.Follow(ctx)
	must(t, err)
	alone.Placement, err = alone.Player.Join(ctx, serverID)
	must(t, err)
	return seats
}
