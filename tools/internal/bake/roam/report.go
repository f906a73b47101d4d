package roam

import "github.com/salient-net/salient/core/geom"

// A Fault is a way in which a walk can go wrong.
type Fault string

// The faults.
const (
	// Inside is a capsule that a surface reaches into.
	Inside Fault = "inside"
	// Crossed is a body whose centre went through a surface.
	Crossed Fault = "crossed"
	// NotANumber is a position or a velocity that is NaN or infinite.
	NotANumber Fault = "nan"
	// Wedged is a walker who can get nowhere, whatever it presses.
	Wedged Fault = "wedged"
	// Hanging is a walker who is in the air and does not fall.
	Hanging Fault = "hanging"
)

const (
	// maxPlaces is more than anyone will fix before the next run.
	maxPlaces = 100
	// samePlaceM is how near two faults of a kind must be to be listed as one.
	samePlaceM = 1
)

// A Place is where a fault happened.
type Place struct {
	Fault Fault `json:"fault"`
	// Feet is in the map's metres. For a fault of one tick, it is where that tick began.
	Feet  [3]float32 `json:"feet"`
	Count int        `json:"count"`
	// Walker and Tick say who met it first, and when.
	Walker int `json:"walker"`
	Tick   int `json:"tick"`
}

func (p Place) feet() geom.Vec3 { return geom.V(p.Feet[0], p.Feet[1], p.Feet[2]) }

// A Report is the result of a run.
type Report struct {
	Players   int     `json:"players"`
	Seconds   float64 `json:"seconds"`
	Seed      uint64  `json:"seed"`
	DistanceM float64 `json:"distance_m"`
	// Drops counts how often a walker was put down. Falls off the level are among its causes, and
	// are no fault.
	Drops int `json:"drops"`
	Falls int `json:"falls"`
	// Faults counts them all, although Places lists only the first hundred places.
	Faults int     `json:"faults"`
	Places []Place `json:"places"`
}

func (r *Report) add(other *Report) {
	r.DistanceM += other.DistanceM
	r.Drops += other.Drops
	r.Falls += other.Falls
	r.Faults += other.Faults
	for _, place := range other.Places {
		r.list(place)
	}
}

func (r *Report) list(place Place) {
	for i, known := range r.Places {
		if known.Fault == place.Fault && known.feet().Sub(place.feet()).Length() < samePlaceM {
			r.Places[i].Count += place.Count
			return
		}
	}
	if len(r.Places) < maxPlaces {
		r.Places = append(r.Places, place)
	}
}
