package cli

import (
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/sim"
)

type replayCommand struct {
	Info   replayInfoCommand   `cmd:"" help:"Describe a replay."`
	Verify replayVerifyCommand `cmd:"" help:"Simulate a replay's match again, and compare the hashes."`
	Export replayExportCommand `cmd:"" help:"Print a replay's events and statistics as JSON."`
}

type replayFile struct {
	File string `arg:"" help:"A replay from salient-server --record. It may be cut short, or still being written."`
	JSON bool   `help:"Print one JSON object."`
}

// read opens the replay and passes it to use. It puts the file's name in any error.
func (f *replayFile) read(use func(r *replay.Reader, bytes int64) error) error {
	info, err := os.Stat(f.File)
	if err != nil {
		return err
	} else if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file", f.File)
	}
	file, err := os.Open(f.File)
	if err != nil {
		return err
	}
	defer file.Close()
	r, err := replay.Open(file, info.Size())
	if err == nil {
		err = use(r, info.Size())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.File, err)
	}
	return nil
}

type replayInfoCommand struct{ replayFile }

type replayGame struct {
	Name    string `json:"name"`
	Version int    `json:"version"`
	Hash    string `json:"hash"`
	// Sources has the path of each file of mechanics.
	Sources []string `json:"sources,omitempty"`
}

type replayInfo struct {
	Game replayGame `json:"game"`
	// Teams is zero in a free-for-all.
	Teams      int       `json:"teams"`
	Map        string    `json:"map"`
	MapSHA256  string    `json:"map_sha256"`
	Mode       string    `json:"mode"`
	Started    time.Time `json:"started"`
	Simulation int       `json:"simulation"`
	// Seed is a JSON string, as many parsers would round so large a number.
	Seed      uint64  `json:"seed,string"`
	TickRate  int     `json:"tick_rate"`
	FirstTick int     `json:"first_tick"`
	LastTick  int     `json:"last_tick"`
	Seconds   float64 `json:"seconds"`
	// Players are those present at the end.
	Players       int          `json:"players_at_end"`
	Ended         bool         `json:"ended"`
	Winner        sim.Team     `json:"winner"`
	WinningPlayer sim.ID       `json:"winning_player,omitempty"`
	WinningName   string       `json:"winning_name,omitempty"`
	Whole         bool         `json:"whole"`
	Damage        string       `json:"damage,omitempty"`
	Bytes         int64        `json:"bytes"`
	Parts         replay.Sizes `json:"bytes_of"`
	// MBPerHour counts the map once.
	MBPerHour float64 `json:"mb_per_hour"`
}

func describeReplay(r *replay.Reader, bytes int64) replayInfo {
	length := r.Duration(r.Last() - r.First())
	info := replayInfo{
		Map: r.MapName, MapSHA256: hex.EncodeToString(r.MapSHA256[:]), Mode: r.Mode, Started: r.Started, Simulation: r.Simulation,
		Seed: r.Seed, TickRate: r.TickRate, FirstTick: r.First(), LastTick: r.Last(), Seconds: length.Seconds(),
		Whole: r.Whole(), Bytes: bytes, Parts: r.Sizes(),
		Game: replayGame{Name: r.Game.Name, Version: r.Game.Version, Hash: fmt.Sprintf("%016x", r.Game.Hash)}, Teams: r.Teams.Count(),
	}
	for _, source := range r.Game.Sources {
		info.Game.Sources = append(info.Game.Sources, source.Path)
	}
	info.MBPerHour = (float64(info.Parts.Map) + float64(bytes-info.Parts.Map)/length.Hours()) / 1e6
	if err := r.Damage(); err != nil {
		info.Damage = err.Error()
	}
	end, err := r.Seek(r.Last())
	if err != nil {
		info.Damage = err.Error()
		return info
	}
	info.Ended, info.Winner = end.State().Over, end.State().Winner
	info.WinningPlayer = end.State().WinningPlayer
	if winner := end.State().Member(info.WinningPlayer); winner != nil {
		info.WinningName = winner.Name
	}
	for _, m := range end.State().Members {
		if m.Present {
			info.Players++
		}
	}
	return info
}

