package server

import (
	"errors"
	"fmt"
	"net"

	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/match/journal"
	"github.com/salient-net/salient/server/internal/ops/record"
	"github.com/salient-net/salient/server/internal/ops/settings"
)

var errOpenWatch = errors.New("players need a lobby's ticket here, so spectators need a password: set watch_password, and publish it if anyone may watch")

// A recorder adapts a record.Recorder to the session, turning journal entries into a replay's annotations.
type recorder struct {
	*record.Recorder
	annotations []replay.Annotation
}

// openRecorder returns nil if nothing is to be recorded or watched.
func (s *Server) openRecorder(config *setup) (_ *recorder, err error) {
	if config.Record == "" && config.Watch == "" {
		return nil, nil //nolint:nilnil // having none is no error
	}
	if config.RecordMinFreeMB < 0 || config.RecordMaxMB < 0 || config.RecordMaxAge < 0 {
		return nil, errors.New("a limit on recording is negative")
	}
	wanted := record.Config{
		Path: config.Record, Identity: s.identity, WatchDelay: config.WatchDelay, Log: s.log,
		Limits: recordLimits(&config.Settings),
	}
	if config.Watch != "" {
		wanted.WatchPassword, err = watchPassword(&config.Settings, config.tickets)
		if err != nil {
			return nil, err
		}
		wanted.Watch, err = net.Listen("tcp", config.Watch)
		if err != nil {
			return nil, fmt.Errorf("cannot listen for spectators: %w", err)
		}
		s.log.Info("spectators may watch", "address", wanted.Watch.Addr(), "tls_pin", s.identity.Pin())
	}
	s.recorder, err = record.Open(wanted)
	if err != nil {
		return nil, err
	}
	if config.dryRun {
		return nil, nil //nolint:nilnil // the session would otherwise create a replay's file
	}
	return &recorder{Recorder: s.recorder}, nil
}

func recordLimits(s *settings.Settings) record.Limits {
	return record.Limits{MinFreeBytes: int64(s.RecordMinFreeMB) << 20, MaxBytes: int64(s.RecordMaxMB) << 20, MaxAge: s.RecordMaxAge}
}

// watchPassword returns the spectators' password, so that a private match cannot be watched by everyone. It falls
// back on the players' password only if there is a delay, as players could otherwise watch the enemy live.
func watchPassword(config *settings.Settings, tickets admission.TicketPolicy) (string, error) {
	switch {
	case config.WatchPassword != "" || config.WatchDelay == 0:
		return config.WatchPassword, nil
	case tickets == admission.RequireTickets && config.Password == "":
		return "", errOpenWatch
	}
	return config.Password, nil
}

var annotationKinds = [...]replay.AnnotationKind{
	journal.Joined: replay.Joined, journal.Left: replay.Left, journal.Chat: replay.Chat,
	journal.Message: replay.Message, journal.Score: replay.Score, journal.Began: replay.Began, journal.Ended: replay.Ended,
}

func (r *recorder) begin(world *sim.World, first *sim.Frame, m journal.Match) (fileName func() string) {
	return r.Begin(world, first, replay.Match{Mode: m.Mode, Seed: m.Seed, Teams: m.Teams, Scoring: m.Scoring, Sources: recording.SourcesOf(m.Scripts)})
}

func (r *recorder) tick(after *sim.Frame, inputs []sim.Input, commands []sim.Command, events []sim.Event, entries []journal.Entry) {
	r.annotations = r.annotations[:0]
	for _, e := range entries {
		r.annotations = append(r.annotations, replay.Annotation{Kind: annotationKinds[e.Kind], Player: e.Player, Team: e.Team, Name: e.Name, Data: e.Data, Amount: e.Amount})
	}
	r.Tick(after, inputs, commands, events, r.annotations)
}
