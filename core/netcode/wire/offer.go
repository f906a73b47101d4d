package wire

import (
	"fmt"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// Limits of what a server offers.
const (
	MaxOffers         = 64
	MaxOfferNameBytes = 64
	MaxOfferBytes     = 64 << 20
	maxOffersBytes    = 256 << 20
	// maxGrowthBytes is more than Zstandard adds to a file that does not compress.
	maxGrowthBytes = 64 << 10
)

// An Offer describes a file that can be streamed.
type Offer struct {
	Name                   string
	Hash                   Hash
	StreamBytes, FileBytes int
}

// Offers lists a server's blobs.
type Offers struct{ Offers []Offer }

// Check says which limit the offers are over, if any.
func (m *Offers) Check() error {
	total := 0
	for _, o := range m.Offers {
		if err := checkText("a blob's name", o.Name, MaxOfferNameBytes); err != nil {
			return err
		}
		if o.FileBytes < 0 || o.FileBytes > MaxOfferBytes {
			return fmt.Errorf("the blob %q has %d bytes; the limit is %d", o.Name, o.FileBytes, MaxOfferBytes)
		}
		if o.StreamBytes < 1 || o.StreamBytes > o.FileBytes+maxGrowthBytes {
			return fmt.Errorf("the blob %q has a stream of %d bytes for a file of %d", o.Name, o.StreamBytes, o.FileBytes)
		}
		total += o.FileBytes
		if err := checkLimit("bytes of blobs", total, maxOffersBytes); err != nil {
			return err
		}
	}
	return checkLimit("blobs", len(m.Offers), MaxOffers)
}

func (*Offers) header() (schema.Kind, transport.Channel) {
	return schema.KindOffers, transport.Reliable
}

func (m *Offers) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	e.offsets = e.offsets[:0]
	for _, o := range m.Offers {
		name := b.CreateString(o.Name)
		hash := b.CreateByteVector(o.Hash[:])
		schema.OfferStart(b)
		schema.OfferAddName(b, name)
		schema.OfferAddHash(b, hash)
		schema.OfferAddStreamBytes(b, uint32(o.StreamBytes))
		schema.OfferAddFileBytes(b, uint32(o.FileBytes))
		e.offsets = append(e.offsets, schema.OfferEnd(b))
	}
	offers := b.CreateVectorOfTables(e.offsets)
	schema.OffersStart(b)
	schema.OffersAddOffers(b, offers)
	return schema.OffersEnd(b)
}

func (m *Offers) read(body []byte) error {
	var t schema.Offers
	t.Init(schema.Root(body))
	if err := checkLimit("offers", t.OffersLength(), MaxOffers); err != nil {
		return err
	}
	m.Offers = m.Offers[:0]
	var o schema.Offer
	for i := range t.OffersLength() {
		t.Offers(&o, i)
		hash, err := readHash(o.HashBytes())
		if err != nil {
			return err
		}
		m.Offers = append(m.Offers, Offer{string(o.Name()), hash, int(o.StreamBytes()), int(o.FileBytes())})
	}
	return m.Check()
}
