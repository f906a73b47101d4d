package server

import (
	"maps"
	"net"
	"path/filepath"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/aimreview"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/journal"
	"github.com/salient-net/salient/server/internal/ops/monitor"
	"github.com/salient-net/salient/server/internal/ops/settings"
	"github.com/salient-net/salient/server/internal/ops/stream"
	"github.com/salient-net/salient/server/internal/ops/webhook"
)

// EvidenceSettings are the settings under [evidence].
type EvidenceSettings = settings.Evidence

// DefaultEvidenceSettings returns those that a Config has if it gives none.
func DefaultEvidenceSettings() EvidenceSettings { return settings.DefaultEvidence() }

// A Webhook is a URL to which some Events of the evidence stream are posted, in Discord's format.
type Webhook = webhook.Config

func evidenceLimits(e settings.Evidence) stream.Limits {
	return stream.Limits{MaxBytes: int64(e.MaxMB) << 20, MaxAge: e.MaxAge}
}

func aimChecks(e settings.Evidence) []aimreview.Check {
	checks, _ := aimreview.ParseChecks(e.AimReview) // the settings have been checked
	return checks
}

// openEvidence starts the stream. Servers that share a state folder each have the folder of their port in it.
func (p *process) openEvidence() {
	folder := ""
	if p.State != "" && !p.dryRun {
		_, port, _ := net.SplitHostPort(p.Listen)
		folder = filepath.Join(p.State, "evidence", port)
	}
	var err error
	p.stream, err = stream.Open(folder, evidenceLimits(p.Evidence), p.log)
	if err != nil { // as with a full disk, which must not keep the server from starting
		p.warnLater("the evidence is kept only in memory", "error", err)
		p.stream, _ = stream.Open("", stream.Limits{}, p.log) // only a folder can fail
	}
	p.evidence = p.stream.Report
	p.webhooks = webhook.New(p.stream, func() string { return p.source.settings().Name }, p.log)
	p.source.onReload(func(r *reloading) error {
		r.apply(func() {
			p.stream.SetLimits(evidenceLimits(r.next.Evidence))
			p.server.session.SetAimChecks(aimChecks(r.next.Evidence))
			p.webhooks.Apply(r.next.Webhooks)
		})
		return nil
	}, "evidence", "webhooks")
}

// startEvidence starts the webhooks, and marks in the stream when the server runs.
func (p *process) startEvidence() (stop func()) {
	p.webhooks.Apply(p.Webhooks)
	p.evidence.Report(evidence.Event{Kind: evidence.Server, Action: "started"})
	return func() { p.evidence.Report(evidence.Event{Kind: evidence.Server, Action: "stopped"}) }
}

// closeEvidence closes the stream first, so that the webhooks get its last events.
func (p *process) closeEvidence() {
	if p.stream != nil {
		p.stream.Close()
		p.webhooks.Close()
	}
}

func (p *process) sampleEvidence() monitor.Evidence {
	kept, posts := p.stream.Counters(), p.webhooks.Counters()
	sample := monitor.Evidence{
		Events: map[string]uint64{}, Lost: kept.Lost, Failing: kept.Failing,
		Posts: map[string]uint64{"sent": posts.Sent, "failed": posts.Failed}, Unposted: posts.Dropped,
	}
	for _, kind := range evidence.Kinds {
		sample.Events[string(kind)] = kept.Events[kind]
	}
	return sample
}

// A timeline is a session's journal.Recorder. It keeps the stream at the match's tick, reports the match's phases, and
// passes everything on to the replay.
type timeline struct {
	stream *stream.Stream
	// replay is nil if nothing is recorded or watched.
	replay *recorder
	// details has the map and the mode. It is never changed, as events keep it.
	details map[string]any
	person  func(id sim.ID) evidence.Person
}

func (t *timeline) Begin(world *sim.World, first *sim.Frame, m journal.Match) {
	var fileName func() string
	if t.replay != nil {
		fileName = t.replay.begin(world, first, m)
	}
	t.stream.Begin(fileName)
	t.details = map[string]any{"map": world.Level().Name(), "mode": m.Mode}
	t.stream.Report(evidence.Event{Kind: evidence.Match, Action: "loaded", Details: t.details})
}

func (t *timeline) Tick(after *sim.Frame, inputs []sim.Input, commands []sim.Command, events []sim.Event, entries []journal.Entry) {
	t.stream.SetTick(after.Age)
	if t.replay != nil {
		t.replay.tick(after, inputs, commands, events, entries)
	}
	for i := range entries {
		if e := &entries[i]; e.Kind == journal.Began {
			t.stream.Report(evidence.Event{Kind: evidence.Match, Action: "began", Details: t.details})
		} else if e.Kind == journal.Ended {
			details := map[string]any{"winning_team": evidence.TeamName(e.Team)}
			maps.Copy(details, t.details)
			t.stream.Report(evidence.Event{Kind: evidence.Match, Action: "ended", Player: t.person(e.Player), Details: details})
		}
	}
}

func (t *timeline) End() {
	if t.replay != nil {
		t.replay.End()
	}
}
