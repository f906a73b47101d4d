//go:build cgo

package server_test

import (
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/transport/udp"
	"github.com/salient-net/salient/core/voice"
	"github.com/salient-net/salient/server"
	"github.com/salient-net/salient/server/internal/voice/voicetest"
)

func startWithVoice(t *testing.T, listen string, settings server.VoiceSettings) *server.Server {
	t.Helper()
	s, err := server.Start(server.Config{Listen: listen, Map: "courtyard", Metrics: "127.0.0.1:0", Voice: settings})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func TestVoiceNeedsNoSetUpAndJoinsBothFamilies(t *testing.T) {
	s := startWithVoice(t, ":0", server.VoiceSettings{})
	var conns []*dial.Conn
	var clients []*voice.Client
	for i, host := range []string{"127.0.0.1", "127.0.0.1", "[::1]", "[::1]"} {
		conn, err := dial.Open(t.Context(), fmt.Sprint(host, ":", s.Addr().Port()), dial.Options{Name: fmt.Sprint("player ", i)})
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		c := voice.NewClient(voice.Options{})
		defer c.Close()
		conns = append(conns, conn)
		clients = append(clients, c)
	}
	heard := map[int]bool{}
	for began := time.Now(); len(heard) < len(clients); time.Sleep(voice.FrameInterval) {
		now := time.Since(began)
		if now > time.Minute { // the deadline only keeps a failure from hanging
			t.Fatalf("only %v have heard anything", heard)
		}
		for i, c := range clients {
			conns[i].Step(now)
			c.SetGrant(conns[i].VoiceGrant())
			if len(c.Step(now)) > 0 {
				heard[i] = true
			}
			_ = c.Send(now, voice.Frame{Channel: voice.Team, Opus: voicetest.Packet("")})
		}
	}
	if got, want := conns[3].VoiceGrant().Relay, netip.AddrPortFrom(netip.IPv6Loopback(), s.VoiceAddr().Port()); got != want {
		t.Errorf("the relay is dialled at %v, and should be at %v", got, want)
	}

	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, fmt.Sprint("http://", s.MetricsAddr(), "/metrics"), nil)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	metrics, _ := io.ReadAll(response.Body)
	for _, line := range []string{"salient_voice_up 1\n", "salient_voice_clients 4\n", `salient_voice_dropped_total{reason="damaged"} 0`} {
		if !strings.Contains(string(metrics), line) {
			t.Errorf("the metrics lack %q", line)
		}
	}
}

func TestVoiceOnAPortThatIsTakenStopsOnlyAServerThatAskedForIt(t *testing.T) {
	// This finds a taken port with a free one 1,000 below it.
	var taken, game *udp.Socket
	for game == nil {
		var err error
		taken, err = udp.Listen("127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer taken.Close()
		game, _ = udp.Listen(fmt.Sprint("127.0.0.1:", taken.Addr().Port()-1000))
	}
	game.Close()
	_, err := server.Start(server.Config{Listen: "127.0.0.1:0", Map: "courtyard", Voice: server.VoiceSettings{Listen: taken.Addr().String()}})
	if err == nil || !strings.Contains(err.Error(), "port in use") {
		t.Errorf("asking for the port gives %v", err)
	}
	s := startWithVoice(t, game.Addr().String(), server.VoiceSettings{})
	if at := s.VoiceAddr(); !at.IsValid() || at == taken.Addr() {
		t.Errorf("voice is at %v", at)
	}
	s.Close()
	taken.Close()
	if at := startWithVoice(t, game.Addr().String(), server.VoiceSettings{}).VoiceAddr(); at != taken.Addr() {
		t.Errorf("with the default port free, voice is at %v", at)
	}
	if at := startWithVoice(t, "127.0.0.1:0", server.VoiceSettings{Listen: "off"}).VoiceAddr(); at.IsValid() {
		t.Errorf("with voice off, it is at %v", at)
	}
}

func TestVoiceSettingsThatCannotWorkAreRefused(t *testing.T) {
	const credential = "a-credential-of-32-bytes-or-so!!"
	for want, settings := range map[string]server.VoiceSettings{
		"needs voice.credential": {Relay: "127.0.0.1:9"},
		"needs voice.relay":      {Credential: credential},
		"keep one":               {Relay: "127.0.0.1:9", Listen: "127.0.0.1:0", Credential: credential},
		"a port from 1 to 65535": {PublicAddress: ":0"},
		"16":                     {Relay: "127.0.0.1:9", Credential: "short"},
		"no-such-file":           {Relay: "127.0.0.1:9", CredentialFile: "no-such-file"},
		"of the form HOST:PORT":  {Listen: "8777"},
	} {
		s, err := server.Start(server.Config{Listen: "127.0.0.1:0", Map: "courtyard", Voice: settings})
		if err == nil {
			s.Close()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, which should say %q", settings, err, want)
		}
	}
}
