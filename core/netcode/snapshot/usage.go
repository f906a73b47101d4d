package snapshot

import "github.com/salient-net/salient/core/internal/bitio"

// A Usage adds up where the bits of some snapshots went. Decoders may share one, on one goroutine. The zero value is
// ready.
type Usage struct {
	// Bits sums to the size of the snapshots, with that of any which were malformed up to their fault.
	Bits map[Item]int
	// symbols is for training.
	symbols map[*codeKey]*symbolCounts
}

// An Item is something that takes bits in snapshots.
type Item struct {
	// Subject is one of the constants below, or the name of a kind of entity.
	Subject string
	// Group is the mechanic that a game's field belongs to, if any. Field is empty for the bits that say what is sent.
	Group, Field string
}

// The subjects that are no kind of entity. Lists is the bits that say which players and entities are relevant, and the
// padding.
const (
	OwnPlayer    = "own player"
	OwnVehicle   = "own vehicle"
	Match        = "match"
	Markers      = "markers"
	OtherPlayers = "other players"
	Lists        = "lists"
)

// A reader reads a snapshot, and charges its bits to a Usage if it has one.
type reader struct {
	bitio.Reader
	usage *Usage
	// subject is what is being read. uncharged is how many bits were left at the last charge.
	subject   string
	uncharged int
}

func newReader(data []byte, usage *Usage) reader {
	return reader{Reader: bitio.NewReader(data), usage: usage, subject: OwnPlayer, uncharged: 8 * len(data)}
}

// charge charges the bits since the last charge to a field of the subject, or with no field to the subject itself.
func (r *reader) charge(group, field string) {
	if r.usage != nil {
		r.chargeUpTo(group, field, r.Left())
	}
}

func (r *reader) chargeUpTo(group, field string, left int) {
	if r.usage.Bits == nil {
		r.usage.Bits = map[Item]int{}
	}
	if left < r.uncharged {
		r.usage.Bits[Item{r.subject, group, field}] += r.uncharged - left
	}
	r.uncharged = left
}

// begin charges what has been read to the old subject, and starts a new one.
func (r *reader) begin(subject string) {
	r.charge("", "")
	r.subject = subject
}

// finish charges the padding, and returns the first error.
func (r *reader) finish() error {
	if r.usage != nil {
		r.begin(Lists)
		r.chargeUpTo("", "", 0)
	}
	return r.Finish()
}
