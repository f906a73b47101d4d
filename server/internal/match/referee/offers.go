package referee

import (
	"slices"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/mode"
)

// offerTicks is how often a dead player's offers are brought up to date.
const offerTicks = sim.TickRate

// An offerState is one player's choice of spawn, and what they have been told that they may choose.
type offerState struct {
	choice match.SpawnChoice
	sent   []match.SpawnOffer
	// dueAt is the age of the frame at which the offers are next looked at.
	dueAt uint32
}

// offerNotes is a list of offers and the notes that tell it. Teammates mostly get the same list, so they share both,
// and a death allocates nothing. Neither is changed in place.
type offerNotes struct {
	offers []match.SpawnOffer
	notes  []*wire.Note
}

// of returns the notes for a list, which it makes unless that is the last one.
func (n *offerNotes) of(offers []match.SpawnOffer) []*wire.Note {
	if n.notes == nil || !slices.Equal(offers, n.offers) {
		*n = offerNotes{offers: slices.Clone(offers)}
		for _, data := range match.OffersJSON(offers, wire.MaxGameBytes) {
			n.notes = append(n.notes, &wire.Note{Kind: schema.NoteKindGame, Name: match.SpawnsMessage, Data: data})
		}
	}
	return n.notes
}

// listOffers returns the spawns that a player may ask for, in a slice that is valid until the next call.
func (r *Referee) listOffers(c *roster.Client) []match.SpawnOffer {
	offers := r.spawnPoints.AppendOffers(r.offers[:0], r.history.Newest(), c.ID, c.Team)
	r.offers = offers
	offerer, ok := r.mode.(mode.SpawnOfferer)
	if !ok || !r.isModeRunning() {
		return offers
	}
	who := r.viewOf(c)
	if !r.callMode(func() { offers = offerer.OfferSpawns(&r.match, who, offers) }) {
		return nil
	}
	if err := match.CheckOffers(offers); err != nil {
		r.warn(err)
		return nil
	}
	r.offers = append(r.offers[:0], offers...)
	return r.offers
}

// updateOffers tells a player who is waiting to spawn of any change in their offers.
func (r *Referee) updateOffers(c *roster.Client) {
	state, age := &r.players.Of(c).offers, r.history.Newest().Age
	if !c.Bot && age >= state.dueAt && r.clock.phase != match.Results {
		state.dueAt = age + offerTicks
		r.sendOffers(c, r.listOffers(c))
	}
}

func (r *Referee) sendOffers(c *roster.Client, offers []match.SpawnOffer) {
	state := &r.players.Of(c).offers
	if slices.Equal(offers, state.sent) {
		return
	}
	for _, note := range r.offerNotes[c.Team].of(offers) {
		if r.config.Post.SendNote(roster.Player(c.ID), note) != nil {
			state.sent = []match.SpawnOffer{{}} // equal to no list, so the next is sent whole
			return
		}
	}
	state.sent = r.offerNotes[c.Team].offers
}

// takeSpawnRequest keeps a player's choice if it is on offer. It changes neither when they spawn, nor a spawn that is
// planned already, whose surroundings they are being shown.
func (r *Referee) takeSpawnRequest(c *roster.Client, choice match.SpawnChoice) {
	if choice != (match.SpawnChoice{}) {
		offers := r.listOffers(c)
		offer := match.FindOffer(offers, choice)
		if offer == nil {
			r.sendOffers(c, offers)
			r.refuse(c, match.SpawnRequest, "that spawn is not on offer")
			return
		}
		choice = offer.SpawnChoice
	}
	r.players.Of(c).offers.choice = choice
}

// chosenOffer returns the offer that a player has chosen, if they can have it now. Otherwise it returns the zero offer
// and, if they have chosen one, the reason.
func (r *Referee) chosenOffer(c *roster.Client) (_ match.SpawnOffer, refusal string) {
	choice := r.players.Of(c).offers.choice
	if choice == (match.SpawnChoice{}) || r.clock.phase == match.Results {
		return match.SpawnOffer{}, ""
	}
	switch offer := match.FindOffer(r.listOffers(c), choice); {
	case offer == nil:
		return match.SpawnOffer{}, spawnGone
	case offer.Blocked:
		return match.SpawnOffer{}, spawnBlocked
	default:
		return *offer, ""
	}
}

// The reasons why a player does not get the spawn that they had chosen.
const (
	spawnGone    = "your spawn is no longer on offer"
	spawnBlocked = "your spawn is blocked"
)
