package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/salient-net/salient/core/common/texttable"
	"github.com/salient-net/salient/core/transport/query"
)

type statusCommand struct {
	Server  string        `arg:"" placeholder:"HOST:PORT" help:"The address that players join."`
	Timeout time.Duration `default:"5s" help:"How long to keep asking (default: ${default})."`
	JSON    bool          `name:"json" help:"Print one JSON object."`
}

// Validate is called by the command-line parser.
func (s *statusCommand) Validate() error {
	if s.Timeout <= 0 || s.Timeout > time.Minute {
		return fmt.Errorf("--timeout is %v, and must be above 0 and at most 1m", s.Timeout)
	}
	return nil
}

// Run queries a server's status, which needs no token and no password.
func (s *statusCommand) Run(c console) error {
	ctx, cancel := context.WithTimeout(context.Background(), s.Timeout)
	defer cancel()
	status, err := query.Ask(ctx, s.Server)
	if err != nil {
		return err
	}
	if s.JSON {
		return c.printJSON(status)
	}
	c.printTable(slices.Concat(statusRows(status), [][]any{{"password", status.Password}}, gameRows(status)))
	if len(status.Roster) > 0 {
		rows := [][]any{{}, {"team", "score", "name"}}
		for _, p := range status.Roster {
			rows = append(rows, []any{p.Team, p.Score, markBot(p.Name, p.Bot)})
		}
		c.printTable(rows)
	}
	return nil
}

func statusRows(s query.Status) [][]any {
	players := fmt.Sprintf("%d of %d, with %d of the server's bots", s.Players, s.Slots, s.Bots)
	if s.Loading > 0 {
		players += fmt.Sprintf(", and %d loading", s.Loading)
	}
	return [][]any{{"name", s.Name}, {"map", s.Map}, {"mode", s.Mode}, {"phase", s.Phase}, {"players", players}, {"draining", s.Draining}}
}

// gameRows has what a server of an earlier release does not tell.
func gameRows(s query.Status) [][]any {
	if s.Game == "" {
		return nil
	}
	teams := strconv.Itoa(s.Teams)
	if s.FreeForAll {
		teams = "free-for-all"
	}
	return [][]any{{"teams", teams}, {"game", fmt.Sprintf("%s, version %d, hash %s", s.Game, s.GameVersion, s.GameHash)}}
}

func markBot(name string, bot bool) string {
	if bot {
		return name + " (bot)"
	}
	return name
}

// printTable prints rows in aligned columns. Cells may come from a server, so they are escaped.
func (c console) printTable(rows [][]any) {
	for _, line := range texttable.Lines(rows) {
		fmt.Fprintln(c.stdout, line)
	}
}
