package cli

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"time"

	"github.com/salient-net/salient/core/common/texttable"
	"github.com/salient-net/salient/core/transport/lan"
	"github.com/salient-net/salient/core/transport/query"
)

type statusCommand struct {
	Server  string        `arg:"" optional:"" placeholder:"HOST:PORT" help:"The address that players join."`
	LAN     bool          `name:"lan" help:"List the servers on the local network instead."`
	Timeout time.Duration `default:"5s" help:"How long to keep asking (default: ${default})."`
	JSON    bool          `name:"json" help:"Print one JSON object."`
}

// Validate is called by the command-line parser.
func (s *statusCommand) Validate() error {
	if s.LAN == (s.Server != "") {
		return errors.New("give either the server's HOST:PORT or --lan")
	}
	if s.Timeout <= 0 || s.Timeout > time.Minute {
		return fmt.Errorf("--timeout is %v, and must be above 0 and at most 1m", s.Timeout)
	}
	if s.LAN && s.Timeout < time.Second {
		return fmt.Errorf("--timeout is %v, and a scan takes 1s", s.Timeout)
	}
	return nil
}

// A foundServer is a status in JSON, with how it came.
type foundServer struct {
	query.Status
	Address     netip.AddrPort `json:"address"`
	RoundTripMs float64        `json:"round_trip_ms"`
}

func newFoundServer(answer query.Answer) foundServer {
	return foundServer{answer.Status, answer.Addr, float64(answer.RoundTrip.Microseconds()) / 1000}
}

func formatRoundTrip(roundTrip time.Duration) string {
	return fmt.Sprintf("%d ms", roundTrip.Round(time.Millisecond).Milliseconds())
}

func listLAN(ctx context.Context, c console, asJSON bool) error {
	answers, err := lan.Scan(ctx, "")
	if err != nil {
		return err
	}
	if asJSON {
		servers := make([]foundServer, len(answers))
		for i, answer := range answers {
			servers[i] = newFoundServer(answer)
		}
		return c.printJSON(map[string]any{"servers": servers})
	}
	if len(answers) == 0 {
		fmt.Fprintf(c.stdout, "No server answered. One that listens on loopback is not found, nor one whose firewall blocks UDP port %d.\n", lan.Port)
		return nil
	}
	rows := [][]any{{"address", "round trip", "players", "password", "game", "map", "mode", "name"}}
	for _, answer := range answers {
		s := answer.Status
		rows = append(rows, []any{answer.Addr, formatRoundTrip(answer.RoundTrip), fmt.Sprintf("%d/%d", s.Players, s.Slots), s.Password, s.Game, s.Map, s.Mode, s.Name})
	}
	c.printTable(rows)
	return nil
}

// Run queries a server's status, which needs no token and no password.
func (s *statusCommand) Run(c console) error {
	ctx, cancel := context.WithTimeout(context.Background(), s.Timeout)
	defer cancel()
	if s.LAN {
		return listLAN(ctx, c, s.JSON)
	}
	answer, err := query.Fetch(ctx, s.Server)
	if err != nil {
		return err
	}
	if s.JSON {
		return c.printJSON(newFoundServer(answer))
	}
	status := answer.Status
	c.printTable(slices.Concat(statusRows(status), [][]any{{"password", status.Password}, {"voice", status.Voice}}, gameRows(status),
		[][]any{{"address", answer.Addr}, {"round trip", formatRoundTrip(answer.RoundTrip)}}))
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
	if s.ReservedSlots > 0 {
		players += fmt.Sprintf("; %d slots are reserved", s.ReservedSlots)
	}
	if s.QueueLength > 0 {
		players += fmt.Sprintf("; %d in a queue of at most %d", s.Queued, s.QueueLength)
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
