package mode

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/rules"
)

// WarfareSettings are the Settings.Own of Warfare. The tag also is a second key by which a host can set one.
type WarfareSettings struct {
	CaptureS  int `range:"1,3600" also:"match.capture_s" help:"Seconds to take a sector."`
	WaveS     int `range:"1,600" also:"match.wave_s" help:"Seconds between respawn waves."`
	SquadSize int `range:"2,64" also:"match.squad_size" help:"Players in a squad."`
	// RoleLimits has no entry for a loadout that has no limit.
	RoleLimits map[string]int `range:"0,64" also:"match.role_limits" help:"How many of a squad may have each loadout."`
	// SectorNames take the place of the map's, from team 1's end.
	SectorNames []string `count:"0,9" help:"What chat and the game call the sectors, from team 1's end."`
}

// DefaultWarfareSettings returns the default settings of Warfare.
func DefaultWarfareSettings() WarfareSettings {
	return WarfareSettings{CaptureS: 40, WaveS: 10, SquadSize: 6, RoleLimits: map[string]int{"sniper": 1, "gunner": 1, "anti_tank": 1}}
}

// Check refuses a role limit that the host cannot have meant: one for a typo of a loadout's name, or for a built-in
// loadout that the rules have removed. One that is at its default was not the host's choice, and lapses with its
// loadout. It also refuses a sector's name that cannot be shown.
func (s WarfareSettings) Check(r *rules.Rules) error {
	builtIn := rules.Default().Loadouts
	defaults := DefaultWarfareSettings().RoleLimits
	var loadouts []string
	for _, loadout := range r.Loadouts {
		loadouts = append(loadouts, loadout.Name)
	}
	for _, role := range slices.Sorted(maps.Keys(s.RoleLimits)) {
		usual, hasDefault := defaults[role]
		if slices.Contains(loadouts, role) || hasDefault && s.RoleLimits[role] == usual {
			continue
		}
		if rules.Index(builtIn, role) >= 0 {
			return SettingErrorf("role_limits."+role, "is set, and the rules have removed that loadout: delete the limit, or name one of %s",
				strings.Join(loadouts, ", "))
		}
		for _, loadout := range loadouts {
			if edlib.OSADamerauLevenshteinDistance(strings.ToLower(fmt.Sprintf("%.64s", role)), strings.ToLower(loadout)) <= 1 {
				return SettingErrorf("role_limits", "has %.64q, which is no loadout; did you mean %s?", role, loadout)
			}
		}
	}
	return checkNames("sector_names", s.SectorNames, match.MaxSpawnNameBytes)
}
