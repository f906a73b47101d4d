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
	// Wedged is a walker that cannot move away, whatever its input.
	Wedged Fault = "wedged"
	// Hanging is a walker who is in the air and does not fall.
	Hanging Fault = "hanging"
)

const (
	// maxLocations limits the list. It is more than anyone will fix before the next run.
	maxLocations = 100
	// sameLocationM is how near two faults of one kind must be to be listed as one.
	sameLocationM = 1
)

// A Location is where a fault happened.
type Location struct {
	Fault Fault `json:"fault"`
	// Feet is in metres, in the level's own coordinates. For a fault within one tick, it is the position at the start
	// of that tick.
	Feet  [3]float64 `json:"feet"`
	Count int        `json:"count"`
	// Walker and Tick say which walker first had the fault there, and when.
	Walker int `json:"walker"`
	Tick   int `json:"tick"`
}

func (p Location) feet() geom.Vec3d { return geom.Vec3d{X: p.Feet[0], Y: p.Feet[1], Z: p.Feet[2]} }

// A Report is the result of a run.
type Report struct {
	Players   int     `json:"players"`
	Seconds   float64 `json:"seconds"`
	Seed      uint64  `json:"seed"`
	DistanceM float64 `json:"distance_m"`
	// Drops counts how often a walker was put at a random spot. Falls counts falls off the level, which cause a
	// drop but are not faults.
	Drops int `json:"drops"`
	Falls int `json:"falls"`
	// Faults counts all faults, although Locations lists only the first hundred.
	Faults    int        `json:"faults"`
	Locations []Location `json:"places"`
}

func (r *Report) add(other *Report) {
	r.DistanceM += other.DistanceM
	r.Drops += other.Drops
	r.Falls += other.Falls
	r.Faults += other.Faults
	for _, location := range other.Locations {
		r.list(location)
	}
}

func (r *Report) list(location Location) {
	for i, known := range r.Locations {
		if known.Fault == location.Fault && known.feet().Sub(location.feet()).Length() < sameLocationM {
			r.Locations[i].Count += location.Count
			return
		}
	}
	if len(r.Locations) < maxLocations {
		r.Locations = append(r.Locations, location)
	}
}
