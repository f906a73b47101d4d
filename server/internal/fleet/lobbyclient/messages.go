// Package lobbyclient is the lobby as a game server sees it: the JSON of its routes, and a client for them.
// It knows neither the match nor the lobby's storage.
//
// There is no separate registration. Every heartbeat says all there is to say of a server, so the
// first one registers it, and any later one puts a forgotten server back on the list.
package lobbyclient

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"github.com/salient-net/salient/core/lobby"
)

const (
	// HeartbeatInterval is how often a server reports. It also does at once when its State changes.
	HeartbeatInterval = 5 * time.Second
	// MaxRedeemed is the limit of Heartbeat.Redeemed.
	MaxRedeemed = 1024
	// MaxBarred is the limit of Heartbeat.Barred.
	MaxBarred = 256
	// MaxLines is the limit of a result's lines.
	MaxLines = 2048
)

// A State says whether a server takes players.
type State string

const (
	// Standby is a server that waits to be allocated, and may be scaled away at any moment. It is not
	// listed and gets no players. The lobby asks for an allocation only when it knows of one that fits.
	Standby State = "standby"
	// Open servers are listed and get players.
	Open State = "open"
	// Draining servers finish their match, and are not listed.
	Draining State = "draining"
)

// A Heartbeat is a server as it was at one instant. Teams, Joining, Redeemed and ClockMs must be read
// together, or a seat could be counted in none of them and be given away twice.
type Heartbeat struct {
	// The Client sets these two. The lobby ignores a heartbeat that arrives after a later one.
	Instance string `json:"instance"`
	Sequence int64  `json:"sequence"`

	State State  `json:"state"`
	Name  string `json:"name"`
	// Address is where players connect, as HOST:PORT. With an unspecified host, the lobby takes the one that the
	// heartbeat came from, and remembers one of each family: only IPv4 for 0.0.0.0, and both for [::].
	Address string `json:"address"`
	// OtherAddress is for a server that knows its address in each family.
	OtherAddress string `json:"other_address,omitempty"`
	// Key is the server's public Noise key, in hex.
	Key string `json:"key"`
	// Region may be empty. It, Mode and Version.Game are labels of at most 32 bytes.
	Region  string        `json:"region"`
	Mode    string        `json:"mode"`
	Map     string        `json:"map"`
	Version lobby.Version `json:"version"`
	// GameName goes with Version.GameHash, and is empty for the built-in game.
	GameName string `json:"game_name,omitempty"`
	// Locked servers have a password. They are listed and can be joined, but get nobody from the queue.
	Locked bool `json:"locked"`
	// Capacity is the most players. The lobby fills each team to an equal share of it, rounded down.
	Capacity int `json:"capacity"`
	// VIPSeats counts the free seats that are kept for VIPs, which Capacity leaves out.
	VIPSeats int `json:"vip_seats"`
	// Voice is set if the server has voice chat.
	Voice bool `json:"voice"`
	// Queued is how many wait in the server's own queue, of at most QueueLength.
	Queued      int `json:"queued"`
	QueueLength int `json:"queue_length"`
	// OwnVIPs is set if the server's own file lists VIPs, whom the lobby does not know.
	OwnVIPs bool `json:"own_vips"`
	// Barred has the ids of some players whom the server's bans keep out. The queue places them elsewhere.
	Barred []string `json:"barred,omitempty"`

	// Teams counts the players of each team who have a seat: those in the match, those who
	// load a map, and those whose seat is kept for their return. Bots that give way do not count.
	// It is empty in a free-for-all, and nil stands for two empty teams.
	Teams []int `json:"teams"`
	// Joining counts those who have a seat and are in none of Teams.
	Joining int `json:"joining"`
	// Redeemed has the ids, in hex, of the tickets used since the last heartbeat that was answered.
	// Repeats do no harm. The lobby stops reserving their seats, since Teams now counts them.
	Redeemed []string `json:"redeemed,omitempty"`
	// ClockMs is a time on the clock of Reply.NowMs. The server promises to refuse every ticket that expires
	// before it, unless that clock goes back. The lobby frees the seat of an unused ticket only on this promise,
	// so a late arrival is always either reserved or counted.
	ClockMs int64 `json:"clock_ms"`
}

// A Reply answers a heartbeat.
type Reply struct {
	ServerID string `json:"server_id"`
	// Keys are the Ed25519 public keys that tickets may be signed with. They replace those known.
	Keys [][]byte `json:"keys"`
	// NowMs is the clock by which tickets expire. It started at the Unix time, and does not jump when the system's
	// clock is set.
	NowMs int64 `json:"now_ms"`
	// DateMs is the Unix time by which results are dated, for a server whose own clock is off.
	DateMs int64 `json:"date_ms,omitempty"`
	// Sanctions is the version of the fleet's sanctions. When it changes, the server reads what is new.
	Sanctions string `json:"sanctions,omitempty"`
}

// A Farewell is the request that deregisters a server for good.
type Farewell struct {
	Instance string `json:"instance"`
}

// A Receipt says that the lobby has stored a result, so the server may delete it.
type Receipt struct {
	ID string `json:"id"`
	// Repeat is set when it was stored before, and nothing was counted this time.
	Repeat bool `json:"repeat"`
}

// An Allocator turns one Standby server of that region, mode and version into an Open one.
type Allocator interface {
	Allocate(ctx context.Context, kind lobby.Search) error
}

// NewID returns 32 random hex digits, as for a match.
func NewID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // it cannot fail
	return hex.EncodeToString(id[:])
}

// IsID reports whether a text could be from NewID.
func IsID(text string) bool { return len(text) == 32 && strings.Trim(text, "0123456789abcdef") == "" }

// ServerID returns a server's id, as 32 hex digits. It depends on the credential, so that no one with another
// credential can act as that server, even after the lobby has forgotten it.
func ServerID(credential, instance string) string {
	sum := sha256.Sum256([]byte("salient server id\x00" + instance + "\x00" + credential))
	return hex.EncodeToString(sum[:16])
}
