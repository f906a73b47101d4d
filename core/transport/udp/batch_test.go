package udp

import (
	"bytes"
	"net/netip"
	"testing"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/internal/transporttest"
)

func TestABatchArrivesWholeAroundWhatCannotBeSent(t *testing.T) {
	eachKind(t, func(t *testing.T, open opener) {
		server, client := pair(t, open)
		sizes := []int{4, 127, 128, 129, transport.MaxDatagram}
		var batch []transport.Datagram
		for _, size := range sizes {
			batch = append(batch,
				transport.Datagram{To: client.Addr(), Data: transporttest.Message(size, size)},
				transport.Datagram{To: netip.AddrPortFrom(client.Addr().Addr(), 0), Data: []byte("no port")},
				transport.Datagram{To: client.Addr(), Data: transporttest.Message(size+1, size)},
				transport.Datagram{To: client.Addr(), Data: make([]byte, transport.MaxDatagram+1)})
		}
		server.SendBatch(0, batch)
		for i := range 2 * len(sizes) {
			size := sizes[i/2]
			if got, _ := await(t, client, make([]byte, transport.MaxDatagram)); !bytes.Equal(got, transporttest.Message(size+i%2, size)) {
				t.Fatalf("datagram %d, of %d bytes, came as %d others", i, size, len(got))
			}
		}
	})
}

func TestAServerKnowsHowLongADatagramWaited(t *testing.T) {
	eachKind(t, func(t *testing.T, open opener) {
		const pause = 2 * time.Millisecond
		server, client := pair(t, open)
		// The kernel takes a moment to start adding timestamps, and the portable reader to be scheduled.
		for began := time.Now(); time.Since(began) < 10*time.Second; {
			// A datagram that came too late for its own attempt would be taken for this one's, and so on for ever.
			for queued := true; queued; {
				_, _, queued = server.Receive(time.Since(began), nil)
			}
			sent := time.Now()
			client.Send(0, server.Addr(), nil)
			time.Sleep(pause)
			if _, _, ok := server.Receive(time.Since(began), nil); ok && server.Waited() >= pause && server.Waited() <= time.Since(sent) {
				return
			}
		}
		t.Errorf("the last waited %v", server.Waited())
	})
}
