package server

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/fleet/agones"
	"github.com/salient-net/salient/server/internal/match/budget"
	"github.com/salient-net/salient/server/internal/match/downloads"
	"github.com/salient-net/salient/server/internal/ops/logs"
	"github.com/salient-net/salient/server/internal/ops/settings"
	"github.com/salient-net/salient/server/mode"
)

const gcPercent = 25

// Main is all of salient-server: its flags, variables and settings file, the admin API, the metrics,
// the lobby, Agones and the signals.
// The modes join the built-in ones, or replace those of the same name, and the first
// is the default. Main never returns: it exits with 0 after a signal or a drain, or with 1 and a line
// that says why.
func Main(modes ...mode.Kind) {
	// Ticks make no garbage, so a low GOGC costs time only while a map loads, and lowers the peak of memory then.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	stops := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // SIGHUP is ignored under nohup, and must stay so
		stops = append(stops, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), stops...)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	if err := run(ctx, modes, os.Args[1:], os.Environ(), os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "salient-server:", strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace(err.Error()))
		os.Exit(1)
	}
	os.Exit(0)
}

func defaultSettings() settings.Settings {
	return settings.Settings{
		Name: DefaultName, Listen: DefaultListen, Map: DefaultMap, MaxPlayers: sim.DefaultPlayers, DownKbps: budget.MaxKbps,
		FlushWait: 10 * time.Second, AgonesFlushWait: 10 * time.Minute, AgonesIdle: 2 * time.Minute,
		DownloadMbps: downloads.DefaultMbps, LogFormat: "text", Match: mode.DefaultSettings(),
	}
}

// withBuiltin returns the game's own modes followed by the built-in ones that they do not replace, and their
// names.
func withBuiltin(own []mode.Kind) (kinds []mode.Kind, names []string, err error) {
	for i, kind := range slices.Concat(own, mode.Builtin()) {
		taken := slices.Contains(names, kind.Name)
		if kind.Name == "" || kind.New == nil || taken && i < len(own) {
			return nil, nil, fmt.Errorf("mode %d of server.Main needs a New, and a Name of its own", i+1)
		}
		if !taken {
			kinds, names = append(kinds, kind), append(names, kind.Name)
		}
	}
	return kinds, names, nil
}

func run(ctx context.Context, own []mode.Kind, args, environ []string, stdout, stderr io.Writer) error {
	kinds, names, err := withBuiltin(own)
	if err != nil {
		return err
	}
	r, err := settings.Load(defaultSettings(), names, args, environ, stdout)
	if err != nil || r.Helped {
		return err
	}
	if r.PrintRules {
		_, err := stdout.Write(rules.DefaultTOML())
		return err
	}
	files, err := r.ReadFiles()
	if err != nil {
		return err
	}
	sidecar, err := agones.Find(environ)
	if err != nil {
		return err
	}
	level := slog.LevelInfo
	if r.Verbose {
		level = slog.LevelDebug
	}
	log, output := logs.Open(stderr, r.LogFormat == "json", level)
	defer output.Close()
	p := &process{settings: &r.Settings, log: log, output: output, lobby: files.Lobby, sidecar: sidecar}
	for _, name := range r.Unknown {
		p.warnLater("this variable is not a setting, and is ignored", "variable", name)
	}
	config := Config{
		Name: r.Name, Listen: r.Listen, Password: r.Password, MaxPlayers: r.MaxPlayers, FillBots: r.FillBots,
		Map: r.Map, Rotation: r.Rotation, Mode: kinds[slices.Index(names, r.Mode)], ModeSettings: &r.Match,
		Rules: &files.Rules, Blobs: files.Blobs, Manifest: files.Manifest, DownKbps: r.DownKbps, Workers: r.Workers,
		DownloadMbps: r.DownloadMbps, Record: r.Record, RecordMinFreeMB: r.RecordMinFreeMB, RecordMaxMB: r.RecordMaxMB, RecordMaxAge: r.RecordMaxAge,
		Watch: r.Watch, WatchPassword: r.WatchPassword, WatchDelay: r.WatchDelay, Log: log,
	}
	if r.Check {
		if err := p.check(ctx, config); err != nil {
			return err
		}
		return r.Print(stdout)
	}
	// A log whose reader has gone must not end the match.
	signal.Ignore(syscall.SIGPIPE)
	return p.run(ctx, config)
}
