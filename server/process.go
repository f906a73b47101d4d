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

// upkeepInterval is how often the ban list is read again, and a service manager hears from us.
const upkeepInterval = time.Second

// A process is what Main runs around a Server.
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
	// unmakeFolder removes the folder if it was made and is empty.
	unmakeFolder func()
	prober       statefile.Prober
	// Each port is nil if it is off.
	adminPort, metricsPort net.Listener
	bans                   *bans.List
	server                 *Server
	api                    *admin.API
	// pod is nil outside Agones, and the other three with no lobby.
	client  *lobbyclient.Client
	member  *heartbeat.Sender
	results *results.Queue
	pod     *agones.Pod
	// lobbyAhead is how far the lobby's clock is ahead of this machine's.
	lobbyAhead atomic.Int64
}

// warnLater holds a warning back, so that a start that fails prints one line, and one that works
// begins with its address.
func (p *process) warnLater(message string, attributes ...any) {
	p.warnings = append(p.warnings, func() { p.log.Warn(message, attributes...) })
}

func (p *process) warn() {
	for _, warning := range p.warnings {
		warning()
	}
}

// open does all of a start that can fail, for a start and for a check alike. Call release even after an error.
func (p *process) open(config Config) (release func(), err error) {
	release = func() {
		closeIfOpen(p.metricsPort)
		closeIfOpen(p.adminPort)
		if config.dryRun && p.unmakeFolder != nil {
			p.unmakeFolder()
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
	defer p.keepBans()()
	identity := p.server.identity
	p.api = admin.New(administered{p.server}, p.bans, identity.Guard(securehttp.Admin, p.token), p.log)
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
	p.warn()
	// A running match allocates so little that the map's scaffolding would otherwise stay for long.
	debug.FreeOSMemory()
	if stuck := p.attendUnlessStuck(ctx); stuck != nil {
		return p.abandon(stuck)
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

// makeFolder does without a default folder that has nothing in it and cannot be written, as in a read-only container.
func (p *process) makeFolder() (err error) {
	p.folder = p.settings.State
	if p.folder != "" {
		p.unmakeFolder, err = statefile.MakeFolder(p.folder)
		return err
	}
	folder, err := statedir.DefaultFolder()
	if err == nil {
		p.unmakeFolder, err = statefile.MakeFolder(folder)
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

// listenBesideGame never stops a server for want of a port that its host did not ask for.
func (p *process) listenBesideGame() net.Listener {
	listener, err := net.Listen("tcp", netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), p.server.Addr().Port()).String())
	if err != nil {
		p.warnLater("the admin API is not on the game's port number", "error", err)
		listener, _ = net.Listen("tcp", "127.0.0.1:0") // with no loopback at all, the warning stands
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

// attend returns when the server is to stop.
func (p *process) attend(ctx context.Context) {
	manager := os.Getenv("NOTIFY_SOCKET")
	if err := notifySystemd(manager, systemdReady); err != nil {
		p.log.Warn("cannot reach the service manager", "error", err)
		manager = ""
	}
	// A manager that misses one of these acts on that by itself.
	notify := func(state string) { _ = notifySystemd(manager, state) }
	defer notify(systemdStopping)
	ticker := time.NewTicker(upkeepInterval)
	defer ticker.Stop()
	for signalled := ctx.Done(); ; {
		select {
		case <-signalled:
			if p.pod == nil {
				return
			}
			// Kubernetes sends this at the start of the pod's grace period, which is there to be used.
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
		// This catches those whom an editor or another server has banned.
		p.api.KickBanned()
	}
}
