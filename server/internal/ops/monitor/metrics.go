package monitor

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// A Sample is a server's figures at one moment. The keys of each map are the values of a metric's label.
type Sample struct {
	Name, Map, Mode, Phase       string
	Humans, Bots, Loading, Slots int
	QueuedPlayers                int
	Draining, Idle               bool
	Timing                       Timing
	ScriptTimes                  map[string]time.Duration
	// RoundTrips, in seconds, and Losses have an entry for each client that plays.
	RoundTrips, Losses []float64

	Bytes, Datagrams                       map[string]uint64
	Drops, Inputs, Disconnects, Dismissals map[string]uint64
	A2SQueries, LANProbes                  map[string]uint64
	Kills, Queries                         map[string]uint64
	Bans, UnsavedBans                      int
	StateWritable                          bool
	DroppedEvents                          uint64
	AdminRefusals, DroppedLines            uint64
	Evidence                               Evidence
	// Lobby is nil for a server that has none.
	Lobby *Lobby
	// Recording is nil for a server that writes no replays.
	Recording *Recording
}

// Recording is the state of the writing of replays.
type Recording struct {
	Stopped   bool
	Stops     uint64
	FreeBytes int64
}

// Lobby is the state of a server's link to its lobby.
type Lobby struct {
	Reachable bool
	// Queued counts the results that are not sent yet, and Unsaved those of them that are only in memory.
	Queued, Unsaved int
	Results         map[string]uint64
	// The same for changes of the fleet's bans, mutes and VIPs. SanctionsSynced is set if their last exchange succeeded.
	SanctionsQueued, SanctionsUnsaved int
	SanctionsSynced                   bool
}

// A collector turns one Sample into metrics, so that the tick loop never touches the registry.
type collector func() Sample

