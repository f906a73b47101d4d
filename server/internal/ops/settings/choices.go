package settings

import (
	"encoding/json"
	"io"
)

// choices are what a menu for hosting offers, with the values that hold if the host chooses nothing.
type choices struct {
	// Maps are those of the game's folder.
	Maps  []string `json:"maps"`
	Modes []string `json:"modes"`
	// FixedTeams are the modes that refuse the setting match.teams.
	FixedTeams []string `json:"fixed_teams"`
	Name       string   `json:"name"`
	Map        string   `json:"map"`
	Mode       string   `json:"mode"`
	MaxPlayers int      `json:"max_players"`
	MinPlayers int      `json:"min_players"`
	FillBots   int      `json:"fill_bots"`
}

// WriteChoices is --print-choices. It writes one line of JSON.
func (s *Settings) WriteChoices(to io.Writer) error {
	c := choices{
		Maps: append([]string{}, s.folderMaps...), Modes: s.modeNames(), FixedTeams: []string{},
		Name: s.Name, Map: s.Map, Mode: s.Mode, MaxPlayers: s.MaxPlayers, MinPlayers: s.Match.MinPlayers, FillBots: s.FillBots,
	}
	for _, table := range s.modes {
		if table.kind.Teams != 0 {
			c.FixedTeams = append(c.FixedTeams, table.kind.Name)
		}
	}
	return json.NewEncoder(to).Encode(c)
}
