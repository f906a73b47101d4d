package server

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"path/filepath"

	"github.com/salient-net/salient/core/common/statedir"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/server/internal/ops/admin"
	"github.com/salient-net/salient/server/internal/ops/adminpage"
	"github.com/salient-net/salient/server/internal/ops/admins"
	"github.com/salient-net/salient/server/internal/ops/console"
	"github.com/salient-net/salient/server/internal/ops/rcon"
	"github.com/salient-net/salient/server/internal/ops/settings"
	"github.com/salient-net/salient/server/internal/ops/statefile"
	"github.com/salient-net/salient/server/internal/ops/web"
)

// This file connects the admin commands to their front ends: HTTP, RCON and standard input.

// RCONAddr returns the address of RCON, which is not valid if that is off.
func (s *Server) RCONAddr() netip.AddrPort { return addressOf(s.process.rconPort) }

// openAdmins reads the owner's token and the named admins.
func (p *process) openAdmins() (err error) {
	p.token, err = p.ownersToken(p.AdminToken)
	if err != nil {
		return err
	}
	if p.token == "" && p.Admin != settings.Off {
		p.warnLater("the admin API is off, as it has no token: set state or admin_token")
	}
	p.admins, err = admins.Open(p.State, p.log)
	p.chat = newAdminChat(p.admins)
	p.isAdmin = p.chat.isAdmin
	p.chatCommand = p.chat.take
	return err
}

// ownersToken returns the setting admin_token or, if that is empty, the state folder's. It is empty if there is none.
func (p *process) ownersToken(setting string) (string, error) {
	switch {
	case setting != "" || p.Admin == settings.Off:
		return setting, nil
	case p.State != "" && p.dryRun:
		return statefile.TryToken(p.State)
	case p.State != "":
		return statefile.Token(p.State)
	case p.Admin != "":
		return "", errors.New("there is no folder to keep the admin token in: set state or admin_token")
	}
	return "", nil
}

// onLoopbackUnlessNamed gives an address with no host that of loopback, as RCON has no encryption.
func onLoopbackUnlessNamed(address string) string {
	if host, port, err := net.SplitHostPort(address); err == nil && host == "" {
		return net.JoinHostPort("127.0.0.1", port)
	}
	return address
}

// level returns the map that is being played.
func (s *Server) level() *level.Level {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.rotation.current.World().Level()
}

// serveCommands starts admins' chat and, unless they are off, the admin API and RCON.
func (p *process) serveCommands() {
	p.api = admin.New(admin.Config{
		Match: adminAdapter{p.server}, Admins: p.admins, Bans: p.bans, Recent: p.recent, Stream: p.stream, Identity: p.server.identity, Log: p.log,
		Page: adminpage.New(p.server.level).Serve,
	})
	p.api.SetSecrets(p.token, p.RCONPassword)
	p.source.onReload(p.reloadSecrets, "admin_token", "rcon_password")
	p.stops = append(p.stops, p.chat.serve(p.api, p.server))
	if p.Admin == "" && p.token != "" {
		p.adminPort = p.listenBesideGame()
	}
	if p.adminPort != nil {
		p.stops = append(p.stops, web.ServeSecure(p.adminPort, p.server.identity, p.api, p.log))
		p.logAdmin()
	}
	if p.rconPort != nil {
		p.stops = append(p.stops, rcon.Serve(p.rconPort, p.loginRCON))
		p.log.Info("serving RCON", "at", p.rconPort.Addr().String(), "has_password", p.RCONPassword != "")
		if !p.server.RCONAddr().Addr().IsLoopback() {
			p.warnLater("RCON has no encryption, so whoever is on the way can read its passwords: use SSH or a VPN")
		}
	}
}

// reloadSecrets also reads admin.token again, so that a host can replace it with no restart.
func (p *process) reloadSecrets(r *reloading) error {
	token, err := p.ownersToken(r.next.AdminToken)
	if err != nil {
		return r.next.Fault("admin_token", err)
	}
	if token != p.token {
		r.fileChanged("admin_token")
	}
	r.apply(func() {
		p.token = token
		p.api.SetSecrets(token, r.next.RCONPassword)
	})
	return nil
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
	if p.AdminToken == "" {
		attributes = append(attributes, "token_file", filepath.Join(p.State, statedir.TokenFile))
	}
	p.log.Info("serving the admin API", attributes...)
}

func (p *process) loginRCON(from netip.AddrPort, password string) rcon.Session {
	caller, ok := p.api.LoginRCON(from, password)
	if !ok {
		return nil
	}
	return func(ctx context.Context, line string) (string, bool) { return p.api.RunLine(ctx, caller, line) }
}

// serveConsole runs the commands of standard input until ctx ends.
func (p *process) serveConsole(ctx context.Context, input io.Reader, output io.Writer) {
	console.Serve(ctx, input, output, func(ctx context.Context, line string) string {
		reply, _ := p.api.RunLine(ctx, admin.Console(), line)
		return reply
	})
}

// stopOnCommand closes the server, and then wakes a program that waits for it to drain.
func (p *process) stopOnCommand() {
	<-p.started
	_ = p.close() // Run and Server.Close get the same error from their own call
	s := p.server
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case <-s.rotation.drained:
	default:
		close(s.rotation.drained)
	}
}
