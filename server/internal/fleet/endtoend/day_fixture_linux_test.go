//go:build cgo

package endtoend

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport/udp"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/fleet/ticket"
	"github.com/salient-net/salient/server/internal/match/evidence"
)

// This file has the servers, the people and the webhook of a host's day. Only Linux has all of 127.0.0.0/8 with no
// set-up.

const settingsFile = "server.toml"

// A hostedServer has a folder of its own for its settings and its state, and an admin port.
type hostedServer struct {
	t                        *testing.T
	id, folder, adminAddress string
	address                  netip.AddrPort
}

func (d *day) startHostedServer(files map[string]string) *hostedServer {
	d.t.Helper()
	h := &hostedServer{t: d.t, folder: d.t.TempDir()}
	for name, text := range files {
		h.write(name, text)
	}
	p := start(d.t, "salient-server", "--config", filepath.Join(h.folder, settingsFile), "--state", h.folder,
		"--listen=127.0.0.1:0", "--admin=127.0.0.1:0", "--lobby", d.proxy.URL, "--lobby-credential", credential)
	h.id = p.log.await(d.t, `server_id=(\w+)\s`)
	h.address = netip.MustParseAddrPort(p.log.await(d.t, `listening address=(\S+) `))
	h.adminAddress = p.log.await(d.t, `admin API" at=(\S+) `)
	return h
}

func (h *hostedServer) write(name, text string) {
	h.t.Helper()
	check(h.t, os.WriteFile(filepath.Join(h.folder, name), []byte(text), 0o600))
}

func (h *hostedServer) tokenFile() string { return filepath.Join(h.folder, "admin.token") }

// admin runs salient admin, and returns what it prints.
func (h *hostedServer) admin(args ...string) string {
	h.t.Helper()
	p := start(h.t, "salient", slices.Concat([]string{"admin"}, args, []string{"--server", h.adminAddress, "--token-file", h.tokenFile()})...)
	if p.status(h.t, testTimeout) != 0 {
		h.t.Fatal(args)
	}
	return p.out.text()
}

// get returns the body of a route that only reads. It keeps within the admin port's rate by asking again.
func (h *hostedServer) get(route string) string {
	h.t.Helper()
	var body []byte
	until(h.t, "the admin port answers "+route, func() bool {
		request, err := http.NewRequestWithContext(h.t.Context(), http.MethodGet, "http://"+h.adminAddress+"/v1/"+route, nil)
		check(h.t, err)
		request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(file(h.tokenFile()).text()))
		response, err := http.DefaultClient.Do(request)
		check(h.t, err)
		defer response.Body.Close()
		body, err = io.ReadAll(response.Body)
		check(h.t, err)
		if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusTooManyRequests {
			h.t.Fatalf("%s: %s", route, body)
		}
		return response.StatusCode == http.StatusOK
	})
	return string(body)
}

// evidence returns the events of some kinds, or with none all of them.
func (h *hostedServer) evidence(kinds ...evidence.Kind) []evidence.Event {
	h.t.Helper()
	var page struct{ Events []evidence.Event }
	check(h.t, json.Unmarshal([]byte(h.get("events?limit=1000")), &page))
	return slices.DeleteFunc(page.Events, func(e evidence.Event) bool { return len(kinds) > 0 && !slices.Contains(kinds, e.Kind) })
}

// teleport first waits until the player is alive.
func (h *hostedServer) teleport(p *person, x, z int) {
	h.t.Helper()
	type position struct {
		Name  string
		Alive bool
	}
	until(h.t, p.name+" is alive", func() bool {
		var positions struct{ Players []position }
		check(h.t, json.Unmarshal([]byte(h.get("positions")), &positions))
		return slices.Contains(positions.Players, position{p.name, true})
	})
	h.admin("teleport", p.name, fmt.Sprintf("--to=%d,0,%d", x, z))
}

// A person has an account and an address of their own. Their player is their latest connection.
type person struct {
	*player
	name, id, identity string
	account            *lobby.Client
	address            netip.Addr
	// heard has the chat that has reached them.
	heard []string
}

func (d *day) newAddress() netip.Addr {
	d.addresses++
	return netip.AddrFrom4([4]byte{127, 0, byte(d.addresses), 1})
}

func (d *day) signUp(name string) *person {
	d.t.Helper()
	p := &person{name: name, account: clientOf(d.t, d.proxy.URL), address: d.newAddress()}
	_, err := p.account.NewGuest(d.t.Context(), name)
	check(d.t, err)
	p.id = idOf(d.t, p.account)
	p.identity = "account:" + p.id
	return p
}

