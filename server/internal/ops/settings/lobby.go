package settings

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/netip"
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
	if host, port := s.Public(); s.PublicAddress != "" && (!isHost(host) || host != s.PublicAddress && !isPort(port)) {
		return s.wrong("public_address", "is %.80q, and must be a host name or an IPv4 address, with or without :PORT", s.PublicAddress)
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

// Public splits public_address. Either part may be empty.
func (s *Settings) Public() (host, port string) {
	if host, port, err := net.SplitHostPort(s.PublicAddress); err == nil {
		return host, port
	}
	return s.PublicAddress, ""
}

func isHost(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Is4() && !ip.IsUnspecified()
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
	return l, s.Fault("lobby", err)
}
