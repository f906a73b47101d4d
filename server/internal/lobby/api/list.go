package api

import (
	"context"
	"math"
	"sync"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/lobby/matchmaking"
	"github.com/salient-net/salient/server/internal/lobby/store"
)

// listCacheMs is how long the server list is cached. Anyone may ask for it, so most requests must not reach the
// database.
const listCacheMs = 500

type serverList struct {
	sync.Mutex
	servers []lobby.Server
	err     error
	readMs  int64
}

func (l *serverList) get(ctx context.Context, from *store.Store) ([]lobby.Server, error) {
	l.Lock()
	defer l.Unlock()
	if from.NowMs()-l.readMs >= listCacheMs {
		l.servers, l.err = from.Servers(ctx)
		l.readMs = from.NowMs()
	}
	return l.servers, l.err
}

func listServers(c *call) (any, error) {
	q := c.query()
	// An empty region, mode or map means no filter, but an empty game version or hash is one like any other.
	anyGame := !q.values.Has("game")
	anyHash := !q.values.Has("game_hash")
	hash := q.get("game_hash")
	q.gameHash("game_hash", hash)
	region := q.get("region")
	mode := q.get("mode")
	level := q.get("map")
	game := q.get("game")
	protocol := q.number("protocol", 1, math.MaxUint16, 0)
	simulation := q.number("simulation", 1, math.MaxUint32, 0)
	address := q.get("address")
	locked := q.flag("locked")
	hasRoom := q.flag("has_room")
	after := q.get("cursor")
	limit := q.limit()
	q.require(after == "" || lobbyclient.IsID(after), "cursor", badCursor)
	if err := q.done(); err != nil {
		return nil, err
	}
	all, err := c.list.get(c.ctx, c.store)
	page := lobby.Page[lobby.Server]{Items: []lobby.Server{}}
	for _, s := range all {
		if s.ID <= after || !passes(region, s.Region) || !passes(mode, s.Mode) || !passes(level, s.Map) || !passes(address, s.Address) && address != s.OtherAddress ||
			!passes(protocol, s.Version.Protocol) || !passes(simulation, s.Version.Simulation) || !anyGame && game != s.Version.Game ||
			!anyHash && hash != s.Version.GameHash || !locked(s.Locked) || !hasRoom(s.Players+s.Reserved < usableSeats(&s)) {
			continue
		}
		if len(page.Items) == limit {
			page.Next = page.Items[limit-1].ID
			break
		}
		c.preferFamily(&s.Address, &s.OtherAddress)
		page.Items = append(page.Items, s)
	}
	return page, err
}

// usableSeats leaves out the seats that are left over when a server's are divided between its teams.
func usableSeats(s *lobby.Server) int {
	return min(matchmaking.TeamSeats(s.Capacity, s.Teams)*max(s.Teams, 1), s.Capacity)
}

func passes[T comparable](filter, value T) bool {
	var none T
	return filter == none || filter == value
}
