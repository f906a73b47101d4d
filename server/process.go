package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/core/common/statedir"
	"github.com/salient-net/salient/server/internal/fleet/agones"
	"github.com/salient-net/salient/server/internal/fleet/heartbeat"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/fleet/results"
	"github.com/salient-net/salient/server/internal/ops/admin"
	"github.com/salient-net/salient/server/internal/ops/bans"
	"github.com/salient-net/salient/server/internal/ops/logs"
	"github.com/salient-net/salient/server/internal/ops/monitor"
	"github.com/salient-net/salient/server/internal/ops/settings"
	"github.com/salient-net/salient/server/internal/ops/statefile"
	"github.com/salient-net/salient/server/internal/ops/web"
)

// superviseInterval is how often the ban list is read again, and a service manager hears from us.
const superviseInterval = time.Second

// A process is everything that Main runs around a Server: the state folder, the bans, the admin API, the metrics,
// the lobby and Agones.
type process struct {
	settings *settings.Settings
	log      *slog.Logger
	output   *logs.Output
	warnings []func()
	// lobby is nil if there is none, and sidecar empty outside Agones.
	lobby   *settings.Lobby
	sidecar string

	// folder is empty if there is nowhere to keep anything, and token if there is no admin API.
	folder, token string
	// removeFolder removes the state folder, if this process created it and it is empty.
	removeFolder func()
	prober       statefile.Prober
	// Each port is nil if it is off.
	adminPort, metricsPort net.Listener
	bans                   *bans.List
	server                 *Server
	api                    *admin.API
	// client, heartbeats and results are nil with no lobby, and pod is nil outside Agones.
	client     *lobbyclient.Client
	heartbeats *heartbeat.Sender
	results    *results.Queue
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
func (p *process) open(config Config) (release func(), err error) {
	release = func() {
		closeIfOpen(p.metricsPort)
		closeIfOpen(p.adminPort)
		if config.dryRun && p.removeFolder != nil {
			p.removeFolder()
		}
	}
	if err := p.openState(config.dryRun); err != nil {
		return release, p.settings.Fault("state", err)
	}
	p.metricsPort, err = listenTCP(p.settings.Metrics)
	if err != nil {
		return release, p.settings.Fault("metrics", err)
	}
	p.adminPort, err = listenTCP(p.settings.Admin)
	if err != nil {
		return release, p.settings.Fault("admin", err)
	}
	config.State = p.folder
	config.Admit = p.admit
	if p.lobby != nil {
		p.prepareLobby(&config)
	}
	p.server, err = open(config)
	if blamed, ok := errors.AsType[settingError](err); ok {
		return release, p.settings.Fault(blamed.key, blamed.error)
	}
	return release, err
}

func (p *process) run(ctx context.Context, config Config) error {
	release, err := p.open(config)
	defer release()
	if err != nil {
		return err
	}
	p.server.start()
	p.joinFleet()
	defer p.watchBans()()
	identity := p.server.identity
	p.api = admin.New(adminAdapter{p.server}, p.bans, identity.Guard(securehttp.Admin, p.token), p.log)
	if p.settings.Admin == "" && p.token != "" {
		p.adminPort = p.listenBesideGame()
	}
	if p.adminPort != nil {
		defer web.Serve(identity.Listen(p.adminPort), p.api, p.log)()
		p.logAdmin()
	}
	if p.metricsPort != nil {
		handler := monitor.Handler(monitor.Config{Sample: p.sample, Health: p.health, Live: p.server.health, Profiles: p.settings.Pprof})
		defer web.Serve(p.metricsPort, handler, p.log)()
		p.log.Info("serving metrics", "at", p.metricsPort.Addr().String())
	}
	if err := p.checkState(); err != nil {
		p.warnLater("bans and results wait in memory until they can be saved", "error", err)
	}
	p.logWarnings()
	// A running match allocates so little that the garbage from loading the map would otherwise stay for long.
	debug.FreeOSMemory()
	if stuck := p.superviseUnlessStuck(ctx); stuck != nil {
		return p.leaveFleetStuck(stuck)
	}
	return p.leaveFleet()
}

func (p *process) openState(dryRun bool) (err error) {
	if err := p.makeFolder(); err != nil {
		return err
	}
	p.prober.Folder = p.folder
	p.token = p.settings.AdminToken
	if p.token == "" && p.settings.Admin != settings.Off {
		switch {
		case p.folder != "" && dryRun:
			p.token, err = statefile.TryToken(p.folder)
		case p.folder != "":
			p.token, err = statefile.Token(p.folder)
		case p.settings.Admin != "":
			err = errors.New("there is no folder to keep the admin token in: set state or admin_token")
		default:
			p.warnLater("the admin API is off, as it has no token: set state or admin_token")
		}
	}
	if err != nil {
		return err
	}
	p.bans, err = bans.Open(p.folder, p.log)
	return err
}

// makeFolder creates the state folder. If the default one is empty and cannot be written, as in a read-only
// container, the server runs without one.
func (p *process) makeFolder() (err error) {
	p.folder = p.settings.State
	if p.folder != "" {
		p.removeFolder, err = statefile.MakeFolder(p.folder)
		return err
	}
	folder, err := statedir.DefaultFolder()
	if err == nil {
		p.removeFolder, err = statefile.MakeFolder(folder)
	}
	if entries, _ := os.ReadDir(folder); err == nil && len(entries) == 0 {
		err = statefile.Probe(folder)
	}
	if err != nil {
		p.warnLater("there is no state folder, so the key and the bans last only until the server stops: set state", "error", err)
		folder = ""
	}
	p.folder = folder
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

// listenBesideGame opens the admin API's default port: the game's port number on loopback, or else any free one.
// The host did not ask for this port, so a failure is only a warning.
func (p *process) listenBesideGame() net.Listener {
	listener, err := net.Listen("tcp", netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), p.server.Addr().Port()).String())
	if err != nil {
		p.warnLater("the admin API is not on the game's port number", "error", err)
		listener, _ = net.Listen("tcp", "127.0.0.1:0") // with no loopback at all, there is no admin API
	}
	return listener
}

