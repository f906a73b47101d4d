package a2s

import (
	"cmp"
	"encoding/binary"
	"math"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode"
)

const (
	// maxCount is the most that a count of one byte holds.
	maxCount = math.MaxUint8
	// maxTextBytes keeps the longest list of players within the 128 parts that qstat can join.
	maxTextBytes = 255

	// sourceProtocol is the version that current Source servers report.
	sourceProtocol = 17
	// noAppID stands in for a Steam application. It cannot be 0: qstat expects GoldSrc's format of split replies if
	// the low byte is small.
	noAppID = math.MaxUint16
	// keywordsFlag says that the keywords follow.
	keywordsFlag = 0x20
)

// An Info is the reply to KindInfo.
type Info struct {
	Name, Map string
	// Folder names the engine, and Game is the title that a server list shows.
	Folder, Game, Version string
	// Players includes the Bots.
	Players, Bots, Slots int
	Password             bool
	Keywords             []string
}

// Encode returns the reply.
func (info Info) Encode() []byte {
	out := append([]byte(wholePrefix), 'I', sourceProtocol)
	out = appendTexts(out, info.Name, info.Map, info.Folder, info.Game)
	out = binary.LittleEndian.AppendUint16(out, noAppID)
	players, slots, bots := info.counts()
	const dedicated, noAntiCheat = 'd', 0
	var password byte
	if info.Password {
		password = 1
	}
	out = append(out, players, slots, bots, dedicated, operatingSystem(), password, noAntiCheat)
	out = append(appendTexts(out, info.Version), keywordsFlag)
	return appendTexts(out, strings.Join(info.Keywords, ","))
}

// counts fits the counts into a byte each. A server that has room never looks full, and bots are left out before
// people.
func (info Info) counts() (players, slots, bots byte) {
	shown := min(info.Players, maxCount)
	if info.Players < info.Slots {
		shown = min(shown, maxCount-1)
	}
	people := info.Players - info.Bots
	return byte(shown), byte(min(info.Slots, maxCount)), byte(max(shown-people, 0))
}

func operatingSystem() byte {
	switch runtime.GOOS {
	case "windows":
		return 'w'
	case "darwin":
		return 'm'
	default:
		return 'l'
	}
}

// A Player is one entry of the reply to KindPlayers.
type Player struct {
	Name      string
	Score     int
	Connected time.Duration
	Bot       bool
}

// EncodePlayers returns the reply. Of more than 255 players it lists people before bots, and then the best scores.
func EncodePlayers(players []Player) []byte {
	if len(players) > maxCount {
		players = slices.SortedStableFunc(slices.Values(players), comparePlayers)[:maxCount]
	}
	out := append([]byte(wholePrefix), 'D', byte(len(players)))
	for i, p := range players {
		seconds := float32(p.Connected.Seconds())
		if p.Bot {
			seconds = -1 // by which clients tell a bot
		}
		out = appendTexts(append(out, byte(i)), p.Name)
		out = binary.LittleEndian.AppendUint32(out, uint32(min(max(p.Score, math.MinInt32), math.MaxInt32)))
		out = binary.LittleEndian.AppendUint32(out, math.Float32bits(seconds))
	}
	return out
}

func comparePlayers(a, b Player) int {
	switch {
	case a.Bot == b.Bot:
		return cmp.Compare(b.Score, a.Score)
	case a.Bot:
		return 1
	default:
		return -1
	}
}

// A Rule is one entry of the reply to KindRules.
type Rule struct {
	Name, Value string
}

// EncodeRules returns the reply.
func EncodeRules(rules []Rule) []byte {
	out := binary.LittleEndian.AppendUint16(append([]byte(wholePrefix), 'E'), uint16(len(rules)))
	for _, rule := range rules {
		out = appendTexts(out, rule.Name, rule.Value)
	}
	return out
}

// appendTexts writes valid UTF-8 with no control characters. A zero byte would end a text early and shift the fields
// after it, and tools print the others to a terminal as they are.
func appendTexts(out []byte, texts ...string) []byte {
	for _, text := range texts {
		text = strings.Map(printable, text)
		text = strings.ToValidUTF8(text[:min(len(text), maxTextBytes)], "")
		out = append(append(out, text...), 0)
	}
	return out
}

func printable(r rune) rune {
	if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
		return unicode.ReplacementChar
	}
	return r
}
