package admission

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/salient-net/salient/server/internal/fleet/ticket"
)

func TestARedeemedTicketStaysRedeemedWhenItsIDIsForgotten(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	began := time.Unix(1_800_000_000, 0)
	for name, expiryOf := range map[string]func(i int) time.Duration{
		"a clock that was a year ahead": func(i int) time.Duration {
			if i < 10 {
				return 365 * 24 * time.Hour
			}
			return time.Duration(i) * time.Second
		},
		"a clock that goes anywhere in the past": func(int) time.Duration { return -time.Duration(random.Int64N(1e6)) * time.Minute },
	} {
		var memory tickets
		var expiries []time.Time
		for i := range maxRedeemedTickets + 2*maxPeriods {
			expiries = append(expiries, began.Add(expiryOf(i)))
			memory.spend(&ticket.Claims{ID: strconv.Itoa(i), Expires: expiries[i]})
		}
		dropped := expiries[:len(expiries)-len(memory.redeemed)]
		if i := slices.IndexFunc(dropped, func(expires time.Time) bool { return !memory.isForgotten(expires) }); i >= 0 {
			t.Errorf("%s: ticket %d is good again", name, i)
		}
		if memory.isForgotten(began.Add(time.Duration(len(expiries)) * time.Second)) {
			t.Errorf("%s: a new ticket is refused", name)
		}
		if len(memory.redeemed) != maxRedeemedTickets || len(memory.forgotten) > maxPeriods {
			t.Errorf("%s: it keeps %d ids and %d periods", name, len(memory.redeemed), len(memory.forgotten))
		}
	}
}
