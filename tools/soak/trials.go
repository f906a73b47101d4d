package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/salient-net/salient/tools/internal/run/swarm"
	"github.com/salient-net/salient/tools/soak/internal/rogue"
)

const serverProgram = "server/cmd/salient-server"

// shortMatches returns flags for matches so short that the map rotation repeats at least twice in each quarter of
// the run, down to a length of one second.
func (s *testbed) shortMatches() []string {
	const warmupS, resultsS = 1, 1
	lengthS := int(min(s.Duration/time.Duration(10*len(s.Maps)), time.Minute).Seconds()) - warmupS - resultsS
	return []string{
		"--max-players", strconv.Itoa(s.Bots + spareSlots), "--match-length-s", strconv.Itoa(max(lengthS, 1)),
		"--match-warmup-s", strconv.Itoa(warmupS), "--match-results-s", strconv.Itoa(resultsS),
	}
}

func soak(ctx context.Context, s *testbed) error {
	o, err := s.runTrial(ctx, s.shortMatches(), swarm.Config{Count: s.Bots, Churn: churnInterval})
	if err != nil {
		return err
	}
	if least := 4 * len(s.Maps); o.mapChanges < least || o.increase(kills) == 0 {
		err = fmt.Errorf("the run needs kills, and %d changes of map for each quarter to see them all: raise --duration", least)
	}
	return errors.Join(err, o.checkClients(), s.checkNoLeaks(o.samples))
}

func steady(ctx context.Context, s *testbed) error {
	s.Maps = s.Maps[:1]
	o, err := s.runTrial(ctx, []string{"--max-players", strconv.Itoa(s.Bots + rogue.Count), "--match-warmup-s", "0"}, swarm.Config{Count: s.Bots})
	if err != nil {
		return err
	}
	return errors.Join(o.checkClients(), o.checkRates())
}

// runTrial builds and starts the server, plays, and stops it.
func (s *testbed) runTrial(ctx context.Context, settings []string, bots swarm.Config, jobs ...func(context.Context) error) (outcome, error) {
	if err := s.build(ctx, serverProgram); err != nil {
		return outcome{}, err
	}
	if err := s.serve(ctx, settings...); err != nil {
		return outcome{}, err
	}
	defer s.server.Stop(stopGrace)
	return s.play(ctx, bots, jobs...)
}
