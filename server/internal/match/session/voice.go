package session

import (
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/internal/match/voice"
)

// newVoiceRouter returns nil for a server with no voice.
func (s *Session) newVoiceRouter(config *Config) *voice.Router {
	if config.Voice == nil {
		return nil
	}
	return voice.New(voice.Config{
		Roster: s.roster, History: &s.history, Exchange: config.Voice, Secret: config.Secret,
		Squads: s.messaging.Squads, Earshot: s.replication.Earshot, Log: config.Log,
	})
}

func (s *Session) beginVoice() {
	if s.voice != nil {
		s.voice.Begin(s.world)
	}
}

func (s *Session) routeVoice() {
	if s.voice != nil {
		s.voice.Tick(s.referee.Voice(), s.referee.State().Phase == match.Results)
		s.lap("voice")
	}
}

// limitKbps returns the most that the game may send a client: the host's setting, or less to make room for voice.
func (s *Session) limitKbps(c *roster.Client) int {
	if s.voice == nil {
		return s.downKbps
	}
	return min(s.downKbps, s.voice.GameKbps(c))
}
