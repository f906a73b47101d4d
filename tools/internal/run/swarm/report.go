package swarm

import (
	"math"
	"time"

	"github.com/salient-net/salient/core/sim"
)

// A Report sums up a run. Rates count from each bot's spawn, and include the IP and UDP headers.
// docs/guides/load-testing.md describes each figure.
type Report struct {
	Count     int     `json:"count"`
	Connected int     `json:"connected"`
	Seconds   float64 `json:"seconds"`
	// Endings counts the bots that are not connected, by the reason given.
	Endings map[string]int `json:"endings"`
	// Reconnects counts the times that a bot lost its match and tried to come back, by the reason given.
	Reconnects map[string]int `json:"reconnects"`
	// Finished counts those of Connected that saw their match end, and left.
	Finished     int      `json:"finished"`
	MapDownloads int      `json:"map_downloads"`
	Turnover     Turnover `json:"-"`
	// Lobby is nil for a run without one.
	Lobby *Placements `json:"lobby,omitempty"`

	ServerTickHz float64 `json:"server_tick_hz"`
	// SlowestTickHz is the lowest rate at which a bot ran its ticks. It is far below the server's if a bot is
	// connected but not playing, or is short of CPU. Like DownKbpsMax, it leaves out bots that have only just joined.
	SlowestTickHz float64 `json:"slowest_bot_tick_hz"`
	RoundTripMs   float64 `json:"round_trip_ms_mean"`

	DownKbpsMean         float64 `json:"down_kbps_mean"`
	DownKbpsMax          float64 `json:"down_kbps_max"`
	UpKbpsMean           float64 `json:"up_kbps_mean"`
	EntitiesMean         float64 `json:"entities_mean"`
	BytesPerMovingEntity float64 `json:"bytes_per_moving_entity"`

	PredictedTicks            uint64 `json:"predicted_ticks"`
	Corrections               uint64 `json:"corrections"`
	CorrectionsAtDeathOrSpawn uint64 `json:"corrections_at_death_or_spawn"`
	CorrectionsAsPassenger    uint64 `json:"corrections_as_passenger"`

	Shots         uint64 `json:"shots"`
	HitsSeen      uint64 `json:"hits_seen"`
	HitsConfirmed uint64 `json:"hits_confirmed"`
	HitsOnTheDead uint64 `json:"hits_on_the_dead"`
	Kills         uint64 `json:"kills"`
	// KillsByTeam has an entry for each team up to the highest that a bot is in, and at least two.
	KillsByTeam []uint64 `json:"kills_by_team"`
	// Deaths counts the bots' own, and Falls those of them that came of a fall, as off the map.
	Deaths uint64 `json:"deaths"`
	Falls  uint64 `json:"falls"`

	// VoiceReport is nil for a run with no talkers.
	*VoiceReport
}

// A mean is a weighted mean, which is zero while it has no weight.
type mean struct{ sum, weight float64 }

func (m *mean) add(sum, weight float64) {
	m.sum += sum
	m.weight += weight
}

func (m mean) value() float64 {
	if m.weight == 0 {
		return 0
	}
	return math.Round(100*m.sum/m.weight) / 100
}

// addForTeam adds to the entry of a numbered team, in a list that grows as needed.
func addForTeam[T int | uint64](byTeam []T, team sim.Team, amount T) []T {
	for len(byTeam) < int(team) {
		byTeam = append(byTeam, 0)
	}
	byTeam[team-sim.TeamA] += amount
	return byTeam
}

func (s *swarm) report(now, allJoinedAt time.Duration) Report {
	r := Report{Count: s.config.Count, Endings: map[string]int{}, Reconnects: map[string]int{}, MapDownloads: int(s.joinQueue.downloads.Load()), Turnover: s.turnover}
	r.KillsByTeam = make([]uint64, 2)
	if s.config.Queue != nil {
		r.Lobby = s.placements()
	}
	if allJoinedAt >= 0 {
		r.Seconds = (now - allJoinedAt).Round(10 * time.Millisecond).Seconds()
	}
	var down, up, tickRate, roundTrip, entities, entityBytes mean
	for _, c := range s.clients {
		switch ending := c.player.Ending(); {
		case c.finished:
			r.Connected++
			r.Finished++
		case ending != nil:
			r.Endings[ending.Text]++
		case c.player.Reconnecting():
			r.Endings["still trying to reconnect"]++
		case c.isQueued():
			r.Endings["still in the server's queue"]++
		case c.entered:
			r.Connected++
		}
		for _, v := range c.lost {
			r.Reconnects[v.ending.Text]++
		}
	}
	for _, v := range s.connections() {
		stats, seconds := v.stats, v.playedFor().Seconds()
		down.add(v.downKilobits(), seconds)
		up.add(float64(v.atEnd.BytesSent-v.atEntry.BytesSent)*8/1000, seconds)
		tickRate.add(float64(stats.ServerTicks), seconds)
		roundTrip.add(stats.RoundTrip.Seconds()*1000, 1)
		entities.add(float64(stats.Entities), float64(stats.Snapshots))
		entityBytes.add(float64(stats.MovingEntityBits)/8, float64(stats.MovingEntities))

		r.PredictedTicks += stats.PredictedTicks
		r.CorrectionsAsPassenger += stats.CorrectionsAsPassenger
		r.Corrections += stats.Corrections
		r.CorrectionsAtDeathOrSpawn += stats.CorrectionsAtDeathOrSpawn
		r.Shots += stats.Shots
		r.HitsSeen += stats.HitsSeen
		r.HitsConfirmed += stats.HitsConfirmed
		r.HitsOnTheDead += stats.HitsOnTheDead
		r.Kills += v.kills
		r.Deaths += v.deaths
		r.Falls += v.falls
		if v.team != sim.NoTeam && v.team != sim.Solo {
			r.KillsByTeam = addForTeam(r.KillsByTeam, v.team, v.kills)
		}
	}
	r.VoiceReport = s.voiceReport()
	worst := s.worstRates()
	r.DownKbpsMax = worst.downKbps
	r.SlowestTickHz = worst.tickHz
	r.DownKbpsMean, r.UpKbpsMean = down.value(), up.value()
	r.ServerTickHz, r.RoundTripMs = tickRate.value(), roundTrip.value()
	r.EntitiesMean, r.BytesPerMovingEntity = entities.value(), entityBytes.value()
	return r
}