func (info *replayInfo) result() string {
	switch {
	case info.WinningPlayer != 0:
		return fmt.Sprintf("the player %q won", info.WinningName)
	case info.Winner != sim.NoTeam:
		return fmt.Sprintf("team %d won", info.Winner)
	case info.Ended:
		return "no one won"
	}
	return "none"
}

func (i *replayInfoCommand) Run(c console) error {
	return i.read(func(r *replay.Reader, bytes int64) error {
		info := describeReplay(r, bytes)
		if i.JSON {
			return c.printJSON(info)
		}
		sides, condition := "free-for-all", "whole"
		if info.Teams > 0 {
			sides = fmt.Sprint(info.Teams)
		}
		if info.Damage != "" {
			condition = info.Damage
		} else if !info.Whole {
			condition = "cut short, or still being written"
		}
		table := tabwriter.NewWriter(c.stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintf(table, "game\t%v\n", r.Game)
		if len(info.Game.Sources) > 0 {
			fmt.Fprintf(table, "sources\t%s\n", strings.Join(info.Game.Sources, ", "))
		}
		fmt.Fprintf(table, "map\t%s (SHA-256 %s)\nmode\t%s\nstarted\t%s\n", info.Map, info.MapSHA256, info.Mode, info.Started.Format(time.RFC3339))
		fmt.Fprintf(table, "length\t%v\nplayers\t%d at the end\nteams\t%s\nresult\t%s\n", r.Duration(r.Last()-r.First()).Round(time.Millisecond), info.Players, sides, info.result())
		fmt.Fprintf(table, "size\t%.1f MB, of which the map is %.1f; %.1f MB for an hour\n", float64(bytes)/1e6, float64(info.Parts.Map)/1e6, info.MBPerHour)
		fmt.Fprintf(table, "simulation\t%d; this build has %d\nfile\t%s\n", info.Simulation, sim.Version, condition)
		return table.Flush()
	})
}

type replayVerifyCommand struct {
	replayFile
	From time.Duration `placeholder:"TIME" help:"Start at the last key frame up to this time in the match, such as 40m."`
}

// Validate is called by the command-line parser.
func (v *replayVerifyCommand) Validate() error {
	if v.From < 0 {
		return errors.New("--from cannot be negative")
	}
	return nil
}

type replayVerdict struct {
	Verified  bool   `json:"verified"`
	FirstTick int    `json:"first_tick"`
	LastTick  int    `json:"last_tick"`
	Hashes    int    `json:"hashes"`
	Whole     bool   `json:"whole"`
	Error     string `json:"error,omitempty"`
}

func (v *replayVerifyCommand) Run(c console, g *game.Game) error {
	var verdict replayVerdict
	err := v.read(func(r *replay.Reader, _ int64) error {
		done, err := r.Verify(recording.BuildOf(g), int(min(v.From.Seconds()*float64(r.TickRate), replay.MaxTicks)))
		verdict = replayVerdict{Verified: err == nil, FirstTick: done.First, LastTick: done.Last, Hashes: done.Hashes, Whole: r.Whole()}
		if err == nil && !v.JSON {
			fmt.Fprintf(c.stdout, "%s: verified from %v to %v; all %d hashes match\n", v.File,
				r.Duration(done.First).Round(time.Millisecond), r.Duration(done.Last).Round(time.Millisecond), done.Hashes)
			if !r.Whole() {
				fmt.Fprintln(c.stderr, "The file is cut short, or still being written.")
			}
		}
		return err
	})
	if !v.JSON {
		return err
	} else if err != nil {
		verdict.Error = err.Error()
	}
	return errors.Join(err, c.printJSON(verdict))
}
