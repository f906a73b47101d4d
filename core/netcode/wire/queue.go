package wire

import (
	"fmt"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// QueuePlace tells a client where it is in the queue of a full server. Place 1 is the next to be seated.
type QueuePlace struct{ Place, Length int }

func (*QueuePlace) header() (schema.Kind, transport.Channel) {
	return schema.KindQueuePlace, transport.Reliable
}

func (m *QueuePlace) build(e *Encoder) flatbuffers.UOffsetT {
	schema.QueuePlaceStart(e.builder)
	schema.QueuePlaceAddPlace(e.builder, uint16(m.Place))
	schema.QueuePlaceAddLength(e.builder, uint16(m.Length))
	return schema.QueuePlaceEnd(e.builder)
}

func (m *QueuePlace) read(body []byte) error {
	var t schema.QueuePlace
	t.Init(schema.Root(body))
	*m = QueuePlace{int(t.Place()), int(t.Length())}
	if m.Place < 1 || m.Place > m.Length {
		return fmt.Errorf("a queue of %d has no place %d", m.Length, m.Place)
	}
	return nil
}
