package server

import (
	"errors"
	"log/slog"
	"net"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/common/statedir"
	"github.com/salient-net/salient/server/internal/fleet/agones"
	"github.com/salient-net/salient/server/internal/fleet/heartbeat"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/fleet/results"
	"github.com/salient-net/salient/server/internal/fleet/sanctions"
	"github.com/salient-net/salient/server/internal/ops/admin"
	"github.com/salient-net/salient/server/internal/ops/admins"
	"github.com/salient-net/salient/server/internal/ops/bans"
	"github.com/salient-net/salient/server/internal/ops/logs"
	"github.com/salient-net/salient/server/internal/ops/monitor"
	"github.com/salient-net/salient/server/internal/ops/settings"
	"github.com/salient-net/salient/server/internal/ops/statefile"
	"github.com/salient-net/salient/server/internal/ops/watcher"
	"github.com/salient-net/salient/server/internal/ops/web"
	"github.com/salient-net/salient/server/internal/ops/webhook"
)

// superviseInterval is how often the ban list is read again, and a service manager hears from us.
const superviseInterval = time.Second

// A process is everything that runs around a Server's match: the state folder, the bans, the admin API, the metrics,
// the lobby and Agones.
type process struct {
	*setup
	lists
	// output and level are nil unless the log is the command's own.
	output   *logs.Output
	level    *slog.LevelVar
	warnings []func()
	// close stops all that start began, once. stops are its last steps, in the order in which they began.
	close func() error
	stops []func()
	// started is closed once start has set those.
	started chan struct{}

	// token is empty if there is no admin API. So is State, once open, if there is nowhere to keep anything.
	token string
	// removeFolder removes the state folder, if this process created it and it is empty.
	removeFolder func()
	prober       statefile.Prober
	// Each port is nil if it is off.
	adminPort, rconPort, metricsPort net.Listener
	server                           *Server
	api                              *admin.Service
	admins                           *admins.List
	chat                             *adminChat
	webhooks                         *webhook.Set
	// watcher is nil unless the server reloads on each save.
	watcher *watcher.Watcher
	// client, heartbeats, results and sanctions are nil with no lobby, and pod is nil outside Agones.
	client     *lobbyclient.Client
	heartbeats *heartbeat.Sender
	results    *results.Queue
	sanctions  *sanctions.List
	pod        *agones.Pod
	// lobbyClockOffset is how far the lobby's clock is ahead of this machine's, as a time.Duration.
	lobbyClockOffset atomic.Int64
}

// warnLater holds a warning back until logWarnings, so that a start that fails prints only its error, and the log
// of one that works begins with its address.
func (p *process) warnLater(message string, attributes ...any) {
	p.warnings = append(p.warnings, func() { p.log.Warn(message, attributes...) })
}

func (p *process) logWarnings() {
	for _, warning := range p.warnings {
		warning()
	}
}

// open does every step of a start that can fail. --check uses it too. Call release even after an error.
func (p *process) open() (err error) {
	if err := p.openState(); err != nil {
		return p.Fault("state", err)
	}
	p.openEvidence()
	if err := p.openModeration(); err != nil {
		return err
	}
	p.metricsPort, err = listenTCP(p.Metrics)
	if err != nil {
		return p.Fault("metrics", err)
	}
	p.adminPort, err = listenTCP(p.Admin)
	if err != nil {
		return p.Fault("admin", err)
	}
	p.rconPort, err = listenTCP(onLoopbackUnlessNamed(p.RCON))
	if err != nil {
		return p.Fault("rcon", err)
	}
	if err := p.openWatcher(); err != nil {
		return p.Fault("reload", err)
	}
	p.source.onReload(nil, "public_address", "flush_wait", "agones_flush_wait")
	if p.Lobby != "" {
		p.prepareLobby()
	}
	p.server, err = open(p.setup)
	if blamed, ok := errors.AsType[settingError](err); ok {
		return p.Fault(blamed.key, blamed.error)
	}
	return err
}

