// Package replication tells each client what happens in the simulation: snapshots, events, scores, distant sounds,
// kill cams, and the relayed inputs of other players. It owns what each client has been told and has acked, and the
// workers that make snapshots. Package interest decides what a client may know, and the client's budget how much of
// that fits.
//
// It only reads the frames, the inputs and the roster, and knows nothing of modes or of who may join.
package replication

import (
	"time"

	"github.com/salient-net/salient/core/common/workers"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/server/internal/match/inputs"
	"github.com/salient-net/salient/server/internal/match/interest"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// clientsPerWorker is how many clients are worth waking a worker for.
const clientsPerWorker = 8

// A Config is what a Replicator reads.
type Config struct {
	Roster  *roster.Roster
	History *sim.History
	Inputs  *inputs.Buffers
	// Workers is how many goroutines make snapshots. With more than one, the Replicator must be closed.
	Workers int
}

// Counters count the two most expensive operations of a tick, and what was left out.
type Counters struct {
	// SightLines counts the lines of sight tried between players, and Deltas the deltas written.
	SightLines, Deltas uint64
	// DroppedEvents counts the events that a client was not sent because there were too many.
	DroppedEvents uint64
}

// A Replicator serves one match after another. A tick is Observe; then, for each client, SendEvents, SendKillCam
// and QueueSnapshot if it is due, or else SendRelay; then SendSnapshots.
type Replicator struct {
	roster   *roster.Roster
	history  *sim.History
	inputs   *inputs.Buffers
	replicas roster.PerClient[replica]
	counters Counters

	declaration *decl.Game
	scene       *interest.Scene
	baselines   *snapshot.Baselines
	relayed     relayFilter
	world       *sim.World
	rules       *rules.Rules
	sounds      soundscape
	// tracks is nil if the rules have no kill cam.
	tracks *snapshot.Tracks

	pool    *workers.Pool
	workers []*snapshotWorker
	// packets are this tick's snapshots, and witnessed is the event whose witnesses are being found.
	packets   []packet
	witnessed witnessedEvent
	// sharedEvents counts this tick's events of the game's that are for more than their owner.
	sharedEvents int
	// The jobs are bound once, as binding a method allocates.
	snapshotJob, witnessJob func(worker, index int)

	// These are reused for each message.
	eventsMessage wire.Events
	scoresMessage wire.Scores
	relayMessage  wire.Relay
}

// A replica is what the server knows of one client's copy of the match.
type replica struct {
	events eventQueue
	usage  eventUsage
	scores scoreQueue

	observer interest.Observer
	encoder  snapshot.Encoder
	relay    relay
	listener listener
	// killCam is on its way, and wound is kept for a death that may follow from it.
	killCam, wound killCam
	// life is the player's Life in the last snapshot, and respawnLife the Life that their last respawn began.
	life, respawnLife uint8
}

// New returns a replicator. Call Begin before using it.
func New(config Config) *Replicator {
	r := &Replicator{
		roster: config.Roster, history: config.History, inputs: config.Inputs,
		replicas: roster.NewPerClient[replica](config.Roster), pool: workers.New(config.Workers),
	}
	r.snapshotJob = r.makeSnapshot
	r.witnessJob = r.tellIfWitness
	return r
}

// Close stops the worker goroutines.
func (r *Replicator) Close() { r.pool.Close() }

// Counters returns the totals so far.
func (r *Replicator) Counters() Counters { return r.counters }

// Begin starts a match, of which no client knows anything. The seed is secret, and blurs the distant sounds.
func (r *Replicator) Begin(world *sim.World, seed uint64) {
	r.world = world
	r.rules = world.Rules()
	r.sounds = newSoundscape(r.rules.Interest.GunfireM, seed)
	r.declaration = world.Declaration()
	r.relayed = newRelayFilter(r.declaration)
	r.scene = interest.NewScene(world, r.pool)
	r.baselines = snapshot.NewBaselines(world)
	r.tracks = newTracks(r.baselines, r.rules)
	r.workers = nil
	for range r.pool.Count() {
		r.workers = append(r.workers, &snapshotWorker{deltas: snapshot.NewDeltaCache(r.baselines)})
	}
	for _, c := range r.roster.Connected() {
		rep := r.replicas.Of(c)
		*rep = replica{events: rep.events} // events are counted over the whole connection
	}
}

// Receive takes what a player's inputs say of replication: an ack, and whether they want the relay. sinceTick
// is how long after the newest tick was due the message came.
func (r *Replicator) Receive(c *roster.Client, m *wire.Inputs, sinceTick time.Duration) {
	rep := r.replicas.Of(c)
	rep.relay.wanted = m.Relay
	if m.HasAck && rep.encoder.Ack(m.Ack) {
		rtt := sinceTick + sim.Duration(int64(r.history.Newest().Tick.Since(m.Ack)))
		if m.AcksPrevious {
			c.Budget.ObserveAck(m.Ack.Add(-snapshot.Interval), rtt+sim.Duration(snapshot.Interval))
		}
		c.Budget.ObserveAck(m.Ack, rtt)
	}
}

// ExpectSpawnAt has a player see, and be seen, from where they are about to spawn.
func (r *Replicator) ExpectSpawnAt(c *roster.Client, feet geom.Vec3) {
	r.scene.Expect(c.ID.Slot(), feet)
}

// ExpectRespawn says that a dead player spawns in the coming tick. Unlike a teleport that needs no full snapshot, as
// ExpectSpawnAt has prepared the client.
func (r *Replicator) ExpectRespawn(c *roster.Client) {
	r.replicas.Of(c).respawnLife = r.history.Newest().Player(c.ID).Life + 1
}
