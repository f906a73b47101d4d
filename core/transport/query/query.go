// Package query owns the status query: one datagram to a server's game port, and one back with its
// name, map and players. It also answers A2S there. It needs no connection, and knows nothing of the match but what
// it is given.
//
// Its API is not stable: only other parts of Salient should import it.
package query

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"time"
)

// A Status is what a server tells anyone who asks. A reader ignores fields that it does not know.
type Status struct {
	Name  string `json:"name"`
	Map   string `json:"map"`
	Mode  string `json:"mode"`
	Phase string `json:"phase"`
	// Game is the name of the game that the server was built with. A client can join if its own has this GameHash.
	Game        string `json:"game,omitempty"`
	GameVersion int    `json:"game_version,omitempty"`
	GameHash    string `json:"game_hash,omitempty"`
	// Protocol and Simulation are the engine's versions, which a client's must equal too.
	Protocol   int `json:"protocol,omitempty"`
	Simulation int `json:"simulation,omitempty"`
	// Teams is how many the match has, or zero in a FreeForAll.
	Teams      int  `json:"teams,omitempty"`
	FreeForAll bool `json:"free_for_all,omitempty"`
	// Players includes the server's own Bots, and those still Loading the map.
	Players  int  `json:"players"`
	Bots     int  `json:"bots"`
	Loading  int  `json:"loading,omitempty"`
	Slots    int  `json:"slots"`
	Password bool `json:"password"`
	Draining bool `json:"draining"`
	// ReservedSlots are among the Slots. Queued is how many wait for a slot, and QueueLength how many may.
	ReservedSlots int `json:"reserved_slots,omitempty"`
	Queued        int `json:"queued,omitempty"`
	QueueLength   int `json:"queue_length,omitempty"`
	// Voice is set if the server offers voice chat.
	Voice bool `json:"voice,omitempty"`
	// Roster is empty on a server that asks for a password or a ticket. It is cut into pages on the wire.
	Roster []Player `json:"roster"`
}

// FormatHash returns a game's hash as a Status has it. That is text, as JSON's numbers cannot hold 64 bits.
func FormatHash(hash uint64) string { return fmt.Sprintf("%016x", hash) }

// A Player is one line of the scoreboard.
type Player struct {
	Name  string `json:"name"`
	Team  string `json:"team"`
	Score int    `json:"score"`
	Bot   bool   `json:"bot"`
	// Connected is how long they have been on the server. Only A2S tells it.
	Connected time.Duration `json:"-"`
}

// A page is the JSON of one reply.
type page struct {
	Status
	// WaitedUs is how long the query waited in the server's socket, in microseconds.
	WaitedUs int64 `json:"waited_us,omitempty"`
}

// ENet would read this prefix as a compressed datagram, which our peers never send, so a query cannot be
// mistaken for game traffic.
const prefix = "\xff\xff\xff\xffSAL"

const (
	kindQuery = 'Q'
	kindReply = 'R'
	version   = 1
	// headerBytes covers the prefix, the kind, the version, the nonce and the index.
	headerBytes = len(prefix) + 1 + 1 + 8 + 2
	// pastRoster is the index that asks for no players.
	pastRoster = math.MaxUint16
)

type header struct {
	kind, version byte
	// nonce is chosen by the client that asks, and is echoed in the reply.
	nonce uint64
	// In a query, index is the first player wanted. In a reply it is the first player of the next page, or
	// zero on the last page.
	index uint16
}

func (h header) encode() []byte {
	out := append([]byte(prefix), h.kind, h.version)
	return binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint64(out, h.nonce), h.index)
}

func decodeHeader(datagram []byte) (h header, ok bool) {
	if len(datagram) < headerBytes || string(datagram[:len(prefix)]) != prefix {
		return header{}, false
	}
	rest := datagram[len(prefix):]
	return header{rest[0], rest[1], binary.LittleEndian.Uint64(rest[2:]), binary.LittleEndian.Uint16(rest[10:])}, true
}

// reply returns the page that a query asks for in at most limit bytes, or nil if none fits.
func reply(query header, status page, limit int) []byte {
	rest := status.Roster[min(int(query.index), len(status.Roster)):]
	status.Roster = []Player{}
	room, count := limit-headerBytes-len(marshal(status)), 0
	if room < 0 {
		return nil
	}
	for ; count < len(rest); count++ {
		room -= len(marshal(rest[count])) + len(",")
		if room < 0 {
			break
		}
	}
	h := header{kind: kindReply, version: version, nonce: query.nonce}
	if count < len(rest) {
		h.index = query.index + uint16(count)
	}
	status.Roster = append(status.Roster, rest[:count]...)
	return append(h.encode(), marshal(status)...)
}

// marshal leaves < and & alone, as their escapes would make a name six times its size.
func marshal(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // text and numbers always encode
	return bytes.TrimSpace(out.Bytes())
}
