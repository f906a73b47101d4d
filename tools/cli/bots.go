package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/common/texttable"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/tools/internal/run/swarm"
)

type botsCommand struct {
	Server    string         `placeholder:"HOST:PORT" help:"The server to join."`
	Count     int            `default:"16" placeholder:"N" help:"How many bots (default: ${default})."`
	Talkers   int            `placeholder:"N" help:"Have this many of the bots talk without a pause, and all listen."`
	Duration  *time.Duration `placeholder:"30s" help:"How long to play once all have joined (default: 30s, or 24h with --until-end)."`
	UntilEnd  bool           `help:"Have each bot leave when its match has ended."`
	Latency   time.Duration  `placeholder:"80ms" help:"Round trip to add."`
	Jitter    time.Duration  `placeholder:"10ms" help:"How far the round trip swings either way."`
	Loss      float64        `placeholder:"0.02" help:"Share of datagrams to drop, each way."`
	Skill     string         `default:"hard" enum:"easy,normal,hard" help:"How well the bots fight: ${enum}. Measurements use the default."`
	Others    string         `default:"interpolated" enum:"interpolated,predicted" help:"How the bots show other players: ${enum}."`
	Seed      uint64         `default:"1" help:"Seeds the bots' play and their links."`
	Resources string         `placeholder:"FOLDER" help:"The game's files, for a server that has a manifest."`
	Password  string         `env:"SALIENT_PASSWORD" placeholder:"TEXT" help:"The server's password."`
	ServerKey string         `placeholder:"HEX" help:"Refuse a server whose key is not this one."`
	JSON      bool           `name:"json" help:"Print the figures as one JSON object."`

	Lobby       []string      `group:"Through a lobby" placeholder:"URL" help:"The lobby to queue at, in place of --server. Several must share a database."`
	Region      string        `group:"Through a lobby" placeholder:"NAME" help:"The region to queue for (default: any)."`
	Mode        string        `group:"Through a lobby" placeholder:"NAME" help:"The mode to queue for (default: any)."`
	GameVersion string        `group:"Through a lobby" placeholder:"TEXT" help:"The servers' game_version."`
	Party       int           `group:"Through a lobby" default:"1" placeholder:"N" help:"Queue in parties, of each size from 1 to this (default: ${default})."`
	Wait        time.Duration `group:"Through a lobby" default:"2m" help:"How long a bot waits to be placed."`
}

func (b *botsCommand) duration() time.Duration {
	switch {
	case b.Duration != nil:
		return *b.Duration
	case b.UntilEnd:
		return swarm.MaxDuration
	}
	return 30 * time.Second
}

func (b *botsCommand) queue(g *game.Game) *swarm.Queue {
	if len(b.Lobby) == 0 {
		return nil
	}
	search := lobby.Search{Region: b.Region, Mode: b.Mode, Version: lobby.VersionOf(g, b.GameVersion)}
	return &swarm.Queue{Lobbies: b.Lobby, Search: search, Party: b.Party, Wait: b.Wait}
}

func (b *botsCommand) link() netsim.Conditions {
	return netsim.Conditions{Latency: b.Latency, Jitter: b.Jitter, Loss: b.Loss}
}

// Validate is called by the command-line parser.
func (b *botsCommand) Validate() error {
	switch {
	case (b.Server == "") == (len(b.Lobby) == 0):
		return errors.New("give either --server or --lobby")
	case b.Server != "" && (b.Region+b.Mode+b.GameVersion != "" || b.Party != 1):
		return errors.New("--region, --mode, --game-version and --party need --lobby")
	case b.Server == "" && b.ServerKey != "":
		return errors.New("--server-key needs --server: a lobby gives each server's key")
	case b.Party < 1 || b.Party > swarm.MaxParty:
		return fmt.Errorf("--party is %d, and must be from 1 to %d", b.Party, swarm.MaxParty)
	case b.Wait <= 0 || b.Wait > swarm.MaxDuration:
		return fmt.Errorf("--wait is %v, and must be above 0 and at most %v", b.Wait, swarm.MaxDuration)
	case b.Count < 1 || b.Count > swarm.MaxCount:
		return fmt.Errorf("--count is %d, and must be from 1 to %d", b.Count, swarm.MaxCount)
	case b.Talkers < 0 || b.Talkers > b.Count:
		return fmt.Errorf("--talkers is %d, and must be from 0 to --count, which is %d", b.Talkers, b.Count)
	case b.duration() <= 0 || b.duration() > swarm.MaxDuration:
		return fmt.Errorf("--duration is %v, and must be above 0 and at most %v", b.duration(), swarm.MaxDuration)
	}
	return b.link().Validate()
}

