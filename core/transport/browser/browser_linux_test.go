package browser

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/lan"
	"github.com/salient-net/salient/core/transport/netnstest"
	"github.com/salient-net/salient/core/transport/query"
	"github.com/salient-net/salient/core/transport/udp"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAsksAndScansEndInResults(t *testing.T) {
	if !netnstest.Enter(t) {
		return
	}
	socket := must(udp.Listen(":7001"))
	responder := query.Respond(socket)
	defer responder.Close()
	defer must(lan.Announce(socket)).Close()
	responder.Publish(query.Status{Name: "here", Game: "ours"})
	b := New("ours")
	defer b.Close()
	want := map[int]string{
		must(b.Ask("[::1]:7001")):                "here at [::1]:7001, done",
		must(b.Ask("[::1]:7002,127.0.0.1:7001")): "here at 127.0.0.1:7001, done",
		must(b.Ask("127.0.0.1:0")):               "bad port, done",
		must(b.Scan()):                           "here at 127.0.0.1:7001, done",
	}
	got := map[int]string{}
	for began, left := time.Now(), len(want); left > 0 && time.Since(began) < 10*time.Second; time.Sleep(time.Millisecond) {
		responder.Receive(time.Since(began), make([]byte, transport.MaxDatagram))
		for _, result := range b.Poll() {
			if result.Server != nil {
				got[result.Request] += fmt.Sprintf("%s at %v, ", result.Server.Status.Name, result.Server.Addr)
			}
			if errors.Is(result.Err, udp.ErrBadPort) {
				got[result.Request] += "bad port, "
			}
			if result.Done {
				got[result.Request] += "done"
				left--
			}
		}
	}
	if fmt.Sprint(got) != fmt.Sprint(want) || len(b.running) != 0 {
		t.Errorf("got %v, want %v; %d requests are kept", got, want, len(b.running))
	}
}

func TestRequestsAreLimitedAndEndWithTheBrowser(t *testing.T) {
	silent := must(udp.Listen("127.0.0.1:0"))
	defer silent.Close()
	b := New("")
	for range MaxRequests {
		must(b.Ask(silent.Addr().String()))
	}
	if _, err := b.Ask(silent.Addr().String()); !errors.Is(err, ErrTooMany) {
		t.Errorf("one more gave %v", err)
	}
	b.Close()
	if _, err := b.Ask(silent.Addr().String()); !errors.Is(err, ErrClosed) || b.Poll() != nil {
		t.Errorf("after Close: %v", err)
	}
}