func (d *day) askForTicket(p *person, on *hostedServer) string {
	d.t.Helper()
	placement, err := p.account.Join(d.t.Context(), on.id)
	check(d.t, err)
	return placement.Ticket
}

// signTicket makes one with the lobby's key, but without asking the lobby.
func (d *day) signTicket(p *person, on *hostedServer) string {
	d.t.Helper()
	var text string
	check(d.t, d.database.QueryRowContext(d.t.Context(), `SELECT seed FROM signing_keys`).Scan(&text))
	seed, err := hex.DecodeString(text)
	check(d.t, err)
	claims := ticket.Claims{ID: lobbyclient.NewID(), Server: on.id, Player: p.id, Name: p.name, Expires: time.Now().Add(time.Minute)}
	signed, err := ticket.Sign(ed25519.NewKeyFromSeed(seed), claims)
	check(d.t, err)
	return signed
}

// dial connects from a person's own address.
func (d *day) dial(p *person, on *hostedServer, options dial.Options) {
	d.t.Helper()
	socket, err := udp.Listen(netip.AddrPortFrom(p.address, 0).String())
	check(d.t, err)
	options.Name = p.name
	options.RealTime = true
	conn, err := dial.Over(socket, on.address, options, rand.Reader)
	check(d.t, err)
	p.player = d.play(conn)
}

// enter takes a person through the lobby into a server's match.
func (d *day) enter(p *person, on *hostedServer) *person {
	d.t.Helper()
	d.dial(p, on, dial.Options{Ticket: d.askForTicket(p, on), Password: d.password})
	p.enters()
	return p
}

// awaits fails if the connection has ended.
func (p *person) awaits(what string, done func(*client.Session) bool) {
	p.t.Helper()
	if ending := p.until(p.name+" gets "+what, done); ending != nil {
		p.t.Fatalf("%s was %s, and is told: %v", p.name, what, ending)
	}
}

func (p *person) enters() {
	p.t.Helper()
	p.awaits("to enter the match", func(s *client.Session) bool { return s.State() == client.Playing })
}

func (p *person) waitsAt(place, length int) {
	p.t.Helper()
	p.awaits(fmt.Sprintf("to be number %d of %d", place, length), func(s *client.Session) bool {
		gotPlace, gotLength := s.QueuePlace()
		return gotPlace == place && gotLength == length
	})
}

func (p *person) hears(text string) {
	p.t.Helper()
	p.awaits(fmt.Sprintf("to hear %q", text), func(s *client.Session) bool {
		for _, message := range s.Messages() {
			p.heard = append(p.heard, message.Text)
		}
		return slices.ContainsFunc(p.heard, func(line string) bool { return strings.Contains(line, text) })
	})
}

// isTold waits for the connection to end.
func (p *person) isTold(reason client.Reason, text string) {
	p.t.Helper()
	ending := p.until(fmt.Sprintf("%s is told %q", p.name, text), func(*client.Session) bool { return false })
	if ending.Reason != reason || !strings.Contains(ending.Text, text) {
		p.t.Fatalf("%s is told %+v, and not %q", p.name, *ending, text)
	}
}

func (p *person) says(text string) {
	p.t.Helper()
	p.mu.Lock()
	defer p.mu.Unlock()
	check(p.t, p.conn.Session().Chat(text))
}

// holds faces along -Z.
func (p *person) holds(buttons sim.Buttons) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.conn.Session().SetControls(p.now, client.Controls{Buttons: buttons})
}

func (p *person) team() (team sim.Team) {
	p.t.Helper()
	p.awaits("to have a team", func(s *client.Session) bool {
		member, ok := s.Member(s.ID())
		team = member.Team
		return ok
	})
	return team
}

// A webhook stands in for Discord.
type webhook struct {
	*httptest.Server
	t     *testing.T
	mu    sync.Mutex
	lines []string
}

func newWebhook(t *testing.T) *webhook {
	h := &webhook{t: t}
	h.Server = httptest.NewServer(h)
	t.Cleanup(h.Close)
	return h
}

func (h *webhook) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var post struct{ Content string }
	if err := json.NewDecoder(r.Body).Decode(&post); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	_, block, _ := strings.Cut(post.Content, "```")
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lines = append(h.lines, strings.Split(strings.Trim(block, "`\n"), "\n")[1:]...) // the first has the server's name
	w.WriteHeader(http.StatusNoContent)
}

// linesUntil returns all that have been posted, once one has a text.
func (h *webhook) linesUntil(text string) (lines []string) {
	h.t.Helper()
	until(h.t, "the webhook has "+text, func() bool {
		h.mu.Lock()
		defer h.mu.Unlock()
		lines = slices.Clone(h.lines)
		return slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, text) })
	})
	return lines
}
