// Package match is the public state of a match: its teams, phase, clock, scores and winner, and what each player is
// told of their goals and their spawns. The server sends each part as JSON, in a game message of its own name, so a
// game and a replay need no other decoder. The package knows nothing of how a mode decides any of it.
package match

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/sim"
)

const (
	// Prefix starts the name of each of the server's own messages.
	Prefix = "salient."
	// StateMessage goes to everyone, with a State.
	StateMessage = Prefix + "match"
)

// A Phase is a part of a match.
type Phase string

// The phases, in order.
const (
	Warmup  Phase = "warmup"
	Playing Phase = "playing"
	Results Phase = "results"
)

// A State is the content of StateMessage.
type State struct {
	Mode  string
	Teams Teams
	Phase Phase
	// LeftS is what was left of the phase when the message was made, or zero with no clock running.
	LeftS int
	// Scores has that of team 1 first. Only those of the match's teams count.
	Scores [sim.MaxTeams]int
	// Winner is the team that has won, in Results. It is sim.NoTeam after a draw, and in a free-for-all.
	Winner sim.Team
	// WinnerID and WinnerName are set in Results if one player has won. The name is a user's text.
	WinnerID   sim.ID
	WinnerName string
	// Holds has one for each sector of SectorsMessage.
	Holds []Hold
	// TeamNames are sent apart from the rest, in TeamsMessage.
	TeamNames TeamNames
}

// TeamName returns what players call a team, in chat and on their screens.
func (s *State) TeamName(team sim.Team) string { return s.TeamNames.Of(team) }

// stateJSON is a State as it is sent.
type stateJSON struct {
	Mode string `json:"mode"`
	// Teams is absent for two, and 0 in a free-for-all.
	Teams      *int     `json:"teams,omitempty"`
	Phase      Phase    `json:"phase"`
	LeftS      int      `json:"left_s"`
	Scores     []int    `json:"scores"`
	Winner     sim.Team `json:"winner,omitempty"`
	WinnerID   sim.ID   `json:"winner_id,omitempty"`
	WinnerName string   `json:"winner_name,omitempty"`
	Holds      []Hold   `json:"holds,omitempty"`
}

// TeamScores returns the part of Scores that counts, which is empty in a free-for-all.
func (s *State) TeamScores() []int { return s.Scores[:s.Teams.Count()] }

// Leader returns the team with the highest score, or sim.NoTeam if no single team has it.
func (s *State) Leader() sim.Team {
	scores := s.TeamScores()
	if len(scores) == 0 {
		return sim.NoTeam
	}
	first := slices.Index(scores, slices.Max(scores))
	if slices.Contains(scores[first+1:], scores[first]) {
		return sim.NoTeam
	}
	return sim.TeamA + sim.Team(first)
}

// Clone returns a copy that shares no memory with the state.
func (s *State) Clone() State {
	copied := *s
	copied.Holds = slices.Clone(s.Holds)
	return copied
}

// Check returns an error if the state is not one that can be sent.
func (s *State) Check() error {
	if err := s.Teams.Check(); err != nil {
		return err
	}
	if int(s.Winner) > s.Teams.Count() || s.WinnerID != 0 && !s.WinnerID.IsPlayer() {
		return fmt.Errorf("the winner, team %d or player %d, is not in the match", s.Winner, s.WinnerID)
	}
	if err := s.TeamNames.Check(); err != nil {
		return fmt.Errorf("State.TeamNames %w", err)
	}
	return checkHolds(s.Holds, s.Teams)
}

// A Change says how much a state differs from an earlier one.
type Change uint8

// The changes. The running of the clock is none.
const (
	NoChange Change = iota
	// MinorChange is one of numbers alone, which can wait.
	MinorChange
	MajorChange
)

// ChangeSince compares the state with an earlier one of the same match.
func (s *State) ChangeSince(earlier *State) Change {
	switch {
	case s.Phase != earlier.Phase || (s.LeftS == 0) != (earlier.LeftS == 0) || !slices.EqualFunc(s.Holds, earlier.Holds, sameFront):
		return MajorChange
	case s.Scores != earlier.Scores || !slices.Equal(s.Holds, earlier.Holds):
		return MinorChange
	}
	return NoChange
}

// JSON returns the data of StateMessage.
func (s *State) JSON() []byte {
	sent := stateJSON{
		Mode: s.Mode, Phase: s.Phase, LeftS: s.LeftS, Scores: s.TeamScores(),
		Winner: s.Winner, WinnerID: s.WinnerID, WinnerName: s.WinnerName, Holds: s.Holds,
	}
	if count := s.Teams.Count(); count != 2 {
		sent.Teams = &count
	}
	return encode(sent)
}

// ParseState reads and checks the data of StateMessage. Its texts are as they were sent, and may not be safe to show.
func ParseState(data []byte) (State, error) {
	sent := stateJSON{Teams: new(2)}
	if err := json.Unmarshal(data, &sent); err != nil {
		return State{}, err
	}
	s := State{
		Mode: sent.Mode, Phase: sent.Phase, LeftS: sent.LeftS,
		Winner: sent.Winner, WinnerID: sent.WinnerID, WinnerName: sent.WinnerName, Holds: sent.Holds,
	}
	if sent.Teams != nil {
		s.Teams = TeamsOf(*sent.Teams)
	}
	if err := s.Check(); err != nil {
		return State{}, err
	}
	copy(s.TeamScores(), sent.Scores)
	return s, nil
}

func encode(value any) []byte {
	data, _ := json.Marshal(value) // whole numbers and strings cannot fail
	return data
}
