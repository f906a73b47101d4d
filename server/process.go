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

	"github.com/salient-net/salient/core/state"
	"github.com/salient-net/salient/server/internal/admin"
	"github.com/salient-net/salient/server/internal/agones"
	"github.com/salient-net/salient/server/internal/bans"
	"github.com/salient-net/salient/server/internal/fleet"
	"github.com/salient-net/salient/server/internal/keep"
	"github.com/salient-net/salient/server/internal/logs"
	"github.com/salient-net/salient/server/internal/member"
	"github.com/salient-net/salient/server/internal/monitor"
	"github.com/salient-net/salient/server/internal/results"
	"github.com/salient-net/salient/server/internal/settings"
	"github.com/salient-net/salient/server/internal/systemd"
	"github.com/salient-net/salient/server/internal/web"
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
	bans          *bans.List
	server        *Server
	api           *admin.API
	// pod is nil outside Agones, and the other three with no lobby.
	client  *fleet.Client
	member  *member.Member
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

func (p *process) run(ctx context.Context, config Config) error {
	if err := p.openState(); err != nil {
		return p.settings.Fault("state", err)
	}
	metricsPort, err := listenTCP(p.settings.Metrics)
	if err != nil {
		return p.settings.Fault("metrics", err)
	}
	defer closeIfOpen(metricsPort)
	adminPort, err := listenTCP(p.settings.Admin)
	if err != nil {
		return p.settings.Fault("admin", err)
	}
	defer closeIfOpen(adminPort)

	config.State, config.Admit = p.folder, p.admit
	if p.lobby != nil {
		p.prepareLobby(&config)
	}
	if p.server, err = Start(config); err != nil {
		if blamed, ok := errors.AsType[settingError](err); ok {
			return p.settings.Fault(blamed.key, blamed.error)
		}
		return err
	}
	p.joinFleet()
	p.api = admin.New(administered{p.server}, p.bans, p.token, p.log)
	if p.settings.Admin == "" && p.token != "" {
		adminPort = p.listenBesideGame()
	}
	if adminPort != nil {
		defer web.Serve(adminPort, p.api, p.log)()
		p.logAdmin(adminPort.Addr().(*net.TCPAddr))
	}
	if metricsPort != nil {
		handler := monitor.Handler(monitor.Config{Sample: p.sample, Health: p.server.health, Profiles: p.settings.Pprof})
		defer web.Serve(metricsPort, handler, p.log)()
		p.log.Info("serving metrics", "at", metricsPort.Addr().String())
	}
	p.warn()
	// A running match allocates so little that the map's scaffolding would otherwise stay for long.
	debug.FreeOSMemory()
	if stuck := p.attendUnlessStuck(ctx); stuck != nil {
		return p.abandon(stuck)
	}
	return p.leaveFleet()
}

// openState does without a default folder that cannot be made, as in a read-only container.
func (p *process) openState() (err error) {
	if p.folder = p.settings.State; p.folder == "" {
		if p.folder, err = usableDefaultFolder(); err != nil {
			p.warnLater("there is no state folder, so the key and the bans last only until the server stops: set state", "error", err)
		}
	}
	if p.token = p.settings.AdminToken; p.token == "" && p.settings.Admin != settings.Off {
		switch {
		case p.folder != "":
			if p.token, err = keep.Token(p.folder); err != nil {
				return err
			}
		case p.settings.Admin != "":
			return errors.New("there is no folder to keep the admin token in: set state or admin_token")
		default:
			p.warnLater("the admin API is off, as it has no token: set state or admin_token")
		}
	}
	p.bans, err = bans.Open(p.folder)
	return err
}

func usableDefaultFolder() (string, error) {
	folder, err := state.DefaultFolder()
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(filepath.Join(folder, state.KeyFile)); err != nil {
		if err := keep.Locked(folder, func() error { return nil }); err != nil {
			return "", err
		}
	}
	return folder, nil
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

func (p *process) logAdmin(at *net.TCPAddr) {
	attributes := []any{"at", at.String()}
	if p.settings.AdminToken == "" {
		attributes = append(attributes, "token_file", filepath.Join(p.folder, state.TokenFile))
	}
	p.log.Info("serving the admin API", attributes...)
	if !at.IP.IsLoopback() {
		p.warnLater("the admin API is plain HTTP beyond loopback: keep it on a private network, or behind TLS")
	}
}

func (p *process) admit(address netip.Addr, _ string) error {
	if ban, ok := p.bans.Find(address, time.Now()); ok {
		return errors.New(ban.Notice())
	}
	return nil
}

func (p *process) sample() monitor.Sample {
	sample := p.server.sample()
	sample.Bans, sample.AdminRefusals, sample.DroppedLines = len(p.bans.All(time.Now())), p.api.Refused(), p.output.Dropped()
	if p.lobby != nil {
		sample.Lobby = p.sampleLobby()
	}
	return sample
}

// attend returns when the server is to stop.
func (p *process) attend(ctx context.Context) {
	manager := os.Getenv("NOTIFY_SOCKET")
	if err := systemd.Notify(manager, systemd.Ready); err != nil {
		p.log.Warn("cannot reach the service manager", "error", err)
		manager = ""
	}
	// A manager that misses one of these acts on that by itself.
	notify := func(state string) { _ = systemd.Notify(manager, state) }
	defer notify(systemd.Stopping)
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
		notify(systemd.Alive)
		if err := p.bans.Refresh(); err != nil {
			p.log.Warn("the ban list cannot be read, so the last one stays in force", "error", err)
		}
		// This also catches a player who was banned while loading the map.
		p.api.KickBanned()
	}
}
