package client

import (
	"cmp"
	"fmt"
	"time"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// This file takes a session from the server's first answer to Joining, and from one match to the next.

func (s *Session) receiveChallenge(now time.Duration) bool {
	if !s.login.receiveChallenge(now) {
		return false
	}
	s.watchdog.feed(now)
	return true
}

func (s *Session) receiveAudit(now time.Duration, m *wire.Audit) {
	if err := s.auditor.receive(m); err != nil {
		s.End(Ending{BadResource, fmt.Sprintf("the server's manifest: %v", err)})
		return
	}
	s.watchdog.feed(now)
}

// receiveWelcome begins to join the first match, or a later one.
func (s *Session) receiveWelcome(now time.Duration, m *wire.Welcome) bool {
	switch {
	case s.welcome == nil:
		s.finishLogin(now)
	case m.Match.Since(s.welcome.Match) > 0:
		s.leaveMatch()
	default:
		return false
	}
	s.welcome = new(*m)
	s.watchdog.feed(now)
	s.config.RejoinKey = RejoinKey(m.RejoinKey)
	s.config.Loadout = cmp.Or(m.Loadout, s.config.Loadout)
	s.state = Connecting
	s.loader.lookUp(s.welcome)
	s.takeLoad(now)
	return true
}

// takeLoad acts on what the loader has finished, if anything.
func (s *Session) takeLoad(now time.Duration) {
	load := s.loader.take()
	if load == nil {
		return
	}
	s.watchdog.feed(now)
	switch w := s.welcome; {
	case load.welcome != w: // the server began another match meanwhile
		s.loader.lookUp(w)
		s.takeLoad(now)
	case load.ending != nil:
		s.End(*load.ending)
	case load.scripts != nil:
		s.loader.lookUp(w)
		s.takeLoad(now)
	case load.world != nil:
		s.world = load.world
		s.watchScripts()
		s.state = Joining
		s.sendLoadout()
		s.requests.beginMatch()
		s.outbox.send(&wire.Ready{MapHash: w.MapHash, Match: w.Match})
	default:
		if load.stream == wire.MapStream {
			s.state = Downloading
		}
		s.downloads.start(now, w.Match, load.stream, load.offer(), load.part)
	}
}

func (s *Session) sendLoadout() {
	if s.world != nil {
		s.outbox.send(&wire.Loadout{Index: uint8(max(rules.Index(s.world.Rules().Loadouts, s.config.Loadout), 0))})
	}
}

// isOtherMatch reports whether a message of a download was sent for an earlier match.
func (s *Session) isOtherMatch(firstTick sim.Tick) bool {
	return s.welcome != nil && firstTick != s.welcome.Match
}

func (s *Session) receiveWait(now time.Duration, m *wire.StreamWait) bool {
	if s.isOtherMatch(m.Match) {
		return true
	}
	ok := s.downloads.receiveWait(now, m)
	if ok && s.state <= Downloading {
		s.watchdog.feed(now)
	}
	return ok
}

func (s *Session) receiveFragment(now time.Duration, m *wire.StreamFragment) bool {
	if s.isOtherMatch(m.Match) {
		return true
	}
	complete, ok := s.downloads.receiveFragment(now, m)
	if ok && s.state <= Downloading {
		s.watchdog.feed(now)
	}
	switch {
	case complete == nil:
	case complete.stream == wire.MapStream:
		s.loader.unpackMap(s.welcome, complete)
		s.takeLoad(now)
	case complete.stream == wire.ScriptsStream:
		s.loader.unpackScripts(s.welcome, complete)
		s.takeLoad(now)
	default:
		s.blobs.unpack(complete)
	}
	return ok
}

// finishJobs takes the results of the background jobs, and starts the download of the next blob.
func (s *Session) finishJobs(now time.Duration) {
	for s.state != Closed && s.jobs.finishOne(now) {
		s.takeLoad(now)
	}
	if s.loader.busy || s.auditor.busy() && s.state != Playing {
		s.watchdog.feed(now) // the server is silent because it waits for this client
	}
	if s.state == Playing {
		s.blobs.downloadNext(now, s.welcome.Match)
	}
}

// leaveMatch forgets a match when the server goes on to the next.
func (s *Session) leaveMatch() {
	s.effects.reset()
	s.endGameEvents()
	s.requests.leaveMatch()
	s.triggers.leaveAll()
	s.killCam.forget(&s.events)
	for _, member := range s.roster.members() {
		s.events.add(Event{Kind: PlayerLeft, Actor: member.ID, Name: member.Name})
	}
	s.events.add(Event{Kind: MapChanged})
	if d := s.downloads.interrupt(); d != nil && wire.IsBlobStream(d.stream) {
		s.blobs.resumeLater(d)
	}
	s.stats = s.Stats() // keeps the time of this match's scripts
	s.world = nil
	s.scriptOutput = nil
	s.roster = roster{}
	s.matchState = matchState{}
	s.snapshots = snapshot.Decoder{}
	s.clock = inputClock{}
	s.inputs = inputHistory{}
	s.predictor = predictor{}
	s.hits = hitPredictor{}
	s.triggers = triggerTracker{}
	s.lives = lifeTracker{}
	s.predictedEvents = predictedEvents{}
	s.sounds = distantSounds{}
	s.faultReported = false
	s.views = viewBuilder{}
	clear(s.remotes[:])
}
