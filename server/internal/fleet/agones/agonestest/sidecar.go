// Package agonestest is a stand-in for the REST gateway of Agones's sidecar. It has only the calls that
// a server makes, and refuses any other.
package agonestest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"sync"
)

// A GameServer is what a Sidecar holds.
type GameServer struct {
	State  string
	Labels map[string]string
	// Deleted gives it a deletion timestamp.
	Deleted           bool
	Players, Capacity int
	// Pings, Readies and Watches count calls. LabelsAtReady counts the labels at the last call of ready.
	Pings, Readies, Watches, LabelsAtReady int
}

// A Sidecar is an http.Handler. Its GameServer is at 203.0.113.7 and 2001:db8::7, with the ports "game" at 7042 and
// "voice" at 7043.
type Sidecar struct {
	mu      sync.Mutex
	server  GameServer
	changed chan struct{}
	broken  chan struct{}
}

// New returns a sidecar whose GameServer is in a state.
func New(state string) *Sidecar {
	return &Sidecar{server: GameServer{State: state, Labels: map[string]string{}}, changed: make(chan struct{}), broken: make(chan struct{})}
}

// Get returns a copy of the GameServer.
func (s *Sidecar) Get() GameServer {
	s.mu.Lock()
	defer s.mu.Unlock()
	copied := s.server
	copied.Labels = maps.Clone(copied.Labels)
	return copied
}

// Change does what the cluster would, and tells those who watch.
func (s *Sidecar) Change(change func(*GameServer)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.server)
	close(s.changed)
	s.changed = make(chan struct{})
}

// BreakStreams ends each watch with an error.
func (s *Sidecar) BreakStreams() {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.broken)
	s.broken = make(chan struct{})
}

func (s *Sidecar) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	route := r.Method + " " + r.URL.Path
	if route == "GET /watch/gameserver" {
		s.watch(w, r)
		return
	}
	var body map[string]string
	err := json.NewDecoder(r.Body).Decode(&body)
	count, _ := strconv.Atoi(body["count"])
	capacity, _ := strconv.Atoi(body["capacity"])
	change, ok := map[string]func(*GameServer){
		"POST /health": func(g *GameServer) { g.Pings++ },
		"POST /ready": func(g *GameServer) {
			g.State = "Ready"
			g.Readies++
			g.LabelsAtReady = len(g.Labels)
		},
		"POST /allocate":      func(g *GameServer) { g.State = "Allocated" },
		"POST /shutdown":      func(g *GameServer) { g.State = "Shutdown" },
		"PUT /metadata/label": func(g *GameServer) { g.Labels["agones.dev/sdk-"+body["key"]] = body["value"] },
		"PATCH /v1beta1/counters/players": func(g *GameServer) {
			g.Players = count
			g.Capacity = capacity
		},
	}[route]
	if err != nil || !ok || count > capacity {
		http.Error(w, `{"code": 3, "message": "no such call"}`, http.StatusBadRequest)
		return
	}
	s.Change(change)
	fmt.Fprint(w, "{}")
}

func (s *Sidecar) watch(w http.ResponseWriter, r *http.Request) {
	s.Change(func(g *GameServer) { g.Watches++ })
	s.mu.Lock()
	broken := s.broken
	s.mu.Unlock()
	for {
		s.mu.Lock()
		labels, _ := json.Marshal(s.server.Labels)
		state := s.server.State
		changed := s.changed
		deletedAt := map[bool]int{true: 1_800_000_000}[s.server.Deleted]
		s.mu.Unlock()
		fmt.Fprintf(w, `{"result":{"object_meta":{"name":"salient-1","deletion_timestamp":"%d","labels":%s},"status":{"state":%q,"address":"2001:db8::7",`+
			`"addresses":[{"type":"InternalIP","address":"10.0.0.7"},{"type":"ExternalIP","address":"203.0.113.7"}],`+
			`"ports":[{"name":"watch","port":7041},{"name":"game","port":7042},{"name":"voice","port":7043}],"players":null}}}`+"\n", deletedAt, labels, state)
		w.(http.Flusher).Flush()
		select {
		case <-r.Context().Done():
			return
		case <-broken:
			fmt.Fprintln(w, `{"error":{"code":14,"message":"transport is closing"}}`)
			return
		case <-changed:
		}
	}
}
