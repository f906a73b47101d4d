package match

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

// These messages go to one player.
const (
	// SpawnsMessage has the spawns that they may ask for. It comes as they enter and while they are dead, if the list
	// has changed.
	SpawnsMessage = Prefix + "spawns"
	// RefusedMessage has a Refusal.
	RefusedMessage = Prefix + "refused"
)

// The limits of the spawns on offer to one player.
const (
	MaxSpawnOffers    = 64
	MaxSpawnNameBytes = level.MaxSpawnNameBytes
)

// A SpawnChoice is where a player asks to spawn. The zero value leaves it to the server.
type SpawnChoice struct {
	// Name is that of some of the map's spawn points, or one that the mode has made up.
	Name string
	// Near is an entity, such as a built spawn point, or a player. If it is set, Name is only a label.
	Near sim.ID
}

// A SpawnOffer is a choice that a player has.
type SpawnOffer struct {
	SpawnChoice
	At geom.Vec3
	// Blocked is set for one that cannot be used now, as with enemies near it.
	Blocked bool
}

// FindOffer returns the first offer that a choice means, or nil.
func FindOffer(offers []SpawnOffer, choice SpawnChoice) *SpawnOffer {
	for i := range offers {
		if o := &offers[i]; o.Near == choice.Near && (choice.Near != 0 || o.Name == choice.Name) {
			return o
		}
	}
	return nil
}

// CheckOffers returns an error if a player cannot be sent these offers.
func CheckOffers(offers []SpawnOffer) error {
	if len(offers) > MaxSpawnOffers {
		return fmt.Errorf("%d spawns on offer; the limit is %d", len(offers), MaxSpawnOffers)
	}
	for _, o := range offers {
		if o.SpawnChoice == (SpawnChoice{}) || len(o.Name) > MaxSpawnNameBytes || !o.At.Within(level.MaxCoordinateM) {
			return fmt.Errorf("the spawn %.64q at %v needs a Name of up to %d bytes or a Near, and must be within %v m",
				o.Name, o.At, MaxSpawnNameBytes, level.MaxCoordinateM)
		}
	}
	return nil
}

// offersJSON is the content of one SpawnsMessage.
type offersJSON struct {
	// First is how many offers of the messages before stay. These follow them.
	First  int         `json:"first,omitempty"`
	Offers []offerJSON `json:"offers"`
}

type offerJSON struct {
	Name    string `json:"name"`
	Near    sim.ID `json:"near,omitempty"`
	At      point  `json:"at"`
	Blocked bool   `json:"blocked,omitempty"`
}

// OffersJSON returns the data of the SpawnsMessages that give a list, each of at most limitBytes. The offers must have
// passed CheckOffers.
func OffersJSON(offers []SpawnOffer, limitBytes int) (messages [][]byte) {
	const frameBytes = len(`{"first":64,"offers":[]}`)
	page := offersJSON{Offers: []offerJSON{}}
	pageBytes := frameBytes
	for i, o := range offers {
		sent := offerJSON{o.Name, o.Near, pointOf(o.At), o.Blocked}
		offerBytes := len(encode(sent)) + len(",")
		if pageBytes+offerBytes > limitBytes {
			messages = append(messages, encode(page))
			page = offersJSON{First: i}
			pageBytes = frameBytes
		}
		page.Offers = append(page.Offers, sent)
		pageBytes += offerBytes
	}
	return append(messages, encode(page))
}

// ParseOffers returns the list that the data of one SpawnsMessage makes of the list so far. Its names are as they were
// sent, and may not be safe to show.
func ParseOffers(before []SpawnOffer, data []byte) ([]SpawnOffer, error) {
	var page offersJSON
	if err := json.Unmarshal(data, &page); err != nil {
		return nil, err
	}
	if page.First < 0 || page.First > len(before) {
		return nil, fmt.Errorf("the spawns on offer go on from number %d of %d", page.First, len(before))
	}
	offers := slices.Clone(before[:page.First])
	for _, o := range page.Offers {
		offers = append(offers, SpawnOffer{SpawnChoice{o.Name, o.Near}, o.At.vec(), o.Blocked})
	}
	if err := CheckOffers(offers); err != nil {
		return nil, err
	}
	return offers, nil
}

// A Request is something that a player can ask for.
type Request string

// The requests.
const (
	TeamRequest  Request = "team"
	SpawnRequest Request = "spawn"
)

// A Refusal tells a player why they do not get what they asked for.
type Refusal struct {
	Request Request `json:"request"`
	// Reason is a sentence to show.
	Reason string `json:"reason"`
}

// JSON returns the data of RefusedMessage.
func (r Refusal) JSON() []byte { return encode(r) }
