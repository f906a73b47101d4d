//go:build cgo

package session_test

import (
	"net/netip"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
	chat "github.com/salient-net/salient/core/voice"
	"github.com/salient-net/salient/server/internal/voice"
	"github.com/salient-net/salient/server/internal/voice/voicetest"
	"github.com/salient-net/salient/server/mode"
)

// A datagram is one that was sent to the listener, with its IPv6 headers.
type datagram struct {
	at    time.Duration
	bytes int
}

// peakKbps returns the most that any one second has.
func peakKbps(sent []datagram) (peak float64) {
	first, bytes := 0, 0
	for _, d := range sent {
		bytes += d.bytes
		for ; d.at-sent[first].at >= time.Second; first++ {
			bytes -= sent[first].bytes
		}
		peak = max(peak, float64(bytes)*8/1000)
	}
	return peak
}

func TestVoiceAndASaturatedGameStayUnder250KbpsInEverySecond(t *testing.T) {
	builtIn := func(v *voiceMatch) {
		v.startRelay(voice.RelayConfig{Exchange: v.exchange, Public: wire.VoiceRelay{Port: v.relaySocket.Addr().Port()}})
	}
	separate := func(v *voiceMatch) { v.startSeparateRelay(typical) }
	t.Run("built in", func(t *testing.T) { testVoiceBandwidth(t, builtIn, delayed) })
	t.Run("separate", func(t *testing.T) { testVoiceBandwidth(t, separate, delayed) })
	t.Run("separate, with resends", func(t *testing.T) { testVoiceBandwidth(t, separate, typical) })
}

func testVoiceBandwidth(t *testing.T, startRelay func(*voiceMatch), link netsim.Conditions) {
	// A download takes all that is left of the listener's budget.
	v := newVoiceMatch(t, setup{level: field(t, 10), mode: mode.Builtin()[0], settings: brief(), configure: offering(map[string][]byte{"skin": noise(1_000_000)})})
	startRelay(v)
	v.run(time.Second)
	game, radio := v.network.Listen6(), v.network.Listen6()
	listener := v.connectFrom(game, link)
	v.until("the listener is in", 20*time.Second, func() bool { return listener.State() == client.Playing })
	for range 6 {
		v.join(netsim.Conditions{})
	}
	v.run(time.Second)
	v.taps = append(v.taps, voicetest.Join(t, radio, listener.conn.VoiceGrant(), v.random))
	for _, teammate := range []int{2, 4, 6} {
		v.taps = append(v.taps, voicetest.Join(t, v.network.Listen(), v.players[teammate].conn.VoiceGrant(), v.random))
	}
	check(t, listener.Fetch("skin"))
	v.run(time.Second)

	var sent []datagram
	v.network.Filter = func(_, to netip.AddrPort, data []byte) bool {
		if to == game.Addr() || to == radio.Addr() {
			sent = append(sent, datagram{v.now, len(data) + transport.MaxHeaderBytes})
		}
		return true
	}
	// talk has each speaker send the 24 kbps that they may, a few frames at a time.
	talk := func(speakers, atATime int, remark string) (frames int) {
		packet := append(voicetest.Packet(remark), make([]byte, 10)...)
		for range 100 / atATime {
			for _, tap := range v.taps[1 : 1+speakers] {
				for range atATime {
					v.seq++
					tap.Say(chat.Team, v.seq, packet)
					frames++
				}
				v.run(3 * ms)
			}
			v.run(time.Duration(atATime)*chat.FrameInterval - time.Duration(speakers)*3*ms)
		}
		v.run(100 * ms)
		return frames
	}
	v.run(1500 * ms)
	silent := peakKbps(sent)
	if frames := talk(3, 1, "three"); v.taps[0].Count("three") != frames {
		t.Errorf("%d of three speakers' %d frames arrived", v.taps[0].Count("three"), frames)
	}
	v.run(4 * time.Second)
	if frames := talk(1, 1, "one"); v.taps[0].Count("one") < frames {
		t.Errorf("%d of one speaker's %d frames arrived", v.taps[0].Count("one"), frames)
	}
	talk(1, 5, "")
	talk(2, 1, "")
	v.run(4 * time.Second)
	talk(3, 4, "")
	peak := peakKbps(sent)
	t.Logf("at most %.1f kbps in silence, and %.1f with voice", silent, peak)
	if peak > 250 {
		t.Error("that is over the limit")
	}
	sent = nil
	v.run(6 * time.Second)
	if after := peakKbps(sent); min(silent, after) < 170 {
		t.Errorf("the game has %.1f kbps afterwards: the download does not fill its budget, or voice has kept its share", after)
	}
}
