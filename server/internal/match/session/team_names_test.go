//go:build cgo

package session_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	state "github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/server/mode"
)

func TestChatAndClientsHaveTheSameNamesForTeamsFromTheHostOrTheMode(t *testing.T) {
	settings := brief()
	settings.Teams = 3
	settings.TeamBalance = false
	settings.TeamNames = []string{"Allies"}
	m := newMatch(t, setup{level: field(t, 30), settings: settings, mode: scripted(func(m *mode.Match) {
		if m.Began {
			m.State.TeamNames[1] = `The "Axis"`
		}
	})})
	a, b := m.join(delayed), m.join(delayed)
	m.run(3 * time.Second)
	late := m.join(delayed)
	m.run(500 * ms)
	for _, p := range []*player{a, b, late} {
		seen := p.Match()
		if got := []string{seen.TeamName(1), seen.TeamName(2), seen.TeamName(3)}; !slices.Equal(got, []string{"Allies", `The "Axis"`, "Green"}) {
			t.Errorf("the teams are called %q", got)
		}
	}
	m.run(15 * time.Second)
	check(t, a.RequestTeam(3))
	m.run(500 * ms)
	var said []string
	for _, message := range a.Messages() {
		if !strings.HasPrefix(message.Name, state.Prefix) {
			said = append(said, message.Text)
		}
	}
	if !slices.Equal(said, []string{"You will join Green when you next spawn"}) {
		t.Errorf("the server said %q", said)
	}
}
