package server

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"log/slog"
	"math"
	"net/netip"
	"strings"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/salient-net/salient/core/netcode/voicewire"
	"github.com/salient-net/salient/core/transport/udp"
	"github.com/salient-net/salient/server/internal/ops/settings"
	"github.com/salient-net/salient/server/internal/voice"
	"github.com/salient-net/salient/server/internal/voice/exchange"
)

// VoiceSettings are the settings under [voice]. With the zero value, the server runs a relay of its own.
type VoiceSettings = settings.Voice

// A voiceChat is a server's built-in relay, or its uplink to a separate one. It is zero if voice is off.
type voiceChat struct {
	exchange *exchange.Exchange
	service  *voice.Service
	// socket and addr are the built-in relay's. Once started, the service owns the socket.
	socket  *udp.Socket
	addr    netip.AddrPort
	started bool
	// defaultPortErr says why the relay is not on its default port.
	defaultPortErr error
}

// open does all that can fail, and starts nothing. Call close even after an error.
func (v *voiceChat) open(config *setup, game netip.AddrPort, log *slog.Logger) error {
	if config.Voice.Listen == settings.Off && config.Voice.Relay == "" {
		return nil
	}
	v.exchange = exchange.New(config.MaxPlayers)
	if config.Voice.Relay != "" {
		return v.openUplink(&config.Voice, log)
	}
	if err := v.listen(config.Voice.Listen, game); err != nil {
		return settingError{"voice.listen", err}
	}
	v.addr = v.socket.Addr()
	own := v.addr.String()
	if v.addr.Addr() == game.Addr() { // a router may stand before both, so players keep the address that they dialled
		own = fmt.Sprint(":", v.addr.Port())
	}
	public, err := voice.ResolvePublic(cmp.Or(config.Voice.PublicAddress, own))
	if err != nil {
		return settingError{"voice.public_address", err}
	}
	v.service = voice.NewRelay(voice.RelayConfig{
		Listen: voice.Reopen(v.socket), MaxClients: config.MaxPlayers, Random: rand.Reader, Log: log, Exchange: v.exchange, Public: public,
	})
	return nil
}

func (v *voiceChat) openUplink(config *VoiceSettings, log *slog.Logger) (err error) {
	credential := config.Credential
	if config.CredentialFile != "" {
		credential, err = settings.ReadVoiceCredential(config.CredentialFile)
		if err != nil {
			return settingError{"voice.credential_file", err}
		}
	}
	v.service = voice.NewUplink(voice.UplinkConfig{
		Dial: voice.DialUDP(config.Relay, config.PublicAddress), Credential: credential, Exchange: v.exchange, Random: rand.Reader, Log: log,
	})
	return nil
}

// listen opens the built-in relay's port. If the host has asked for none and the default is taken, any free one will
// do.
func (v *voiceChat) listen(address string, game netip.AddrPort) (err error) {
	if address != "" {
		v.socket, err = udp.Listen(address)
		return err
	}
	if game.Port() != 0 && game.Port() <= math.MaxUint16-voicewire.PortOffset {
		v.socket, v.defaultPortErr = udp.Listen(netip.AddrPortFrom(game.Addr(), game.Port()+voicewire.PortOffset).String())
	}
	if v.socket == nil {
		v.socket, err = udp.Listen(netip.AddrPortFrom(game.Addr(), 0).String())
	}
	return err
}

func (v *voiceChat) start(log *slog.Logger) {
	if v.service == nil {
		return
	}
	if v.addr.IsValid() {
		log.Info("relaying voice", "at", v.addr.String())
	}
	if v.defaultPortErr != nil {
		log.Warn("voice is not on its default port, so a firewall may block it: set voice.listen", "error", v.defaultPortErr)
	}
	v.started = true
	v.service.Start()
}

func (v *voiceChat) close() {
	if v.started {
		v.service.Close()
	} else if v.socket != nil {
		v.socket.Close()
	}
}

// collectors returns the metrics of voice.
func (v *voiceChat) collectors() []prometheus.Collector {
	if v.service == nil {
		return nil
	}
	return []prometheus.Collector{v.service}
}

// openVoice opens voice beside the game's socket. With a game on any free port, voice is on any free port too.
func (s *Server) openVoice(config *setup) error {
	game := s.addr
	if strings.HasSuffix(config.Listen, ":0") {
		game = netip.AddrPortFrom(game.Addr(), 0)
	}
	return s.voice.open(config, game, s.log)
}

// VoiceAddr returns the address of the built-in voice relay. It is not valid if voice is off, or has a separate relay.
func (s *Server) VoiceAddr() netip.AddrPort { return s.voice.addr }

// SetVoicePort has players reach the built-in voice relay at another port than its own, such as one that a router or
// Agones forwards to it. Zero undoes that.
func (s *Server) SetVoicePort(port uint16) {
	if s.voice.addr.IsValid() {
		s.voice.exchange.SetPublicPort(port)
	}
}