func (c collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(metrics chan<- prometheus.Metric) {
	s, out := c(), emitter(metrics)
	const gauge, counter = prometheus.GaugeValue, prometheus.CounterValue
	out.one(gauge, "info", "Always 1; the labels say what is being played.", 1, "name", s.Name, "map", s.Map, "mode", s.Mode, "phase", s.Phase)
	for kind, count := range map[string]int{"client": s.Humans, "bot": s.Bots} {
		out.one(gauge, "players", "Players in the match; a bot is one of the server's own.", float64(count), "kind", kind)
	}
	out.one(gauge, "loading", "Clients that have a seat and are loading the map.", float64(s.Loading))
	out.one(gauge, "queued_players", "Players who wait for a seat.", float64(s.QueuedPlayers))
	out.one(gauge, "slots", "How many may play.", float64(s.Slots))
	out.one(gauge, "draining", "1 once the server takes no more players.", oneIf(s.Draining))
	out.one(gauge, "idle", "1 while no one is connected and no ticks run.", oneIf(s.Idle))
	out.one(gauge, "bans", "Bans in force.", float64(s.Bans))
	out.one(gauge, "bans_unsaved", "Bans and unbans that are in force and not in the file.", float64(s.UnsavedBans))
	out.one(gauge, "state_writable", "1 if the state folder can be written.", oneIf(s.StateWritable))
	out.timing(&s.Timing)
	for kind, took := range s.ScriptTimes {
		out.one(counter, "script_seconds_total", "The time that scripts have run, on all workers together.", took.Seconds(), "kind", kind)
	}
	out.quantiles("round_trip_seconds", "The clients' round trips.", s.RoundTrips)
	out.quantiles("loss_ratio", "The share of their packets that clients lose.", s.Losses)
	out.each("network_bytes_total", "Game traffic, with IP and UDP headers.", "direction", s.Bytes)
	out.each("network_datagrams_total", "Datagrams of game traffic.", "direction", s.Datagrams)
	out.each("dropped_packets_total", "Datagrams and messages from clients that were dropped.", "reason", s.Drops)
	out.each("bad_inputs_total", "Inputs that were guessed, unusable or clamped.", "reason", s.Inputs)
	out.one(counter, "dropped_events_total", "Events that a client was not sent because there were too many.", float64(s.DroppedEvents))
	out.each("dismissals_total", "Clients that the server refused or removed.", "reason", s.Dismissals)
	out.each("disconnects_total", "Connections that ended.", "reason", s.Disconnects)
	out.each("kills_total", "Kills, by the killer's team.", "team", s.Kills)
	out.each("status_queries_total", "Status queries on the game's port.", "result", s.Queries)
	out.each("a2s_queries_total", "A2S requests on the game's port.", "result", s.A2SQueries)
	out.each("lan_probes_total", "Probes from scans of the local network.", "result", s.LANProbes)
	out.one(counter, "admin_refusals_total", "Admin requests with a missing or wrong token.", float64(s.AdminRefusals))
	out.one(counter, "dropped_log_lines_total", "Lines lost because the log's reader fell behind.", float64(s.DroppedLines))
	out.evidence(&s.Evidence)
	if r := s.Recording; r != nil {
		out.one(gauge, "recording", "1 while matches are recorded, and 0 once that has stopped.", oneIf(!r.Stopped))
		out.one(counter, "recording_stops_total", "Matches whose replay is missing or cut short.", float64(r.Stops))
		out.one(gauge, "recording_free_bytes", "Free space on the replays' disk.", float64(r.FreeBytes))
	}
	if l := s.Lobby; l != nil {
		out.one(gauge, "lobby_reachable", "1 if the lobby accepted the last heartbeat.", oneIf(l.Reachable))
		out.one(gauge, "results_queued", "Finished matches that the lobby has yet to acknowledge.", float64(l.Queued))
		out.one(gauge, "results_unsaved", "Those of them that could not be written to disk.", float64(l.Unsaved))
		out.each("results_total", "Results that have left the queue.", "outcome", l.Results)
		out.one(gauge, "sanctions_synced", "1 if the fleet's bans were last exchanged with the lobby without an error.", oneIf(l.SanctionsSynced))
		out.one(gauge, "sanctions_queued", "Changes of the fleet's bans that the lobby has yet to take.", float64(l.SanctionsQueued))
		out.one(gauge, "sanctions_unsaved", "Those of them that are not on disk.", float64(l.SanctionsUnsaved))
	}
}

func oneIf(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

type emitter chan<- prometheus.Metric

// one emits one metric. Its labels are pairs of a name and a value.
func (out emitter) one(kind prometheus.ValueType, name, help string, value float64, labels ...string) {
	named := prometheus.Labels{}
	for pair := range slices.Chunk(labels, 2) {
		named[pair[0]] = strings.ToValidUTF8(pair[1], "\ufffd")
	}
	out <- prometheus.MustNewConstMetric(prometheus.NewDesc("salient_"+name, help, nil, named), kind, value)
}

func (out emitter) each(name, help, label string, counts map[string]uint64) {
	for value, count := range counts {
		out.one(prometheus.CounterValue, name, help, float64(count), label, value)
	}
}

// quantiles emits the median, the 95th percentile and the worst value, as a series for each player would grow
// without bound.
func (out emitter) quantiles(name, help string, values []float64) {
	if len(values) == 0 {
		return
	}
	sorted := slices.Sorted(slices.Values(values))
	for rank, share := range map[string]float64{"median": 0.5, "p95": 0.95, "worst": 1} {
		out.one(prometheus.GaugeValue, name, help, sorted[int(math.Ceil(share*float64(len(sorted))))-1], "rank", rank)
	}
}

func (out emitter) timing(t *Timing) {
	buckets, sum := map[float64]uint64{}, uint64(0)
	for i, bound := range tickBounds {
		sum += t.buckets[i]
		buckets[bound.Seconds()] = sum
	}
	out <- prometheus.MustNewConstHistogram(prometheus.NewDesc("salient_tick_seconds", "The time that a tick takes.", nil, nil), t.Ticks, t.Total.Seconds(), buckets)
	for _, s := range t.stages {
		out.one(prometheus.CounterValue, "tick_system_seconds_total", "The ticks' time, by what took it.", s.total.Seconds(), "system", s.name)
	}
	out.one(prometheus.CounterValue, "tick_overruns_total", "Ticks that took longer than a tick lasts.", float64(t.Overruns))
	out.one(prometheus.CounterValue, "dropped_ticks_total", "Ticks given up after a stall.", float64(t.Dropped))
}
