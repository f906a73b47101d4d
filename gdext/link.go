package gdext

import (
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/gdext/internal/drawn"
	"github.com/salient-net/salient/gdext/internal/gamefiles"
	"github.com/salient-net/salient/gdext/internal/godot"
	"github.com/salient-net/salient/gdext/internal/link"
	"github.com/salient-net/salient/gdext/internal/playback"
	"github.com/salient-net/salient/gdext/internal/terrain"
)

const mapCachePath = "user://salient/maps"

// salientLink is the SalientLink node. It never calls a script, so no script can close or free it in the middle of
// a call.
type salientLink struct {
	// game is the build's. A server or a replay may declare more, or something else.
	game       *game.Game
	files      gamefiles.FS
	conditions netsim.Conditions
	// last has the rejoin key and the server's key from the last session with address. They go to no other
	// address.
	address string
	last    dial.Options
	// wantedTeam and wantedSpawn are what the next connection asks for. The team is forgotten in a match.
	wantedTeam  sim.Team
	wantedSpawn string
	// key is zero until the first connection that needs one. noQueue is as in dial.Options.
	key     client.Key
	noQueue bool
	sessionState
}

// sessionState is all that is reset on a disconnect.
type sessionState struct {
	link     *link.Link         // nil when disconnected
	replay   *playback.Playback // nil unless a replay is shown in place of a match
	frame    *link.Frame
	players  playerTable
	entities entityTracker
	fields   fieldTable
	lastSeen lastSeenFields
	// shownGame is the declaration of the last frame.
	shownGame  *decl.Game
	shownMap   progress
	shownQueue queuePlace
	// chunks and tiles are nil until the map is drawn.
	chunks  *mapSplit
	tiles   *atomic.Pointer[terrain.Terrain]
	motions drawn.Tracker
	figures drawn.Figures
	// fetching has each blob that is awaited, by name.
	fetching map[string]progress
}

func newSessionState() sessionState {
	return sessionState{frame: &link.Frame{}, fetching: map[string]progress{}}
}

func newSalientLink(g *game.Game) *salientLink {
	return &salientLink{game: g, sessionState: newSessionState()}
}

func (c *salientLink) Free() {
	c.close()
	c.returnKey()
}

// open starts to connect. With pin and no key, it accepts only the server that answered at this address before, if
// one did.
func (c *salientLink) open(address, key string, pin bool, ticket, password, name, cosmetics, loadout string) {
	c.close()
	if address != c.address {
		c.address = address
		c.last = dial.Options{}
	}
	if ticket == "" { // a ticket gives the identity of an account
		if err := c.takeKey(); err != nil {
			c.link = link.Failed(err)
			return
		}
	}
	options := c.last
	options.Key = c.key
	options.NoQueue = c.noQueue
	if key != "" || !pin {
		options.ServerKey = key
	}
	options.Game = c.game
	options.Name = name
	options.Cosmetics = cosmetics
	options.Loadout = loadout
	options.Team = c.wantedTeam
	options.Spawn = c.wantedSpawn
	options.Others = client.Interpolated
	options.Ticket = ticket
	options.Password = password
	cacheDir := godot.Ask[string](godot.Singleton("ProjectSettings"), "globalize_path", mapCachePath)
	options.Maps = dial.NewMapCache(cacheDir)
	options.MapFiles = &c.files
	options.Resources = manifest.Files{FS: &c.files}
	options.Link, options.LinkSeed = c.conditions, rand.Uint64()
	c.link = link.Open(c.address, options)
}

// remember keeps what a later connection to the address needs. Once the player has been told that the server's key
// has changed, the old key is forgotten, so that they can choose to connect again.
func (c *salientLink) remember() {
	if options, ok := c.link.ReconnectOptions(); ok {
		options.Maps = nil
		options.Resources = nil // Do not keep these: the cache holds a whole level in memory.
		c.last = options
	}
	if c.link.Failure() == dial.WrongKey {
		c.last.ServerKey = ""
	}
}

func (c *salientLink) close() {
	if c.link != nil {
		c.remember()
		c.link.Close()
	}
	c.replay.Close()
	c.sessionState = newSessionState()
}

func (c *salientLink) setConditions(latencyMs, jitterMs int, loss float64) error {
	conditions := netsim.Conditions{
		Latency: time.Duration(latencyMs) * time.Millisecond, Jitter: time.Duration(jitterMs) * time.Millisecond, Loss: loss,
	}
	if err := conditions.Validate(); err != nil {
		return err
	}
	c.conditions = conditions
	if c.link != nil {
		c.link.SetConditions(conditions)
	}
	return nil
}

func (*salientLink) logAt(file string, line int, text string, isWarning bool) {
	godot.LogAt(file, line, text, isWarning)
}

func (c *salientLink) stats() godot.Dictionary {
	f := c.frame
	milliseconds := func(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
	return godot.Dictionary{
		"round_trip_ms":   milliseconds(f.Stats.RoundTrip),
		"loss_percent":    100 * f.Loss,
		"down_kbps":       f.DownKbps,
		"up_kbps":         f.UpKbps,
		"corrections":     f.Stats.Corrections - f.Stats.CorrectionsAtDeathOrSpawn - f.Stats.CorrectionsAsPassenger,
		"buffer_ms":       milliseconds(f.Buffered),
		"prediction_ms":   milliseconds(f.Predicting),
		"script_ms":       milliseconds(f.ScriptPerTick),
		"input_buffer_ms": milliseconds(f.Stats.InputsEarly),
	}
}
