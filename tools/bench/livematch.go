package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/salient-net/salient/tools/internal/run/swarm"
)

const (
	pollInterval = 50 * time.Millisecond
	// matchGrace is how long the bots play on after the window, and how long a process may take to stop.
	matchGrace = time.Second
)

var (
	listening = regexp.MustCompile(`msg=listening .*?address=(\S+)\s`)
	serving   = regexp.MustCompile(`msg="serving metrics" at=(\S+)\s`)
	joined    = regexp.MustCompile(`(\d+) of \d+ bots joined`)
)

// A liveMatch measures the real server while bots fight on it over loopback UDP. Both run as separate processes,
// and the server is observed only as a host could: by its metrics and the kernel's accounting. It needs Linux.
type liveMatch struct {
	// Bin holds salient and salient-server.
	Bin, Map string
	Bots     int
	// Meet is the wait from the last join to the start of Window, the period that is measured.
	Meet, Window time.Duration
}

// runLiveMatch plays a match, and returns its figures by unit.
func runLiveMatch(ctx context.Context, c liveMatch) (map[string]float64, error) {
	folder, err := os.MkdirTemp("", "salient-match")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	// There is no warm-up, since its end would send everyone back to their spawn points.
	server, err := startProcess(ctx, folder, filepath.Join(c.Bin, "salient-server"), "--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0",
		"--admin", "off", "--state", filepath.Join(folder, "state"), "--map", c.Map, "--match-warmup-s", "0")
	if err != nil {
		return nil, err
	}
	defer server.stop()
	address, err := server.await(listening)
	if err != nil {
		return nil, err
	}
	metrics, err := server.await(serving)
	if err != nil {
		return nil, err
	}
	bots, err := startProcess(ctx, folder, filepath.Join(c.Bin, "salient"), "bots", "--server", address, "--count", strconv.Itoa(c.Bots),
		"--duration", (c.Meet + c.Window + matchGrace).String(), "--latency", "80ms", "--jitter", "10ms", "--loss", "0.02", "--json")
	if err != nil {
		return nil, err
	}
	defer bots.stop()
	if _, err := bots.await(joined); err != nil {
		return nil, err
	}
	var ends [2]reading
	for i, wait := range []time.Duration{c.Meet, c.Window} {
		select {
		case <-time.After(wait):
		case <-server.done:
			return nil, server.failure()
		case <-bots.done:
			return nil, bots.failure()
		}
		ends[i], err = takeReading(ctx, metrics, server.cmd.Process.Pid)
		if err != nil {
			return nil, err
		}
	}
	<-bots.done
	if bots.err != nil {
		return nil, bots.failure()
	}
	var report swarm.Report
	if err := json.Unmarshal(bots.stdout.Bytes(), &report); err != nil {
		return nil, fmt.Errorf("the bots' report: %w", err)
	}
	return matchFigures(ends[0], ends[1], report)
}

// matchFigures computes the results. It fails if the load was lighter than intended, as when bots dropped out or
// did not fight.
func matchFigures(from, to reading, r swarm.Report) (map[string]float64, error) {
	ticks := to.ticks - from.ticks
	kills := to.kills - from.kills
	seconds := to.at.Sub(from.at).Seconds()
	switch {
	case r.Connected != r.Count:
		return nil, fmt.Errorf("only %d of %d bots stayed: %v", r.Connected, r.Count, r.Endings)
	case len(r.Reconnects) > 0:
		return nil, fmt.Errorf("bots had to reconnect: %v", r.Reconnects)
	case kills == 0 || r.HitsSeen == 0:
		return nil, fmt.Errorf("the bots did not fight: %g kills in the window, and %d hits seen", kills, r.HitsSeen)
	}
	return map[string]float64{
		"cpu-ns/tick": float64(to.cpu-from.cpu) / ticks, "p50-ns": quantileS(from, to, 0.5) * 1e9, "p99-ns": quantileS(from, to, 0.99) * 1e9,
		"ticks/s": ticks / seconds, "dropped-ticks": to.dropped - from.dropped, "kills/min": 60 * kills / seconds,
		"datagrams/bot/s": (to.received - from.received) / float64(r.Count) / seconds,
		"resident-B":      to.residentBytes, "peak-resident-B": to.peakBytes,

		"connected": float64(r.Connected), "down-kbps": r.DownKbpsMean, "worst-down-kbps": r.DownKbpsMax, "up-kbps": r.UpKbpsMean,
		"entities": r.EntitiesMean, "B/moving-entity": r.BytesPerMovingEntity,
		"corrections/tick": float64(r.Corrections-r.CorrectionsAtDeathOrSpawn-r.CorrectionsAsPassenger) / float64(r.PredictedTicks),
		"hits-seen":        float64(r.HitsSeen), "confirmed/hit": float64(r.HitsConfirmed) / float64(r.HitsSeen),
		"hits-on-the-dead": float64(r.HitsOnTheDead),
	}, nil
}

// A process logs to a file rather than a pipe, so that no reader competes for the CPU during the window.
type process struct {
	cmd    *exec.Cmd
	log    string
	cancel context.CancelFunc
	// stdout and err may be read once done is closed.
	done   chan struct{}
	stdout bytes.Buffer
	err    error
}

func startProcess(ctx context.Context, folder, program string, args ...string) (*process, error) {
	log, err := os.CreateTemp(folder, "log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	p := &process{log: log.Name(), done: make(chan struct{})}
	ctx, p.cancel = context.WithCancel(ctx)
	p.cmd = exec.CommandContext(ctx, program, args...)
	p.cmd.Stdout = &p.stdout
	p.cmd.Stderr = log
	p.cmd.WaitDelay = matchGrace
	// The user's own settings could change the match, or join it to a lobby.
	p.cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SALIENT_") })
	if err := p.cmd.Start(); err != nil {
		p.cancel()
		return nil, err
	}
	go func() {
		p.err = p.cmd.Wait()
		close(p.done)
	}()
	return p, nil
}

func (p *process) stop() {
	p.cancel()
	<-p.done
}

func (p *process) readLog() string {
	text, _ := os.ReadFile(p.log) // A missing log reads as empty.
	return string(text)
}

// await returns a pattern's group, once the log has it.
func (p *process) await(pattern *regexp.Regexp) (string, error) {
	for {
		if found := pattern.FindStringSubmatch(p.readLog()); found != nil {
			return found[1], nil
		}
		select {
		case <-p.done:
			return "", p.failure()
		case <-time.After(pollInterval):
		}
	}
}

// failure describes why a process has ended, with the end of its log.
func (p *process) failure() error {
	lines := strings.Split(strings.TrimSpace(p.readLog()), "\n")
	return fmt.Errorf("%s ended (%v): %s", filepath.Base(p.cmd.Path), p.cmd.ProcessState, strings.Join(lines[max(0, len(lines)-5):], "\n"))
}