// release undoes open, but for the server.
func (p *process) release() {
	p.closeEvidence()
	closeIfOpen(p.metricsPort)
	closeIfOpen(p.adminPort)
	closeIfOpen(p.rconPort)
	if p.watcher != nil {
		p.watcher.Close()
	}
	if p.dryRun && p.removeFolder != nil {
		p.removeFolder()
	}
}

// start opens the server and runs it, until close.
func (p *process) start() error {
	if err := p.open(); err != nil {
		p.release()
		return err
	}
	p.started = make(chan struct{})
	defer close(p.started)
	p.server.process = p
	p.hookSettings()
	stopEvidence := p.startEvidence()
	p.server.start()
	p.joinFleet()
	p.stops = append(p.stops, p.release, stopEvidence, p.watchBans())
	p.serveCommands()
	p.serveMetrics()
	stopReloading := p.reloadOnSave()
	var kicking sync.WaitGroup
	kicking.Go(p.enforceEachSecond)
	p.close = sync.OnceValue(func() error {
		defer p.stopServices()
		defer kicking.Wait()
		stopReloading()
		return p.leaveFleet()
	})
	if err := p.checkState(); err != nil {
		p.warnLater("bans and results wait in memory until they can be saved", "error", err)
	}
	p.logWarnings()
	p.log.Info("server started") // game panels wait for this line
	return nil
}

// serveMetrics starts the metrics, unless they are off.
func (p *process) serveMetrics() {
	if p.metricsPort != nil {
		handler := monitor.Handler(monitor.Config{
			Sample: p.sample, Health: p.health, Live: p.server.health, Profiles: p.Pprof, Collectors: p.server.voice.collectors(),
		})
		p.stops = append(p.stops, web.Serve(p.metricsPort, handler, p.log))
		p.log.Info("serving metrics", "at", p.metricsPort.Addr().String())
	}
}

func (p *process) stopServices() {
	for _, stop := range slices.Backward(p.stops) {
		stop()
	}
}

// abandon is close for a server whose tick loop is stuck. It sends the results and saves the bans, and does not wait
// for the match.
func (p *process) abandon() {
	if p.Lobby != "" {
		p.flushResults()
	}
	go p.leaveFleet() //nolint:errcheck // it gets as far as it can before the exit
	p.stopServices()
}

func (p *process) openState() (err error) {
	if err := p.makeFolder(); err != nil {
		return err
	}
	p.prober.Folder = p.State
	if err := p.openAdmins(); err != nil {
		return err
	}
	return p.openLists()
}

// makeFolder creates the state folder. If the default one is empty and cannot be written, as in a read-only
// container, the server runs without one.
func (p *process) makeFolder() (err error) {
	if p.State != "" {
		p.State = statedir.Instance(p.State, p.Instance)
		p.removeFolder, err = statefile.MakeFolder(p.State)
		return err
	}
	if !p.useDefaultState {
		return nil
	}
	folder, err := statedir.DefaultFolder()
	if err == nil {
		folder = statedir.Instance(folder, p.Instance)
		p.removeFolder, err = statefile.MakeFolder(folder)
	}
	if entries, _ := os.ReadDir(folder); err == nil && len(entries) == 0 {
		err = statefile.Probe(folder)
	}
	if err != nil {
		p.warnLater("there is no state folder, so the key and the bans last only until the server stops: set state", "error", err)
		folder = ""
	}
	p.State = folder
	return nil
}

func listenTCP(address string) (net.Listener, error) {
	if address == "" || address == settings.Off {
		return nil, nil
	}
	return net.Listen("tcp", address)
}

func closeIfOpen(listener net.Listener) {
	if listener != nil {
		listener.Close()
	}
}

func (p *process) sample() monitor.Sample {
	sample := p.server.sample()
	sample.Bans = p.bans.Count(bans.Ban, time.Now())
	sample.Evidence = p.sampleEvidence()
	sample.AdminRefusals = p.api.Refused()
	if p.output != nil {
		sample.DroppedLines = p.output.Dropped()
	}
	sample.UnsavedBans, sample.StateWritable = p.bans.Unsaved(), p.State != "" && p.checkState() == nil
	if p.Lobby != "" {
		sample.Lobby = p.sampleLobby()
	}
	return sample
}
