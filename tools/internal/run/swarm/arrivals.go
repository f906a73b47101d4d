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

// arrivals hands out seats in such an order that a map is downloaded once.
type arrivals struct {
	seats <-chan seat
	// held have yet to be handed out, and refused never will be.
	held, refused []seat
	sites         []*site
	// maps has the cache of each site and of each known map, for any goroutine.
	maps      atomic.Pointer[[]*dial.MapCache]
	downloads atomic.Int64
}

// A site is one server, and the client.MapStore of its bots. A cache keeps one map, so each has its own.
type site struct {
	*dial.MapCache
	all         *arrivals
	id, address string
	// scout is the first bot to go there.
	scout *member
	// most is the longest that its roster was seen to be.
	most int
}

func (a *arrivals) start(ctx context.Context, config Config) (stop func(), err error) {
	var known []*dial.MapCache
	for _, l := range config.Known {
		known = append(known, dial.NewMapCache(""))
		known[len(known)-1].Store(sha256.Sum256(l.Encode()), nil, l)
	}
	a.maps.Store(&known)
	if config.Queue != nil {
		a.seats, stop, err = config.Queue.start(ctx, config.Count, config.Seed)
		return stop, err
	}
	for i := range config.Count {
		a.held = append(a.held, seat{name: nameOf(i), Placement: lobby.Placement{Address: config.Server, Key: config.ServerKey}})
	}
	return func() {}, nil
}

// next returns nil if no bot may set out now. A scout waits for the very first, and the rest for their scout.
func (a *arrivals) next() *member {
	for len(a.seats) > 0 {
		if s := <-a.seats; s.refusal != nil {
			a.refused = append(a.refused, s)
		} else {
			a.held = append(a.held, s)
		}
	}
	for i, s := range a.held {
		at := a.find(s.ServerID)
		if at != nil && at.scouting() || len(a.sites) > 0 && a.sites[0].scouting() {
			continue
		}
		m := &member{seat: s, site: at}
		if at == nil {
			a.addSite(m)
		}
		a.held = slices.Delete(a.held, i, i+1)
		return m
	}
	return nil
}

// find returns nil if no bot has gone to that server.
func (a *arrivals) find(serverID string) *site {
	if known := slices.IndexFunc(a.sites, func(at *site) bool { return at.id == serverID }); known >= 0 {
		return a.sites[known]
	}
	return nil
}

func (a *arrivals) addSite(scout *member) {
	scout.site = &site{MapCache: dial.NewMapCache(""), all: a, id: scout.ServerID, address: scout.Address, scout: scout}
	a.sites = append(a.sites, scout.site)
	a.maps.Store(new(append(slices.Clone(*a.maps.Load()), scout.site.MapCache)))
}

// track follows a bot to which the lobby has given a seat on another server.
func (a *arrivals) track(m *member) {
	latest := m.player.Seat()
	if latest == nil || latest.Placement.ServerID == m.ServerID {
		return
	}
	m.Placement = latest.Placement
	m.site = a.find(m.ServerID)
	if m.site == nil {
		a.addSite(m)
	}
}

func (s *site) scouting() bool { return !s.scout.joined() && s.scout.state != client.Closed }

// Load also finds a map that another server's bots have.
func (s *site) Load(hash [32]byte) *level.Level {
	for _, cache := range *s.all.maps.Load() {
		if l := cache.Load(hash); l != nil {
			s.MapCache.Store(hash, nil, l) // in memory, the level is all that is kept
			return l
		}
	}
	return nil
}

func (s *site) Store(hash [32]byte, file []byte, l *level.Level) {
	s.all.downloads.Add(1)
	s.MapCache.Store(hash, file, l)
}
