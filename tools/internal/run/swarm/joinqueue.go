package swarm

import (
	"context"
	"crypto/sha256"
	"slices"
	"sync/atomic"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/lobby"
)

// A joinQueue decides when each bot may connect, in an order that downloads each map only once.
type joinQueue struct {
	assignments <-chan assignment
	// waiting are the assignments of bots that have yet to connect. refused are those that the lobby did not place.
	waiting, refused []assignment
	servers          []*gameServer
	// maps has the cache of each server and of each known map. Any goroutine may read it.
	maps      atomic.Pointer[[]*dial.MapCache]
	downloads atomic.Int64
}

// A gameServer is one server that bots play on, and their client.MapStore. A MapCache holds one map, so each
// server has its own.
type gameServer struct {
	*dial.MapCache
	all         *joinQueue
	id, address string
	// firstBot is the first bot to connect to it, which downloads the map for all.
	firstBot *botClient
	// mostPlayers is the largest roster seen on it.
	mostPlayers int
}

func (a *joinQueue) start(ctx context.Context, config Config) (stop func(), err error) {
	var known []*dial.MapCache
	for _, l := range config.Known {
		known = append(known, dial.NewMapCache(""))
		known[len(known)-1].Store(sha256.Sum256(l.Encode()), nil, l)
	}
	a.maps.Store(&known)
	if config.Queue != nil {
		a.assignments, stop, err = config.Queue.start(ctx, config.Count, config.Seed)
		return stop, err
	}
	for i := range config.Count {
		a.waiting = append(a.waiting, assignment{name: nameOf(i), Placement: lobby.Placement{Address: config.Server, Key: config.ServerKey}})
	}
	return func() {}, nil
}

// next returns the next bot to connect, or nil if none may yet. Each server's first bot waits until the very
// first has joined, and the others wait for their server's first.
func (a *joinQueue) next() *botClient {
	for len(a.assignments) > 0 {
		if s := <-a.assignments; s.refusal != nil {
			a.refused = append(a.refused, s)
		} else {
			a.waiting = append(a.waiting, s)
		}
	}
	for i, s := range a.waiting {
		at := a.find(s.ServerID)
		if at != nil && at.awaitingFirstBot() || len(a.servers) > 0 && a.servers[0].awaitingFirstBot() {
			continue
		}
		c := &botClient{assignment: s, server: at}
		if at == nil {
			a.addServer(c)
		}
		a.waiting = slices.Delete(a.waiting, i, i+1)
		return c
	}
	return nil
}

// find returns nil if no bot has gone to that server.
func (a *joinQueue) find(serverID string) *gameServer {
	if known := slices.IndexFunc(a.servers, func(at *gameServer) bool { return at.id == serverID }); known >= 0 {
		return a.servers[known]
	}
	return nil
}

func (a *joinQueue) addServer(firstBot *botClient) {
	firstBot.server = &gameServer{MapCache: dial.NewMapCache(""), all: a, id: firstBot.ServerID, address: firstBot.Address, firstBot: firstBot}
	a.servers = append(a.servers, firstBot.server)
	a.maps.Store(new(append(slices.Clone(*a.maps.Load()), firstBot.server.MapCache)))
}

// track updates a bot that the lobby has placed on another server.
func (a *joinQueue) track(c *botClient) {
	latest := c.player.Seat()
	if latest == nil || latest.Placement.ServerID == c.ServerID {
		return
	}
	c.Placement = latest.Placement
	c.server = a.find(c.ServerID)
	if c.server == nil {
		a.addServer(c)
	}
}

func (s *gameServer) awaitingFirstBot() bool {
	return !s.firstBot.joined() && s.firstBot.state != client.Closed && !s.firstBot.isQueued()
}

// Load also finds a map that another server's bots have.
func (s *gameServer) Load(hash [32]byte) *level.Level {
	for _, cache := range *s.all.maps.Load() {
		if l := cache.Load(hash); l != nil {
			s.MapCache.Store(hash, nil, l) // the in-memory cache keeps only the level, so no file is passed
			return l
		}
	}
	return nil
}

func (s *gameServer) Store(hash [32]byte, file []byte, l *level.Level) {
	s.all.downloads.Add(1)
	s.MapCache.Store(hash, file, l)
}
