package client

import (
	"time"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
)

// This file wires the kill cam, and has the methods that a game calls for it.

// SetKillCam says whether the game shows kill cams, at any time. While it does, the session keeps the last seconds of
// what it was told.
func (s *Session) SetKillCam(on bool) {
	s.killCam.enabled = on
	if !on {
		s.killCam.forget(&s.events)
	}
}

// KillCam returns what to draw in place of the View, between KillCamStarted and KillCamEnded, and otherwise nil. It is
// valid until the next call. Call it once for each rendered frame.
func (s *Session) KillCam(now time.Duration) *KillCam {
	if s.killCam.playback == nil {
		return nil
	}
	return s.killCam.playback.draw(now, s.newestSnapshot())
}

// SkipKillCam ends the kill cam that is playing, if any.
func (s *Session) SkipKillCam() { s.killCam.end(&s.events) }

// newestSnapshot may be called only while the session is Playing.
func (s *Session) newestSnapshot() *snapshot.Snapshot {
	snapshots := s.snapshots.Snapshots()
	return snapshots[len(snapshots)-1]
}

// recordsPast reports whether the game shows kill cams, and the match has them.
func (s *Session) recordsPast() bool {
	return s.killCam.enabled && s.state == Playing && s.world.Rules().Match.KillCamLengthS() > 0
}

// receiveKillCam reports whether a piece of a track was valid.
func (s *Session) receiveKillCam(now time.Duration, m *wire.KillCam) bool {
	if s.state != Playing {
		return s.welcome != nil
	}
	track, err := s.killCam.receive(s.world, m)
	if err == nil && track != nil {
		s.killCam.start(now, s.world, track, s.newestSnapshot(), &s.events)
	}
	return err == nil
}
