//go:build cgo

package voice_test

import (
	"context"
	"crypto/rand"
	"net/netip"
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/udp"
	chat "github.com/salient-net/salient/core/voice"
	"github.com/salient-net/salient/server/internal/voice"
	"github.com/salient-net/salient/server/internal/voice/exchange"
)

func threadTime() time.Duration {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &t)
	return time.Duration(t.Nano())
}

// BenchmarkFullRelay has 16 of 128 players talk to their teams, so that everyone hears three. It uses real sockets and
// virtual time, and reports the share of a core that the relay's steps take. That leaves out the cost of waking up.
func BenchmarkFullRelay(b *testing.B) {
	for name, slots := range map[string]int{"built in": 128, "with a separate one's slots": 2112} {
		b.Run(name, func(b *testing.B) { benchmarkFullRelay(b, slots) })
	}
}

func benchmarkFullRelay(b *testing.B, slots int) {
	socket, err := udp.Listen("127.0.0.1:0")
	if err != nil {
		b.Fatal(err)
	}
	r := newRig(b)
	m := r.addMatch(128)
	service := r.keep(voice.NewRelay(voice.RelayConfig{
		Listen: voice.Reopen(socket), MaxClients: slots, Random: rand.Reader, Log: quiet, Exchange: m.exchange, Public: wire.VoiceRelay{Port: 1},
	}))
	open := func(relay netip.AddrPort) (transport.Socket, error) {
		socket, _, err := udp.Dial(context.Background(), relay.String())
		return socket, err
	}
	for seat, p := range m.players {
		m.routes.Members[seat].Groups[team] = uint16(1 + seat%2)
		p.Client = chat.NewClient(chat.Options{Open: open})
		b.Cleanup(p.Close)
		p.phase = time.Duration(seat/2%4) * 5 * ms
		if seat < 16 {
			p.channel = team
		}
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var now, spent time.Duration
	runSecond := func() {
		for end := now + time.Second; now < end; now += 5 * ms {
			if now%exchange.RefreshInterval == 0 {
				m.publish()
			}
			for seat, p := range m.players {
				grant := m.grant(seat)
				grant.Relay = socket.Addr()
				p.SetGrant(grant)
				p.heard = nil
				p.step(now)
			}
			began := threadTime()
			service.step(now)
			spent += threadTime() - began
		}
	}
	runSecond()
	runSecond()
	spent = 0
	before := service.Stats().Relay
	for b.Loop() {
		runSecond()
	}
	after := service.Stats().Relay
	b.ReportMetric(100*spent.Seconds()/float64(b.N), "%core")
	b.ReportMetric(float64(after.DatagramsSent-before.DatagramsSent)/float64(b.N), "datagrams/s")
	b.ReportMetric(float64(after.FramesSent-before.FramesSent)/float64(b.N), "frames/s")
}
