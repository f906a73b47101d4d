package server

import (
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

// barredPlayers are the accounts that a ban has lately put out or turned away. Heartbeats name them, so that the lobby
// places them elsewhere: it knows neither this server's own list, nor who is behind a banned address. Any goroutine may
// use it.
type barredPlayers struct {
	mu sync.Mutex
	// players has the newest last.
	players []barredPlayer
	// unreported is set from a new player until the next call of accounts.
	unreported bool
}

type barredPlayer struct {
	account string
	address netip.Addr
}

// add ignores an identity that is no lobby's account.
func (b *barredPlayers) add(identity string, address netip.Addr) {
	account, _ := credential.AccountOf(identity)
	if !lobbyclient.IsID(account) {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	before := len(b.players)
	b.players = slices.DeleteFunc(b.players, func(p barredPlayer) bool { return p.account == account })
	b.unreported = b.unreported || len(b.players) == before
	if len(b.players) == lobbyclient.MaxBarred {
		b.players = slices.Delete(b.players, 0, 1)
	}
	b.players = append(b.players, barredPlayer{account, address})
}

func (b *barredPlayers) hasNews() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.unreported
}

// accounts returns those whom a ban of the list still covers.
func (b *barredPlayers) accounts(list *bans.List, now time.Time) (accounts []string) {
	b.mu.Lock()
	players := slices.Clone(b.players) // so that the tick, which adds to them, never waits for the list
	b.unreported = false
	b.mu.Unlock()
	for _, p := range players {
		if _, banned := list.FindBan(credential.AccountIdentity(p.account), p.address, now); banned {
			accounts = append(accounts, p.account)
		}
	}
	return accounts
}