func (p *process) logAdmin() {
	attributes := []any{"at", p.adminPort.Addr().String(), "tls_pin", p.server.identity.Pin()}
	if p.settings.AdminToken == "" {
		attributes = append(attributes, "token_file", filepath.Join(p.folder, statedir.TokenFile))
	}
	p.log.Info("serving the admin API", attributes...)
}

func (p *process) admit(address netip.Addr, _ string) error {
	if ban, ok := p.bans.Find(address, time.Now()); ok {
		return errors.New(ban.Notice())
	}
	return nil
}

func (p *process) sample() monitor.Sample {
	sample := p.server.sample()
	sample.Bans = len(p.bans.All(time.Now()))
	sample.AdminRefusals = p.api.Refused()
	sample.DroppedLines = p.output.Dropped()
	sample.UnsavedBans, sample.StateWritable = p.bans.Unsaved(), p.folder != "" && p.checkState() == nil
	if p.lobby != nil {
		sample.Lobby = p.sampleLobby()
	}
	return sample
}

// supervise feeds systemd's watchdog and kicks banned players, until the server is to stop.
func (p *process) supervise(ctx context.Context) {
	manager := os.Getenv("NOTIFY_SOCKET")
	if err := notifySystemd(manager, systemdReady); err != nil {
		p.log.Warn("cannot reach the service manager", "error", err)
		manager = ""
	}
	// A failure is not logged: systemd acts on a missing report by itself.
	notify := func(state string) { _ = notifySystemd(manager, state) }
	defer notify(systemdStopping)
	ticker := time.NewTicker(superviseInterval)
	defer ticker.Stop()
	for signalled := ctx.Done(); ; {
		select {
		case <-signalled:
			if p.pod == nil {
				return
			}
			// Kubernetes signals at the start of the pod's grace period, so use that time to finish the match.
			p.log.Info("the pod is to stop, so the server drains; a second signal ends it at once")
			signalled = nil
			p.server.Drain()
		case <-p.server.Drained():
			return
		case <-p.server.done:
			return
		case <-ticker.C:
		}
		if p.server.health() != nil {
			continue
		}
		notify(systemdAlive)
		// This catches players who were banned by an edit of the file, or by another server.
		p.api.KickBanned()
	}
}
