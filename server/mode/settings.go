package mode

import (
	"fmt"
	"maps"
	"slices"

	"github.com/salient-net/salient/core/sim"
)

// Settings are what a host can change about a match. docs/reference/modes.md describes each.
type Settings struct {
	// The warm-up lasts for WarmupS after there are MinPlayers.
	MinPlayers int `toml:"min_players"`
	WarmupS    int `toml:"warmup_s"`
	// LengthS and ScoreLimit each end the match, unless zero.
	LengthS     int  `toml:"length_s"`
	ScoreLimit  int  `toml:"score_limit"`
	ResultsS    int  `toml:"results_s"`
	TeamBalance bool `toml:"team_balance"`

	// The rest is for Warfare.
	CaptureS  int `toml:"capture_s"`
	WaveS     int `toml:"wave_s"`
	SquadSize int `toml:"squad_size"`
	// RoleLimits is how many of a squad may have each loadout. One that is not named has no limit.
	RoleLimits map[string]int `toml:"role_limits"`
}

// DefaultSettings returns the default settings.
func DefaultSettings() Settings {
	return Settings{
		MinPlayers: 2, WarmupS: 15, LengthS: 1200, ResultsS: 15, TeamBalance: true,
		CaptureS: 40, WaveS: 10, SquadSize: 6, RoleLimits: map[string]int{"sniper": 1, "gunner": 1, "anti_tank": 1},
	}
}

// Validate returns an error that starts with the key of the first setting that is out of range.
func (s *Settings) Validate() error {
	const day = 24 * 60 * 60
	type limit struct {
		key                string
		value, least, most int
	}
	limits := []limit{
		{"min_players", s.MinPlayers, 1, sim.MaxPlayers}, {"warmup_s", s.WarmupS, 0, 3600}, {"length_s", s.LengthS, 0, day},
		{"score_limit", s.ScoreLimit, 0, 1_000_000}, {"results_s", s.ResultsS, 1, 600},
		{"capture_s", s.CaptureS, 1, 3600}, {"wave_s", s.WaveS, 1, 600}, {"squad_size", s.SquadSize, 2, 64},
	}
	for _, role := range slices.Sorted(maps.Keys(s.RoleLimits)) {
		limits = append(limits, limit{"role_limits." + role, s.RoleLimits[role], 0, 64})
	}
	for _, l := range limits {
		if l.value < l.least || l.value > l.most {
			return fmt.Errorf("%s is %d, and must be from %d to %d", l.key, l.value, l.least, l.most)
		}
	}
	return nil
}
