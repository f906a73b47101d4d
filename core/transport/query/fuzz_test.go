package query

import (
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/salient-net/salient/core/transport"
)

// A wire gives an asker one datagram.
type wire struct {
	transport.Socket
	reply []byte
}

func (w *wire) Receive(_ time.Duration, buf []byte) (int, netip.AddrPort, bool) {
	return copy(buf, w.reply), netip.AddrPort{}, true
}

func (*wire) Send(time.Duration, netip.AddrPort, []byte) {}

// The datagram goes to a server as a query, and to an asker as the reply.
func FuzzQueriesAndReplies(f *testing.F) {
	status := fullest()
	status.Roster = status.Roster[:20]
	asked, _ := decodeHeader(padded(headerBytes))
	f.Add(padded(transport.MaxDatagram))
	f.Add(padded(headerBytes))
	f.Add(reply(asked, page{Status: status}, transport.MaxDatagram))
	f.Add(append(header{kindReply, version, asked.nonce, 0}.encode(), `{"name":"\u001b[2J","roster":[{"name":"a\nb","team":"\u202e"}]}`...))
	f.Add([]byte(infoRequest))
	f.Add([]byte(playersRequest + "\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, datagram []byte) {
		answer := slices.Concat(newServer(status).reply(0, ipv4(1), datagram)...)
		if len(answer) > len(datagram) {
			t.Fatalf("%q got %q", datagram, answer)
		}
		if query, isStatus := decodeHeader(datagram); isStatus && answer != nil {
			var a asker
			h, ok := decodeHeader(answer)
			if err := a.take(h, answer[headerBytes:]); !ok || h.nonce != query.nonce || err != nil || a.status.Name != status.Name {
				t.Fatalf("%q got %q: %v", datagram, answer, err)
			}
		}

		a := asker{socket: &wire{reply: datagram}, query: asked, sentAt: []time.Duration{0}}
		_, _ = a.step(0)
		if len(a.status.Roster) > maxRoster || a.query.index != 0 && a.query.nonce == asked.nonce {
			t.Fatalf("%q left the asker at %+v", datagram, a.query)
		}
		if whole := reply(asked, page{Status: a.status}, 1<<20); whole != nil {
			var again asker
			if err := again.take(header{version: version}, whole[headerBytes:]); err != nil || !cmp.Equal(again.status, a.status, cmpopts.EquateEmpty()) {
				t.Fatalf("%+v came back as %+v, %v", a.status, again.status, err)
			}
		}
	})
}
