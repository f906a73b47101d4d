package rules

import (
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
)

// MaxTurrets is how many turrets a vehicle can have, and MaxGuns how many guns on all of them together.
const (
	MaxTurrets = 4
	MaxGuns    = 4
)

// minWheels is how many wheels it takes to stand on.
const minWheels = 3

// Vehicle is one convex hull on sprung wheels, or on a fixed mount.
type Vehicle struct {
	Named
	Hull          []geom.Vec3 `toml:"hull" count:"4,16" range:"-8,8"`
	MassKg        float32     `toml:"mass_kg" range:"50,100000"`
	Health        int         `toml:"health" range:"1,65535"`
	Wheels        []geom.Vec3 `toml:"wheels" count:"0,8" range:"-8,8"`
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
	Fixed         bool        `toml:"fixed"`
	Tracked       bool        `toml:"tracked"`
	TurnDps       float32     `toml:"turn_dps" range:"1,180"`
	ArmourFront   int         `toml:"armour_front" range:"0,60000"`
	ArmourSide    int         `toml:"armour_side" range:"0,60000"`
	ArmourRear    int         `toml:"armour_rear" range:"0,60000"`
	ArmourTop     int         `toml:"armour_top" range:"0,60000"`
	ArmourBottom  int         `toml:"armour_bottom" range:"0,60000"`
	EnclosedSeats []int       `toml:"enclosed_seats" count:"0,8" range:"0,7"`
	Turrets       []Turret    `toml:"turrets" count:"0,4"`
}

// Turret is the guns that the player in one seat aims and fires.
type Turret struct {
	Seat          int         `toml:"seat" range:"0,7"`
	Pivot         geom.Vec3   `toml:"pivot" range:"-8,8"`
	Hull          []geom.Vec3 `toml:"hull" count:"0,16" range:"-4,4"`
	BarrelRadiusM float32     `toml:"barrel_radius_m" range:"0,0.5"`
	FacingDeg     float32     `toml:"facing_deg" range:"-180,180"`
	ArcDeg        float32     `toml:"arc_deg" range:"1,360"`
	UpDeg         float32     `toml:"up_deg" range:"-85,85"`
	DownDeg       float32     `toml:"down_deg" range:"-85,85"`
	TraverseDps   float32     `toml:"traverse_dps" range:"1,3600"`
	ElevateDps    float32     `toml:"elevate_dps" range:"1,3600"`
	Guns          []Gun       `toml:"guns" count:"1,4"`
}

// Gun is a weapon on a turret. Its Muzzle is relative to the pivot, and turns with the aim.
type Gun struct {
	Weapon string    `toml:"weapon"`
	Muzzle geom.Vec3 `toml:"muzzle" range:"-8,8"`
}

// TurretOf returns the index of the turret that a seat works, or -1.
func (v *Vehicle) TurretOf(seat int) int {
	for i := range v.Turrets {
		if v.Turrets[i].Seat == seat {
			return i
		}
	}
	return -1
}

// Encloses reports whether a seat is one of EnclosedSeats.
func (v *Vehicle) Encloses(seat int) bool { return slices.Contains(v.EnclosedSeats, seat) }

func (r *Rules) checkVehicles() error {
	for i := range r.Vehicles {
		if err := r.checkVehicle(&r.Vehicles[i]); err != nil {
			return err
		}
	}
	return nil
}

func (r *Rules) checkVehicle(v *Vehicle) error {
	path := "vehicles." + v.Name
	if _, err := solid.NewHull(v.Hull); err != nil {
		return textfile.Errorf(path+".hull", "%v", err)
	}
	switch {
	case v.Fixed && v.Tracked:
		return textfile.Errorf(path+".tracked", "cannot be set along with fixed")
	case !v.Fixed && len(v.Wheels) < minWheels:
		return textfile.Errorf(path+".wheels", "has %d entries, and must have from %d to 8 unless the vehicle is fixed", len(v.Wheels), minWheels)
	}
	for i, seat := range v.EnclosedSeats {
		if err := v.checkSeat(fmt.Sprintf("%s.enclosed_seats[%d]", path, i), seat); err != nil {
			return err
		}
	}
	guns := 0
	for i := range v.Turrets {
		if err := r.checkTurret(fmt.Sprintf("%s.turrets[%d]", path, i), v, i); err != nil {
			return err
		}
		guns += len(v.Turrets[i].Guns)
	}
	if guns > MaxGuns {
		return textfile.Errorf(path+".turrets", "have %d guns together; the limit is %d", guns, MaxGuns)
	}
	return nil
}

func (v *Vehicle) checkSeat(key string, seat int) error {
	if seat >= len(v.Seats) {
		return textfile.Errorf(key, "is %d, and must be from 0 to %d, as the seats are numbered from 0", seat, len(v.Seats)-1)
	}
	return nil
}

func (r *Rules) checkTurret(path string, v *Vehicle, index int) error {
	t := &v.Turrets[index]
	if err := v.checkSeat(path+".seat", t.Seat); err != nil {
		return err
	}
	if v.TurretOf(t.Seat) != index {
		return textfile.Errorf(path+".seat", "is %d, as for another turret: give one turret several guns instead", t.Seat)
	}
	if t.UpDeg < -t.DownDeg {
		return textfile.Errorf(path+".up_deg", "is %v, which is lower than the %v that down_deg allows", t.UpDeg, -t.DownDeg)
	}
	if len(t.Hull) > 0 {
		if _, err := solid.NewHull(t.Hull); err != nil {
			return textfile.Errorf(path+".hull", "%v. Its origin is the pivot", err)
		}
	}
	for i, gun := range t.Guns {
		key := fmt.Sprintf("%s.guns[%d]", path, i)
		switch weapon := Index(r.Weapons, gun.Weapon); {
		case gun.Muzzle.Z > 0:
			return textfile.Errorf(key+".muzzle", "is behind the pivot: its z must be 0 or less, whichever way the turret faces")
		case slices.ContainsFunc(t.Guns[:i], func(other Gun) bool { return other.Weapon == gun.Weapon }):
			return textfile.Errorf(key+".weapon", "is %.40q again: list each once", gun.Weapon)
		case weapon >= 0 && r.Weapons[weapon].Builds != "":
			return textfile.Errorf(key+".weapon", "is %q, which builds, and nothing can be built from a seat", gun.Weapon)
		}
	}
	return nil
}

// references returns the vehicle's keys that name entries of other lists.
func (v *Vehicle) references() []reference {
	all := []reference{{"vehicles." + v.Name + ".explodes_as", v.ExplodesAs, "projectiles"}}
	for i, turret := range v.Turrets {
		for j, gun := range turret.Guns {
			all = append(all, reference{fmt.Sprintf("vehicles.%s.turrets[%d].guns[%d].weapon", v.Name, i, j), gun.Weapon, "weapons"})
		}
	}
	return all
}
