package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/salient-net/salient/core/common/statedir"
	"github.com/salient-net/salient/core/transport/query"
	"github.com/salient-net/salient/tools/internal/run/swarm"
)

// race runs the server under the race detector. Half of the bots come and go in this process, and the others run
// in a second process, also under the detector. The server has several workers and its own bots, and the admin
// API is called throughout.
func race(ctx context.Context, s *testbed) error {
	if err := s.build(ctx, "tools/cmd/salient"); err != nil {
		return err
	}
	settings := []string{
		"--max-players", strconv.Itoa(s.Bots + spareSlots), "--fill-bots", strconv.Itoa(s.Bots + 12), "--workers", "3", "--pprof",
		"--match-warmup-s", "2", "--match-results-s", "2", "--match-length-s", strconv.Itoa(1 + int(s.Duration.Seconds()/4)),
	}
	o, err := s.runTrial(ctx, settings, swarm.Config{Count: s.Bots / 2, Churn: churnInterval}, s.runBots, s.administer)
	if err == nil {
		err = o.checkClients()
		if o.mapChanges < 2 || o.increase(kills) == 0 {
			err = errors.Join(err, errors.New("the run needs kills and two changes of map: raise --duration"))
		}
	}
	return errors.Join(err, racesIn(s.path("salient-server.log")), racesIn(s.path("salient.log")))
}

func racesIn(log string) error {
	text, err := os.ReadFile(log)
	if count := bytes.Count(text, []byte("WARNING: DATA RACE")); count > 0 {
		return fmt.Errorf("%s reports %d races", log, count)
	}
	return err
}

func (s *testbed) runBots(ctx context.Context) error {
	bots, err := s.start("salient", "bots", "--server", s.game.String(), "--count", strconv.Itoa(s.Bots-s.Bots/2), "--duration", "24h",
		"--latency", "80ms", "--jitter", "10ms", "--loss", "0.02")
	if err != nil {
		return err
	}
	defer bots.Stop(stopGrace)
	select {
	case <-ctx.Done():
		return nil
	case <-bots.Done():
		return bots.Ended()
	}
}

// administer calls every route but the drain, over and over, and changes the map once.
func (s *testbed) administer(ctx context.Context) error {
	token, err := os.ReadFile(filepath.Join(s.path("state"), statedir.TokenFile))
	if err != nil {
		return err
	}
	admin := func(method, route, body string) ([]byte, error) {
		return call(ctx, method, "http://"+s.admin+"/v1/"+route, strings.TrimSpace(string(token)), body)
	}
	last, _ := json.Marshal(s.Maps[len(s.Maps)-1]) // a string cannot fail
	for round := 0; ; round++ {
		// The banned address is on loopback, and no client uses it.
		posts := [][2]string{{"say", `{"text": "hello"}`}, {"ban", `{"address": "127.0.9.9"}`}, {"unban", `{"address": "127.0.9.9"}`}}
		if round == 5 {
			posts = append(posts, [2]string{"map", fmt.Sprintf(`{"map": %s}`, last)})
		}
		for _, post := range posts {
			if _, err := admin(http.MethodPost, post[0], post[1]); err != nil {
				return err
			}
		}
		var answer []byte
		for _, route := range []string{"status", "bans", "players"} {
			if answer, err = admin(http.MethodGet, route, ""); err != nil {
				return err
			}
		}
		var list struct{ Players []listedPlayer }
		if err := json.Unmarshal(answer, &list); err != nil {
			return err
		}
		// These are refused if the player has died or gone meanwhile, and a query may be lost.
		if i := slices.IndexFunc(list.Players, func(p listedPlayer) bool { return p.Bot }); i >= 0 {
			_, _ = admin(http.MethodPost, "teleport", fmt.Sprintf(`{"player": %d, "feet": [0, 30, 0]}`, list.Players[i].ID))
			_, _ = admin(http.MethodPost, "kick", fmt.Sprintf(`{"player": %d}`, list.Players[i].ID))
		}
		_, _ = query.Ask(ctx, s.game.String())
		if _, err := call(ctx, http.MethodGet, "http://"+s.metrics+"/debug/pprof/goroutine", "", ""); err != nil {
			return err
		}
		time.Sleep(time.Second)
	}
}

type listedPlayer struct {
	ID  uint32
	Bot bool
}