// Run prints the figures so far when it is interrupted, or loses the server.
func (b *botsCommand) Run(c console, g *game.Game) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	resources, closeResources, err := openResources(b.Resources)
	if err != nil {
		return err
	}
	defer closeResources()
	skill, _ := bot.ParseSkill(b.Skill) // the flag has been checked
	report, err := swarm.Run(ctx, swarm.Config{
		Skill: skill, Talkers: b.Talkers,
		Game: g, Server: b.Server, Count: b.Count, Duration: b.duration(), Link: b.link(), Seed: b.Seed, Resources: resources,
		Queue: b.queue(g), UntilEnd: b.UntilEnd, Password: b.Password, ServerKey: b.ServerKey,
		Others:   map[string]client.Mode{"interpolated": client.Interpolated, "predicted": client.Predicted}[b.Others],
		Progress: func(line string) { fmt.Fprintln(c.stderr, line) },
	})
	switch {
	case err != nil && report.PredictedTicks == 0:
		return err
	case b.JSON:
		return errors.Join(err, c.printJSON(report))
	}
	printReport(c, report)
	return err
}

func (c console) row(label, format string, values ...any) {
	fmt.Fprintf(c.stdout, "%-13s%s\n", label, fmt.Sprintf(format, values...))
}

func (c console) reasons(counts map[string]int) {
	for _, text := range slices.Sorted(maps.Keys(counts)) {
		c.row("", "%d: %s", counts[text], texttable.Escape(text))
	}
}

func printPlacements(c console, p *swarm.Placements, count int) {
	c.row("placed", "%d of %d, after %.1f s (99 in 100 within %.1f s, the last %.1f s)", p.Placed, count, p.WaitMedianS, p.WaitP99S, p.WaitMaxS)
	for _, server := range p.Servers {
		sides := joinNumbers(server.Teams, " against ")
		if server.Solo > 0 {
			sides = fmt.Sprintf("%d in a free-for-all", server.Solo)
		}
		c.row("", "%s: %s, with at most %d in at once", texttable.Escape(server.Address), sides, server.Most)
	}
	c.row("parties", "%d, of which %d were split", p.Parties, p.SplitParties)
	refused := 0
	for _, count := range p.Refusals {
		refused += count
	}
	c.row("refused", "%d", refused)
	c.reasons(p.Refusals)
}

func printReport(c console, r swarm.Report) {
	if r.Lobby != nil {
		printPlacements(c, r.Lobby, r.Count)
	}
	row := c.row
	row("connected", "%d of %d after %.0f s", r.Connected, r.Count, r.Seconds)
	c.reasons(r.Endings)
	if r.Finished > 0 {
		row("finished", "%d saw their match end", r.Finished)
	}
	if len(r.Reconnects) > 0 {
		row("reconnects", "by why the match was lost")
		c.reasons(r.Reconnects)
	}
	row("server", "%.1f ticks a second (the slowest bot %.1f), round trip %.0f ms", r.ServerTickHz, r.SlowestTickHz, r.RoundTripMs)
	row("down", "%.1f kbps a client, %.1f for the worst", r.DownKbpsMean, r.DownKbpsMax)
	row("up", "%.1f kbps a client", r.UpKbpsMean)
	row("entities", "%.1f known to a client, %.2f bytes for each that moves", r.EntitiesMean, r.BytesPerMovingEntity)
	row("corrections", "%d in %d predicted ticks, %d of them at a death or spawn, and %d a passenger's, which are not shown",
		r.Corrections, r.PredictedTicks, r.CorrectionsAtDeathOrSpawn, r.CorrectionsAsPassenger)
	row("shots", "%d, of which %d seen to hit and %d confirmed; %d more hit or came from the dead",
		r.Shots, r.HitsSeen, r.HitsConfirmed, r.HitsOnTheDead)
	if slices.Max(r.KillsByTeam) == 0 { // as in a free-for-all
		row("kills", "%d", r.Kills)
	} else {
		row("kills", "%s", joinNumbers(r.KillsByTeam, " to "))
	}
	row("deaths", "%d, of which %d by a fall", r.Deaths, r.Falls)
	switch v := r.VoiceReport; {
	case v == nil:
	case v.FramesDue == 0 && v.KbpsMax == 0:
		row("voice", "none: the server has no voice, or its relay was never reached")
	default:
		row("voice", "%d of %d frames heard, %d of them by error correction; %.1f kbps down for the worst",
			v.FramesHeard, v.FramesDue, v.FramesCorrected, v.KbpsMax)
	}
}

func joinNumbers[T int | uint64](numbers []T, separator string) string {
	texts := make([]string, len(numbers))
	for i, number := range numbers {
		texts[i] = fmt.Sprint(number)
	}
	return strings.Join(texts, separator)
}
