package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/salient-net/salient/tools/internal/check/rogue"
	"github.com/salient-net/salient/tools/internal/run/swarm"
)

const serverProgram = "server/cmd/salient-server"

// shortMatches has the rotation go round at least twice in each quarter of a run, if matches of a second allow that.
func (s *site) shortMatches() []string {
	const warmupS, resultsS = 1, 1
	lengthS := int(min(s.Duration/time.Duration(10*len(s.Maps)), time.Minute).Seconds()) - warmupS - resultsS
	return []string{
		"--max-players", strconv.Itoa(s.Bots + spareSlots), "--match-length-s", strconv.Itoa(max(lengthS, 1)),
		"--match-warmup-s", strconv.Itoa(warmupS), "--match-results-s", strconv.Itoa(resultsS),
	}
}

func soak(ctx context.Context, s *site) error {
	o, err := s.hold(ctx, s.shortMatches(), swarm.Config{Count: s.Bots, Churn: churnInterval})
	if err != nil {
		return err
	}
	if least := 4 * len(s.Maps); o.mapChanges < least || o.rise(kills) == 0 {
		err = fmt.Errorf("the run needs kills, and %d changes of map for each quarter to see them all: raise --duration", least)
	}
	return errors.Join(err, o.unharmed(), s.flat(o.samples))
}

func steady(ctx context.Context, s *site) error {
	s.Maps = s.Maps[:1]
	o, err := s.hold(ctx, []string{"--max-players", strconv.Itoa(s.Bots + rogue.Count), "--match-warmup-s", "0"}, swarm.Config{Count: s.Bots})
	if err != nil {
		return err
	}
	return errors.Join(o.unharmed(), o.inTime())
}

// hold builds and starts the server, plays, and stops it.
func (s *site) hold(ctx context.Context, settings []string, bots swarm.Config, jobs ...func(context.Context) error) (outcome, error) {
	if err := s.build(ctx, serverProgram); err != nil {
		return outcome{}, err
	}
	if err := s.serve(ctx, settings...); err != nil {
		return outcome{}, err
	}
	defer s.server.Stop(stopGrace)
	return s.play(ctx, bots, jobs...)
}
