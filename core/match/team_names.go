package match

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/salient-net/salient/core/common/names"
	"github.com/salient-net/salient/core/sim"
)

// TeamsMessage goes to everyone, with a list of the teams' names. A free-for-all has none.
const TeamsMessage = Prefix + "teams"

// MaxTeamNameBytes lets the names of 16 teams fit in one message, even if JSON escapes every byte.
const MaxTeamNameBytes = 30

// TeamNames has what players call each team, that of team 1 first. An empty one stands for the team's default name.
type TeamNames [sim.MaxTeams]string

// defaultTeamNames are those of the addon's default colours.
var defaultTeamNames = TeamNames{
	"Blue", "Red", "Green", "Purple", "Orange", "Cyan", "Pink", "Yellow", "Lime", "Brown", "Teal", "Magenta", "Navy", "Olive", "Maroon", "Mint",
}

// Of returns a team's name. It is empty for sim.NoTeam and sim.Solo.
func (n *TeamNames) Of(team sim.Team) string {
	if team == sim.NoTeam || team > sim.MaxTeams {
		return ""
	}
	return cmp.Or(n[team-sim.TeamA], defaultTeamNames[team-sim.TeamA])
}

// CheckName returns an error unless a text can be shown as a name of up to limitBytes. Its message completes a
// sentence that starts with what has the name.
func CheckName(name string, limitBytes int) error {
	switch {
	case len(name) > limitBytes:
		return fmt.Errorf("has %.64q, which is %d bytes long; the limit is %d", name, len(name), limitBytes)
	case !utf8.ValidString(name) || names.IsBlank(name) || strings.ContainsFunc(name, names.IsDisruptive):
		return fmt.Errorf("has %+q, which is blank or has a character that cannot be shown", name)
	}
	return nil
}

// Check returns an error, as CheckName does, if a name cannot be shown.
func (n *TeamNames) Check() error {
	for _, name := range n {
		if name == "" {
			continue
		}
		if err := CheckName(name, MaxTeamNameBytes); err != nil {
			return err
		}
	}
	return nil
}

// JSON returns the data of TeamsMessage.
func (n *TeamNames) JSON(teams Teams) []byte {
	list := make([]string, teams.Count())
	for i := range list {
		list[i] = n.Of(sim.TeamA + sim.Team(i))
	}
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false) // that would take six bytes for one
	_ = encoder.Encode(list)     // strings cannot fail
	return bytes.TrimSpace(data.Bytes())
}

// ParseTeamNames reads and checks the data of TeamsMessage.
func ParseTeamNames(data []byte) (TeamNames, error) {
	var parsed TeamNames
	if err := json.Unmarshal(data, &parsed); err != nil {
		return TeamNames{}, err
	}
	if err := parsed.Check(); err != nil {
		return TeamNames{}, fmt.Errorf("the list of teams %w", err)
	}
	return parsed, nil
}
