package settings

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/server/internal/ops/statefile"
)

// A Lobby is what the server needs to call its lobby.
type Lobby struct {
	Endpoint   *lobby.Endpoint
	Credential string
	// OverIPv4 and OverIPv6 reach the lobby by one family alone.
	OverIPv4, OverIPv6 *lobby.Endpoint
	// Transport is the endpoint's, for closing its connections.
	Transport *http.Transport
}

func (s *Settings) checkLobby() error {
	for key, label := range map[string]string{"region": s.Region, "game_version": s.GameVersion} {
		if label != "" {
			if err := wire.CheckLabel("it", label); err != nil {
				return s.Fault(key, err)
			}
		}
	}
	if err := s.checkPublicAddress(); err != nil {
		return err
	}
	if s.Lobby == "" {
		// A server that was meant to have a lobby must not quietly let everyone in.
		for _, set := range [][2]string{
			{"lobby_credential", s.LobbyCredential}, {"lobby_credential_file", s.LobbyCredentialFile}, {"lobby_ca", s.LobbyCA},
		} {
			if key, value := set[0], set[1]; value != "" {
				return s.wrong(key, "needs lobby, the lobby's URL")
			}
		}
		return nil
	}
	if _, err := lobby.NewEndpoint(s.Lobby, nil); err != nil {
		return s.Fault("lobby", err)
	}
	switch {
	case s.LobbyCredential == "" && s.LobbyCredentialFile == "":
		return s.wrong("lobby", "needs lobby_credential or lobby_credential_file")
	case s.LobbyCredential != "" && s.LobbyCredentialFile != "":
		return s.wrong("lobby_credential_file", "is set, and so is lobby_credential: keep one")
	case s.LobbyCredential != "" && statefile.CheckToken(s.LobbyCredential) != nil:
		return s.wrong("lobby_credential", "%v", statefile.CheckToken(s.LobbyCredential))
	case s.LobbyCA != "" && !strings.HasPrefix(strings.ToLower(s.Lobby), "https:"):
		return s.wrong("lobby_ca", "needs a lobby whose URL starts with https://")
	case s.MaxPlayers < 2:
		return s.wrong("max_players", "is %d, and a lobby needs at least 2, one for each team", s.MaxPlayers)
	}
	return nil
}

// A HostPort is one address of public_address. Its Port may be empty.
type HostPort struct{ Host, Port string }

// Public splits public_address, which may have two addresses with a comma between.
func (s *Settings) Public() (addresses []HostPort) {
	for text := range strings.FieldsFuncSeq(s.PublicAddress, func(r rune) bool { return r == ',' || r == ' ' }) {
		host, port, err := net.SplitHostPort(text)
		if err != nil || port == "" {
			host, port = text, ""
		}
		if inner := strings.TrimSuffix(strings.TrimPrefix(host, "["), "]"); len(inner) == len(host)-2 {
			host = inner
		}
		addresses = append(addresses, HostPort{host, port})
	}
	return addresses
}

func (s *Settings) checkPublicAddress() error {
	addresses := s.Public()
	isWrong := func(a HostPort) bool { return !isHost(a.Host) || a.Port != "" && !isPort(a.Port) }
	if s.PublicAddress != "" && (len(addresses) == 0 || len(addresses) > 2 || slices.ContainsFunc(addresses, isWrong)) {
		return s.wrong("public_address", "is %.80q, and must be a host name or an IP address, with or without :PORT, as in [2001:db8::1]:7777; "+
			"or two, with a comma between", s.PublicAddress)
	}
	return nil
}

func isHost(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Zone() == "" && !ip.IsUnspecified()
	}
	return host != "" && strings.Trim(strings.ToLower(host), "abcdefghijklmnopqrstuvwxyz0123456789.-") == ""
}

func isPort(port string) bool {
	number, err := strconv.ParseUint(port, 10, 16)
	return err == nil && number > 0
}

func (s *Settings) readLobby() (_ *Lobby, err error) {
	l := &Lobby{Credential: s.LobbyCredential, Transport: lobby.NewTransport()}
	if s.LobbyCredentialFile != "" {
		text, err := statefile.ReadText(s.LobbyCredentialFile, maxTextBytes)
		if err != nil {
			return nil, s.Fault("lobby_credential_file", err)
		}
		l.Credential = strings.TrimSpace(string(text))
		if err := statefile.CheckToken(l.Credential); err != nil {
			return nil, s.Fault("lobby_credential_file", fmt.Errorf("%s: the credential %w", s.LobbyCredentialFile, err))
		}
	}
	if s.LobbyCA != "" {
		var roots *x509.CertPool
		if roots, err = statefile.Certificates(s.LobbyCA); err != nil {
			return nil, s.Fault("lobby_ca", err)
		}
		l.Transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	l.Endpoint, err = lobby.NewEndpoint(s.Lobby, l.Transport)
	if err != nil {
		return nil, s.Fault("lobby", err)
	}
	l.OverIPv4 = s.lobbyOver("tcp4", l.Transport)
	l.OverIPv6 = s.lobbyOver("tcp6", l.Transport)
	return l, nil
}

// lobbyOver returns an endpoint that dials one network, and keeps no connection, as it is seldom used.
func (s *Settings) lobbyOver(network string, usual *http.Transport) *lobby.Endpoint {
	transport := lobby.NewTransport()
	transport.TLSClientConfig = usual.TLSClientConfig.Clone()
	transport.DisableKeepAlives = true
	transport.DialContext = func(ctx context.Context, _, address string) (net.Conn, error) {
		return usual.DialContext(ctx, network, address)
	}
	endpoint, _ := lobby.NewEndpoint(s.Lobby, transport) // the caller has checked the URL
	return endpoint
}
