package server

import (
	"errors"
	"fmt"
	"net"

	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/match/journal"
	"github.com/salient-net/salient/server/internal/ops/record"
)

var errOpenWatch = errors.New("players need a lobby's ticket here, so spectators need a password: set watch_password, and publish it if anyone may watch")

// A recorder gives the session's notes to a replay.
type recorder struct {
	*record.Recorder
	notes []replay.Annotation
}

// openRecorder returns nil if nothing is to be recorded or watched.
func (s *Server) openRecorder(config Config) (_ journal.Recorder, err error) {
	if config.Record == "" && config.Watch == "" {
		return nil, nil //nolint:nilnil // having none is no error
	}
	if config.RecordMinFreeMB < 0 || config.RecordMaxMB < 0 || config.RecordMaxAge < 0 {
		return nil, errors.New("a limit on recording is negative")
	}
	settings := record.Config{
		Path: config.Record, Identity: s.identity, WatchDelay: config.WatchDelay, Log: s.log,
		Limits: record.Limits{MinFreeBytes: int64(config.RecordMinFreeMB) << 20, MaxBytes: int64(config.RecordMaxMB) << 20, MaxAge: config.RecordMaxAge},
	}
	if config.Watch != "" {
		settings.WatchPassword, err = watchPassword(config)
		if err != nil {
			return nil, err
		}
		settings.Watch, err = net.Listen("tcp", config.Watch)
		if err != nil {
			return nil, fmt.Errorf("cannot listen for spectators: %w", err)
		}
		s.log.Info("spectators may watch", "address", settings.Watch.Addr(), "tls_pin", s.identity.Pin())
	}
	s.recorder, err = record.Open(settings)
	if err != nil {
		return nil, err
	}
	if config.dryRun {
		return nil, nil //nolint:nilnil // a match that begins would make its file
	}
	return &recorder{Recorder: s.recorder}, nil
}

// watchPassword keeps a match that not everyone may join from being shown to everyone. The players' password
// stands in only behind a delay, as they would otherwise see the enemy live.
func watchPassword(config Config) (string, error) {
	switch {
	case config.WatchPassword != "" || config.WatchDelay == 0:
		return config.WatchPassword, nil
	case config.tickets == admission.RequireTickets && config.Password == "":
		return "", errOpenWatch
	}
	return config.Password, nil
}

var noteKinds = [...]replay.AnnotationKind{
	journal.Joined: replay.Joined, journal.Left: replay.Left, journal.Chat: replay.Chat,
	journal.Message: replay.Message, journal.Score: replay.Score, journal.Began: replay.Began, journal.Ended: replay.Ended,
}

func (r *recorder) Tick(after *sim.Frame, inputs []sim.Input, commands []sim.Command, events []sim.Event, notes []journal.Entry) {
	r.notes = r.notes[:0]
	for _, n := range notes {
		r.notes = append(r.notes, replay.Annotation{Kind: noteKinds[n.Kind], Player: n.Player, Team: n.Team, Name: n.Name, Data: n.Data, Amount: n.Amount})
	}
	r.Recorder.Tick(after, inputs, commands, events, r.notes)
}
