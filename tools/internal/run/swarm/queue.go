package swarm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/lobby"
)

// MaxParty is the largest party that a lobby allows.
const MaxParty = 32

// maxCalls is how many requests one lobby gets at once.
const maxCalls = 32

// A Queue is how bots find their servers through a lobby.
type Queue struct {
	// Lobbies has the URLs of lobbies that share a database. The bots take them in turn, within a party too.
	Lobbies []string
	Search  lobby.Search
	// Party is the largest party. Each size from 1 to that is as likely.
	Party int
	// Wait is how long a bot may take to sign in and get a placement.
	Wait time.Duration
}

// An assignment says which server a bot joins, and as whom. Without a lobby it has only a name, an address and
// perhaps a key.
type assignment struct {
	lobby.Placement
	name, account string
	// lobby is where the bot asks for another placement if it loses its match.
	lobby *lobby.Client
	// party counts from 1, and is 0 for one who is alone.
	party  int
	waited time.Duration
	// refusal is why there is no placement.
	refusal error
}

// A queuedBot is a bot that is waiting for the lobby to place it.
type queuedBot struct {
	lobby.Client
	assignment
	cosmetics string
}

// start queues the bots, and returns a channel that gets one assignment for each. stop cancels those that still wait.
func (q *Queue) start(ctx context.Context, count int, seed uint64) (_ <-chan assignment, stop func(), err error) {
	transport := lobby.NewTransport()
	transport.MaxConnsPerHost = maxCalls
	transport.MaxIdleConnsPerHost = maxCalls
	endpoints, err := q.endpoints(ctx, transport)
	if err != nil {
		transport.CloseIdleConnections()
		return nil, nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, q.Wait)
	assignments, random := make(chan assignment, count), geom.Random(seed)
	var parties sync.WaitGroup
	for made, number := 0, 0; made < count; {
		party := make([]queuedBot, min(1+random.Below(max(q.Party, 1)), count-made))
		if len(party) > 1 {
			number++
		}
		for i := range party {
			g := &party[i]
			g.Endpoint, g.name = endpoints[made%len(endpoints)], nameOf(made)
			g.cosmetics = fmt.Sprint("bot-", random.Below(100))
			made++
			if len(party) > 1 {
				g.party = number
			}
		}
		parties.Go(func() { q.place(ctx, party, assignments) })
	}
	return assignments, func() {
		cancel()
		parties.Wait()
		transport.CloseIdleConnections()
	}, nil
}

func nameOf(index int) string { return fmt.Sprint("bot ", index+1) }

// endpoints checks that each lobby answers, so that a wrong address fails at once rather than being retried as an outage.
func (q *Queue) endpoints(ctx context.Context, transport http.RoundTripper) (endpoints []*lobby.Endpoint, _ error) {
	for _, address := range q.Lobbies {
		endpoint, err := lobby.NewEndpoint(address, transport)
		if err != nil {
			return nil, err
		}
		if _, err := (&lobby.Client{Endpoint: endpoint}).Servers(ctx, nil); err != nil {
			return nil, fmt.Errorf("no lobby answers at %s: %w", address, err)
		}
		endpoints = append(endpoints, endpoint)
	}
	return endpoints, nil
}

// place queues a party, led by its first bot. Each bot fetches its own ticket, as players do.
func (q *Queue) place(ctx context.Context, party []queuedBot, assignments chan<- assignment) {
	if err := formParty(ctx, party); err != nil {
		for _, g := range party {
			g.refusal = fmt.Errorf("signing in: %w", err)
			assignments <- g.assignment
		}
		return
	}
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	began := time.Now()
	var clients sync.WaitGroup
	for i := range party {
		clients.Go(func() {
			g := &party[i]
			g.lobby = &g.Client
			if i > 0 {
				g.Placement, g.refusal = g.Follow(ctx)
			} else {
				g.Placement, g.refusal = g.QuickPlay(ctx, q.Search)
				if g.refusal != nil {
					giveUp(g.refusal)
				}
			}
			g.waited = time.Since(began)
			if g.refusal != nil && ctx.Err() != nil {
				g.refusal = context.Cause(ctx)
			}
			if errors.Is(g.refusal, context.DeadlineExceeded) {
				g.refusal = fmt.Errorf("not placed within %v: check that the lobby lists a server of that region, mode and version, with room", q.Wait)
			}
			assignments <- g.assignment
		})
	}
	clients.Wait()
}

func formParty(ctx context.Context, party []queuedBot) error {
	var formed lobby.Party
	for i := range party {
		g := &party[i]
		session, err := retry(ctx, func() (lobby.Session, error) { return g.NewGuest(ctx, g.name) })
		if err != nil {
			return err
		}
		g.account = session.Profile.ID
		change := lobby.ProfileChange{Cosmetics: &g.cosmetics} // no loadout, as only the server knows which there are
		_, err = retry(ctx, func() (lobby.Profile, error) { return g.ChangeProfile(ctx, change) })
		switch {
		case err != nil || len(party) == 1:
		case i == 0:
			formed, err = retry(ctx, func() (lobby.Party, error) { return g.NewParty(ctx) })
		default:
			_, err = retry(ctx, func() (lobby.Party, error) { return g.JoinParty(ctx, formed.Code) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// retry repeats a call while the lobby is down or busy. If time runs out, it returns the last error.
func retry[T any](ctx context.Context, call func() (T, error)) (T, error) {
	for {
		answer, err := call()
		wait := time.Second
		switch refused, ok := errors.AsType[*lobby.Error](err); {
		case err == nil, ok && !refused.Temporary():
			return answer, err
		case ok:
			wait = max(wait, refused.RetryAfter)
		}
		select {
		case <-ctx.Done():
			return answer, err
		case <-time.After(wait):
		}
	}
}
