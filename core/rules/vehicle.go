package rules

import (
	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
)

// Vehicle is one convex hull on sprung wheels.
type Vehicle struct {
	Named
	Hull          []geom.Vec3 `toml:"hull" count:"4,16" range:"-8,8"`
	MassKg        float32     `toml:"mass_kg" range:"50,100000"`
	Health        int         `toml:"health" range:"1,65535"`
	Wheels        []geom.Vec3 `toml:"wheels" count:"3,8" range:"-8,8"`
	SuspensionM   float32     `toml:"suspension_m" range:"0.2,3"`
	SpringHz      float32     `toml:"spring_hz" range:"0.8,3"`
	Damping       float32     `toml:"damping" range:"0.1,1"`
	Grip          float32     `toml:"grip" range:"0.05,3"`
	EngineForceN  float32     `toml:"engine_force_n" range:"0,2000000"`
	BrakeForceN   float32     `toml:"brake_force_n" range:"1,2000000"`
	TopSpeedMps   float32     `toml:"top_speed_mps" range:"1,30"`
	SteerDeg      float32     `toml:"steer_deg" range:"0,60"`
	Seats         []geom.Vec3 `toml:"seats" count:"1,8" range:"-8,8"`
	SafeImpactMps float32     `toml:"safe_impact_mps" range:"0,100"`
	CrashDamage   int         `toml:"crash_damage" range:"0,1000"`
	RunOverDamage int         `toml:"run_over_damage" range:"0,1000"`
	ExplodesAs    string      `toml:"explodes_as"`
	WreckS        float32     `toml:"wreck_s" range:"0,3600"`
	AbandonS      float32     `toml:"abandon_s" range:"1,86400"`
}

func (r *Rules) checkVehicles() error {
	for _, v := range r.Vehicles {
		if _, err := solid.NewHull(v.Hull); err != nil {
			return textfile.Errorf("vehicles."+v.Name+".hull", "%v", err)
		}
	}
	return nil
}
