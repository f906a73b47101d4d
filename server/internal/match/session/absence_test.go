package session

import (
	"crypto/ed25519"
	"fmt"
	"testing"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/fleet/ticket"
)

func TestOnlyTheLatestToGoAreRemembered(t *testing.T) {
	var s Session
	var rejoinKeys []wire.RejoinKey
	for range maxAbsences + 1 {
		rejoinKeys = append(rejoinKeys, s.newSecret())
		s.remember(&client{stage: playing, team: sim.TeamB, standing: standing{rejoinKey: rejoinKeys[len(rejoinKeys)-1]}})
	}
	for i, want := range []sim.Team{sim.NoTeam, sim.TeamB} {
		var c client
		s.recognise(&c, rejoinKeys[i])
		if c.team != want {
			t.Errorf("player %d came back to team %d", i, c.team)
		}
	}
}

func TestATicketThatIsPushedOutOfMemoryIsNoLongerGood(t *testing.T) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	origin := time.Unix(1_800_000_000, 0)
	all := tickets{trust: Trust{"here", []ed25519.PublicKey{key.Public().(ed25519.PublicKey)}, origin}}
	claims := func(i int) *ticket.Claims {
		return &ticket.Claims{ID: fmt.Sprint(i), Server: "here", Player: "p", Name: "n", Expires: origin.Add(time.Duration(i+1) * time.Second)}
	}
	for i := range maxSpentTickets + 1 {
		all.spend(claims(i))
	}
	for i, want := range map[int]schema.Reason{0: schema.ReasonTicketExpired, 1: schema.ReasonTicketUsed, maxSpentTickets + 1: schema.ReasonNone} {
		text, _ := ticket.Sign(key, *claims(i))
		if _, refused := all.check(0, text); refused.reason != want || len(all.spent) > maxSpentTickets {
			t.Errorf("ticket %d of %d: %+v", i, len(all.spent), refused)
		}
	}
}
