package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/salient-net/salient/core/transport/query"
)

type adminCommand struct {
	Client adminClient `embed:""`
	By     string      `enum:"any,id,name,address" default:"any" help:"What a player or a ban's target is given by, if it could be read in two ways: id, name or address."`

	Status  struct{} `cmd:"" help:"Show the server's name, map, mode and key."`
	Players struct{} `cmd:"" help:"List the players, with their ids and addresses."`
	Kick    struct {
		Player string `arg:"" help:"An id or a whole name."`
		Reason string `arg:"" optional:"" help:"What the player is told."`
	} `cmd:"" help:"Remove a player, who may come back."`
	Ban struct {
		Target string  `arg:"" help:"A player's id or whole name, an IPv4 address, or a range such as 203.0.113.0/24."`
		Reason string  `arg:"" optional:"" help:"What the player is told."`
		For    *string `placeholder:"7d" help:"How long, such as 30m, 12h or 7d. The default is for ever."`
		Force  bool    `help:"Allow a range that is wider than /16."`
	} `cmd:"" help:"Remove everyone at an address, and keep them out."`
	Unban struct {
		Address string `arg:"" help:"As 'bans' lists it."`
	} `cmd:"" help:"Lift a ban."`
	Bans struct{} `cmd:"" help:"List the bans in force."`
	Say  struct {
		Text   []string `arg:"" help:"Up to 256 bytes."`
		Team   *string  `xor:"to" placeholder:"LETTER" help:"Tell only this team: a, b and so on."`
		Player *string  `xor:"to" placeholder:"ID_OR_NAME" help:"Tell only this player."`
	} `cmd:"" help:"Show a line to the players."`
	Teleport struct {
		Player string `arg:"" help:"An id or a whole name."`
		To     string `required:"" placeholder:"X,Y,Z" help:"Where the feet go, in metres."`
	} `cmd:"" help:"Move a player."`
	Map struct {
		Name string `arg:"" help:"A map of the game's folder, a built-in one, or the path of a .smap file on the server."`
	} `cmd:"" help:"End the match and go to another map, with no one dropped."`
	Reload struct{} `cmd:"" help:"Read the game's scripts and rules again, and if they differ start a match with them, with no one dropped."`
	Drain  struct{} `cmd:"" help:"Take no more players, and exit when the match ends or the last one leaves."`
}

type adminPlayer struct {
	ID                  uint32
	Name, Team, Address string
	Score               int
	Bot, Loading        bool
	RoundTripMs         float64 `json:"round_trip_ms"`
	Loss                float64
	Feet                [3]float32
}

type adminBan struct{ Address, Name, Reason, Until string }

// An adminAnswer has the response fields of every route except status.
type adminAnswer struct {
	Players, Kicked []adminPlayer
	Bans            []adminBan
	Ban             *adminBan
	Warning         string
	Changed         bool
}

// Run serves every subcommand, each of which is named after its route.
func (a *adminCommand) Run(c console, parsed *kong.Context) error {
	route := parsed.Selected().Name
	request, err := a.request(route)
	if err != nil {
		return err
	}
	var raw json.RawMessage
	if err := a.Client.call(route, request, &raw); err != nil {
		return err
	}
	switch {
	case a.Client.JSON:
		return c.printJSON(raw)
	case route == "status":
		return printAdminStatus(c, raw)
	}
	var answer adminAnswer
	if err := json.Unmarshal(raw, &answer); err != nil {
		return err
	}
	c.printTable(answer.rows(route))
	if answer.Warning != "" {
		fmt.Fprintln(c.stderr, "salient: warning:", escapeForTerminal(answer.Warning))
	}
	return nil
}

// request returns the JSON body for a route, or nil for a route that only reads.
func (a *adminCommand) request(route string) (request map[string]any, err error) {
	var target *string
	switch route {
	case "status", "players", "bans":
		return nil, nil
	case "kick":
		request = map[string]any{"reason": a.Kick.Reason}
		target = &a.Kick.Player
	case "ban":
		request = map[string]any{"reason": a.Ban.Reason}
		target = &a.Ban.Target
		if a.Ban.Force {
			request["force"] = true
		}
		err = addOption(request, "for", a.Ban.For)
	case "unban":
		request = map[string]any{"address": a.Unban.Address}
	case "say":
		request = map[string]any{"text": strings.Join(a.Say.Text, " ")}
		target = a.Say.Player
		err = addOption(request, "team", a.Say.Team)
	case "teleport":
		var feet []float64
		if json.Unmarshal([]byte("["+a.Teleport.To+"]"), &feet) != nil || len(feet) != 3 {
			return nil, fmt.Errorf("--to is %q, and must be three numbers, such as 10,0.5,-20", a.Teleport.To)
		}
		request = map[string]any{"feet": feet}
		target = &a.Teleport.Player
	case "map":
		request = map[string]any{"map": a.Map.Name}
	default:
		request = map[string]any{}
	}
	if err != nil || target == nil {
		return request, err
	}
	var answer adminAnswer
	if err := a.Client.call("players", nil, &answer); err != nil {
		return nil, err
	}
	found, err := findTarget(*target, a.By, route == "ban", answer.Players)
	if found.address != "" {
		request["address"] = found.address
	} else {
		request["player"] = found.id
	}
	return request, err
}

// addOption refuses an empty flag value. Otherwise an unset shell variable would make a ban permanent, or a
// private message public.
func addOption(request map[string]any, name string, value *string) error {
	if value == nil {
		return nil
	}
	if *value == "" {
		return fmt.Errorf("--%s is empty", name)
	}
	request[name] = *value
	return nil
}

func printAdminStatus(c console, raw json.RawMessage) error {
	var s struct {
		query.Status
		Address, Key  string
		UptimeSeconds int64 `json:"uptime_seconds"`
	}
	if err := json.Unmarshal(raw, &s); err != nil {
		return err
	}
	c.printTable(append(statusRows(s.Status), []any{"address", s.Address}, []any{"key", s.Key}, []any{"up for", time.Duration(s.UptimeSeconds) * time.Second}))
	return nil
}

func (a adminAnswer) rows(route string) (rows [][]any) {
	switch route {
	case "players":
		rows = [][]any{{"id", "team", "score", "address", "round trip", "loss", "feet", "name"}}
	case "bans":
		rows = [][]any{{"address", "until", "name", "reason"}}
	case "reload":
		rows = [][]any{{"changed", a.Changed}}
	}
	for _, p := range a.Players {
		name := markBot(p.Name, p.Bot)
		if p.Loading {
			name += " (loading)"
		}
		rows = append(rows, []any{
			p.ID, cmp.Or(p.Team, "-"), p.Score, cmp.Or(p.Address, "-"), fmt.Sprintf("%.0f ms", p.RoundTripMs), fmt.Sprintf("%.1f%%", 100*p.Loss),
			fmt.Sprintf("%.1f %.1f %.1f", p.Feet[0], p.Feet[1], p.Feet[2]), name,
		})
	}
	for _, b := range a.Bans {
		rows = append(rows, []any{b.Address, cmp.Or(b.Until, "for ever"), b.Name, b.Reason})
	}
	if a.Ban != nil {
		rows = append(rows, []any{"banned", a.Ban.Address, cmp.Or(a.Ban.Until, "for ever")})
	}
	for _, p := range a.Kicked {
		rows = append(rows, []any{"kicked", p.ID, p.Name})
	}
	return rows
}
