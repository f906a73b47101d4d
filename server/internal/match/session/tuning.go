package session

import (
	"time"

	"github.com/salient-net/salient/core/bot"
)

// SetBots replaces Config.FillBots and Config.BotSkill. Bots then come or go, one in each tick.
func (s *Session) SetBots(slots int, skill bot.Skill) { s.bots.Set(slots, skill) }

// SetBandwidth replaces Config.DownKbps and Config.DownloadMbps, with values that are within their limits.
func (s *Session) SetBandwidth(downKbps, downloadMbps int) {
	s.downKbps = downKbps
	s.downloads.SetMbps(downloadMbps)
}

// TimeScripts replaces Config.Clock, with one that is not nil.
func (s *Session) TimeScripts(clock func() time.Duration) {
	s.scripts.clock = clock
	s.scripts.output.SetClock(clock)
}
