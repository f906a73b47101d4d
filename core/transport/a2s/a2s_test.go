package a2s

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/salient-net/salient/core/transport"
)

func TestRepliesHaveValvesFormat(t *testing.T) {
	info := Info{Name: "é", Map: "m", Folder: "f", Game: "g", Version: "1", Players: 3, Bots: 1, Slots: 8, Password: true, Keywords: []string{"a", "b"}}
	players := []Player{{Name: "Ann", Score: -2, Connected: 2 * time.Second}, {Name: "B", Score: 1 << 40, Bot: true}}
	for want, got := range map[string][]byte{
		"I\x11é\x00m\x00f\x00g\x00\xff\xff\x03\x08\x01d" + string(operatingSystem()) + "\x01\x001\x00\x20a,b\x00": info.Encode(),

		"D\x02\x00Ann\x00\xfe\xff\xff\xff\x00\x00\x00\x40\x01B\x00\xff\xff\xff\x7f\x00\x00\x80\xbf": EncodePlayers(players),

		"E\x01\x00mode\x00warfare\x00": EncodeRules([]Rule{{"mode", "warfare"}}),
	} {
		if string(got) != "\xff\xff\xff\xff"+want {
			t.Errorf("got %q, want %q", got[4:], want)
		}
	}
}

func TestALargeServerLooksFullOnlyWhenItIs(t *testing.T) {
	for counts, want := range map[[3]int][3]byte{
		{128, 128, 5}: {128, 128, 5}, {255, 255, 255}: {255, 255, 255}, {10, 512, 4}: {10, 255, 4}, {255, 256, 0}: {254, 255, 0},
		{300, 512, 290}: {254, 255, 244}, {512, 512, 100}: {255, 255, 0},
	} {
		players, slots, bots := Info{Players: counts[0], Slots: counts[1], Bots: counts[2]}.counts()
		if got := [3]byte{players, slots, bots}; got != want {
			t.Errorf("%v is shown as %v, want %v", counts, got, want)
		}
	}
}

func TestALongRosterKeepsThePeopleWithTheBestScores(t *testing.T) {
	var players []Player
	for i := range 512 {
		players = append(players, Player{Name: fmt.Sprintf("<%d>", i), Score: i, Bot: i >= 300})
	}
	reply := string(EncodePlayers(players))
	for i, p := range players {
		if listed := strings.Contains(reply, p.Name); listed != (i >= 45 && i < 300) || reply[5] != 255 {
			t.Fatalf("of %d, %+v is listed: %v", reply[5], p, listed)
		}
	}
}

func TestTheSplitPartsOfAReplyJoinToIt(t *testing.T) {
	for size, count := range map[int]int{1200: 1, 1201: 2, 2 * partBytes: 2, 2*partBytes + 1: 3} {
		reply := bytes.Repeat([]byte("0123456"), size)[:size]
		parts := Split(reply, 1<<31|7)
		var joined []byte
		for i, part := range parts {
			header := []byte{0xfe, 0xff, 0xff, 0xff, 7, 0, 0, 0, byte(count), byte(i), 0xa4, 0x04}
			rest, isSplit := bytes.CutPrefix(part, header)
			if len(part) > transport.MaxDatagram || isSplit != (count > 1) {
				t.Fatalf("part %d has %d bytes, from %x", i, len(part), part[:12])
			}
			joined = append(joined, rest...)
		}
		if len(parts) != count || !bytes.Equal(joined, reply) {
			t.Errorf("%d bytes came as %d in %d parts", size, len(joined), len(parts))
		}
	}
}

// The input is read as a request, and written as a player's name.
func FuzzRequestsAndNames(f *testing.F) {
	for _, seed := range []string{
		wholePrefix + "T" + infoPayload, wholePrefix + "T" + infoPayload + "abcd", wholePrefix + "Uabcd", wholePrefix + "W",
		"a\x00b\x1b[2J\n\xff\u202e", strings.Repeat("é", 200),
	} {
		f.Add([]byte(seed))
	}
	challenger, client := NewChallenger(), netip.IPv6Loopback()
	f.Fuzz(func(t *testing.T, data []byte) {
		request, ok := Parse(data)
		isKnown := slices.Contains([]Kind{KindInfo, KindPlayers, KindRules, KindChallenge}, request.Kind)
		if ok && (!isKnown || len(data) < len(challenger.ChallengeReply(0, client))) {
			t.Fatalf("%q is taken for %+v", data, request)
		}
		name, rest, _ := strings.Cut(string(EncodePlayers([]Player{{Name: string(data), Score: 7}})[7:]), "\x00")
		if !utf8.ValidString(name) || strings.ContainsAny(name, "\n\r\x1b\u202e") || len(name) > maxTextBytes ||
			len(rest) != 8 || binary.LittleEndian.Uint32([]byte(rest)) != 7 {
			t.Fatalf("%q is written as %q and %q", data, name, rest)
		}
	})
}
