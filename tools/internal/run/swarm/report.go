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
	// SlowestTickHz is far below the server's for a bot that is connected but not playing, or is starved of
	// processor time. Like DownKbpsMax, it leaves out bots that have only just joined.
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

	Shots         uint64    `json:"shots"`
	HitsSeen      uint64    `json:"hits_seen"`
	HitsConfirmed uint64    `json:"hits_confirmed"`
	HitsOnTheDead uint64    `json:"hits_on_the_dead"`
	Kills         uint64    `json:"kills"`
	KillsByTeam   [2]uint64 `json:"kills_by_team"`
}

// A mean is a ratio that is zero until it has something to divide by.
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

func (s *swarm) report(now, allIn time.Duration) Report {
	r := Report{Count: s.config.Count, Endings: map[string]int{}, Reconnects: map[string]int{}, MapDownloads: int(s.arrivals.downloads.Load()), Turnover: s.turnover}
	if s.config.Queue != nil {
		r.Lobby = s.placements()
	}
	if allIn >= 0 {
		r.Seconds = (now - allIn).Round(10 * time.Millisecond).Seconds()
	}
	var down, up, tickRate, roundTrip, entities, entityBytes mean
	for _, m := range s.members {
		switch ending := m.player.Ending(); {
		case m.finished:
			r.Connected++
			r.Finished++
		case ending != nil:
			r.Endings[ending.Text]++
		case m.player.Reconnecting():
			r.Endings["still trying to reconnect"]++
		case m.entered:
			r.Connected++
		}
		for _, v := range m.lost {
			r.Reconnects[v.ending.Text]++
		}
	}
	for _, v := range s.visits() {
		stats, seconds := v.stats, v.stay().Seconds()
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
		if v.team == sim.TeamA || v.team == sim.TeamB {
			r.KillsByTeam[v.team-sim.TeamA] += v.kills
		}
	}
	worst := s.extremes()
	r.DownKbpsMax = worst.downKbps
	r.SlowestTickHz = worst.tickHz
	r.DownKbpsMean, r.UpKbpsMean = down.value(), up.value()
	r.ServerTickHz, r.RoundTripMs = tickRate.value(), roundTrip.value()
	r.EntitiesMean, r.BytesPerMovingEntity = entities.value(), entityBytes.value()
	return r
}
