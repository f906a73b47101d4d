package query

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/salient-net/salient/core/transport"
)

// The datagram goes to a server as a query, and to an asker as the reply.
func FuzzQueriesAndReplies(f *testing.F) {
	status := fullest()
	status.Roster = status.Roster[:20]
	asked, _ := decodeHeader(padded(headerBytes))
	f.Add(padded(transport.MaxDatagram))
	f.Add(padded(headerBytes))
	f.Add(reply(asked, status, transport.MaxDatagram))
	f.Add(append(header{kindReply, version, asked.nonce, 0}.encode(), `{"name":"\u001b[2J","roster":[{"name":"a\nb","team":"\u202e"}]}`...))
	f.Fuzz(func(t *testing.T, datagram []byte) {
		r := Respond(nil)
		r.Publish(status)
		if page, _ := exchange(r, 0, 1, datagram); page != nil {
			var a asker
			query, _ := decodeHeader(datagram)
			h, ok := decodeHeader(page)
			if err := a.take(h, page[headerBytes:]); len(page) > len(datagram) || !ok || h.nonce != query.nonce || err != nil || a.status.Name != status.Name {
				t.Fatalf("%q got %q: %v", datagram, page, err)
			}
		}

		a := asker{socket: &wire{query: datagram}, query: asked}
		_, _ = a.step(0)
		if len(a.status.Roster) > maxRoster || a.query.index != 0 && a.query.nonce == asked.nonce {
			t.Fatalf("%q left the asker at %+v", datagram, a.query)
		}
		if page := reply(asked, a.status, 1<<20); page != nil {
			var again asker
			if err := again.take(header{version: version}, page[headerBytes:]); err != nil || !cmp.Equal(again.status, a.status, cmpopts.EquateEmpty()) {
				t.Fatalf("%+v came back as %+v, %v", a.status, again.status, err)
			}
		}
	})
}
