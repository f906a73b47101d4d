// Package rules holds the numbers of the game as data: their types, limits, defaults and TOML
// form. It knows nothing of how the simulation uses them.
//
// defaults.toml says what each field means. A field's range tag gives its least and greatest value
// (of each coordinate, for a point), and its count tag the least and most items of a list.
package rules

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// Rules are fixed for a match, and the same on the server and on every client. Frames refer to the
// entries of a list by index.
type Rules struct {
	Match    Match    `toml:"match"`
	Interest Interest `toml:"interest"`
	Body     Body     `toml:"body"`
	Movement Movement `toml:"movement"`
	Stand    Stance   `toml:"stand"`
	Crouch   Stance   `toml:"crouch"`
	Prone    Stance   `toml:"prone"`

	Weapons     []Weapon     `toml:"weapons" count:"1,32"`
	Projectiles []Projectile `toml:"projectiles" count:"0,16"`
	Buildables  []Buildable  `toml:"buildables" count:"0,16"`
	Vehicles    []Vehicle    `toml:"vehicles" count:"0,16"`
	Loadouts    []Loadout    `toml:"loadouts" count:"1,32"`

	// Game is the rules that a game declares for itself.
	Game GameRules
}

// Named is embedded first in each entry of a named list. Its Name is that of the entry's TOML table.
type Named struct{ Name string }

func (n Named) name() string { return n.Name }

// Index returns the place of a name in one of the lists of Rules, or -1.
func Index[T interface{ name() string }](list []T, name string) int {
	return slices.IndexFunc(list, func(entry T) bool { return entry.name() == name })
}

// Match is the rules that apply to the whole match.
type Match struct {
	RespawnS     float32 `toml:"respawn_s" range:"0,600"`
	KillDepthM   float32 `toml:"kill_depth_m" range:"1,1000"`
	FriendlyFire bool    `toml:"friendly_fire"`
}

// Interest decides which players and entities the server tells each client about.
type Interest struct {
	RangeM        float32 `toml:"range_m" range:"1,12000"`
	ViewDeg       float32 `toml:"view_deg" range:"10,360"`
	TurnMarginDeg float32 `toml:"turn_margin_deg" range:"0,180"`
	AllRoundM     float32 `toml:"all_round_m" range:"0,12000"`
	FootstepsM    float32 `toml:"footsteps_m" range:"3,12000"`
	NoiseM        float32 `toml:"noise_m" range:"0,12000"`
	LineOfSight   bool    `toml:"line_of_sight"`
}

// Body is the properties of a player that do not depend on the stance.
type Body struct {
	RadiusM       float32 `toml:"radius_m" range:"0.1,1"`
	StepHeightM   float32 `toml:"step_height_m" range:"0.15,1"`
	SlopeLimitDeg float32 `toml:"slope_limit_deg" range:"10,70"`
	Health        int     `toml:"health" range:"1,255"`
	HeadFactor    float32 `toml:"head_factor" range:"0,100"`
	TorsoFactor   float32 `toml:"torso_factor" range:"0,100"`
	LimbFactor    float32 `toml:"limb_factor" range:"0,100"`
	ReachM        float32 `toml:"reach_m" range:"0.5,5"`
}

// Movement is how players accelerate.
type Movement struct {
	WalkSpeedMps           float32 `toml:"walk_speed_mps" range:"0.1,20"`
	SprintSpeedMps         float32 `toml:"sprint_speed_mps" range:"0.1,20"`
	LadderSpeedMps         float32 `toml:"ladder_speed_mps" range:"0.5,10"`
	GroundAccelerationMps2 float32 `toml:"ground_acceleration_mps2" range:"1,2000"`
	AirAccelerationMps2    float32 `toml:"air_acceleration_mps2" range:"0,2000"`
	JumpSpeedMps           float32 `toml:"jump_speed_mps" range:"0,30"`
	GravityMps2            float32 `toml:"gravity_mps2" range:"1,100"`
	FallSpeedLimitMps      float32 `toml:"fall_speed_limit_mps" range:"1,100"`
	SafeFallMps            float32 `toml:"safe_fall_mps" range:"0,200"`
	LethalFallMps          float32 `toml:"lethal_fall_mps" range:"1,201"`
	StanceSpeedMps         float32 `toml:"stance_speed_mps" range:"0.6,100"`
	PushSpeedMps           float32 `toml:"push_speed_mps" range:"0,10"`
}

// Stance is a player standing, crouching or prone.
type Stance struct {
	HeightM      float32  `toml:"height_m" range:"0.3,4"`
	EyeHeightM   float32  `toml:"eye_height_m" range:"0.1,4"`
	SpeedFactor  float32  `toml:"speed_factor" range:"0,1"`
	SpreadFactor float32  `toml:"spread_factor" range:"0,1"`
	Hitboxes     []Hitbox `toml:"hitboxes" count:"1,12"`
}

// Hitbox is a capsule that bullets hit. Zone is one of Zones.
type Hitbox struct {
	Zone    string    `toml:"zone"`
	From    geom.Vec3 `toml:"from" range:"-4,4"`
	To      geom.Vec3 `toml:"to" range:"-4,4"`
	RadiusM float32   `toml:"radius_m" range:"0.01,1"`
}

// Zones returns the names of the parts of a body, in the order of sim's Zone.
func Zones() []string { return []string{"torso", "head", "limb"} }

// Weapon is anything that a player holds and fires: a gun, something to throw, or something to build.
type Weapon struct {
	Named
	Launches          string  `toml:"launches"`
	Builds            string  `toml:"builds"`
	Damage            int     `toml:"damage" range:"0,10000"`
	StructureDamage   int     `toml:"structure_damage" range:"0,60000"`
	RangeM            float32 `toml:"range_m" range:"1,2000"`
	FalloffStartM     float32 `toml:"falloff_start_m" range:"0,2000"`
	FalloffEndM       float32 `toml:"falloff_end_m" range:"0,2000"`
	FalloffFactor     float32 `toml:"falloff_factor" range:"0,1"`
	RoundsPerMinute   float32 `toml:"rounds_per_minute" range:"6,3600"`
	Automatic         bool    `toml:"automatic"`
	Magazine          int     `toml:"magazine" range:"1,255"`
	SpareRounds       int     `toml:"spare_rounds" range:"0,65535"`
	ReloadS           float32 `toml:"reload_s" range:"0,60"`
	DrawS             float32 `toml:"draw_s" range:"0,10"`
	AimS              float32 `toml:"aim_s" range:"0,10"`
	AimZoom           float32 `toml:"aim_zoom" range:"1,20"`
	AimSpeedFactor    float32 `toml:"aim_speed_factor" range:"0,1"`
	SpreadDeg         float32 `toml:"spread_deg" range:"0,30"`
	AimSpreadDeg      float32 `toml:"aim_spread_deg" range:"0,30"`
	RecoilUpDeg       float32 `toml:"recoil_up_deg" range:"0,15"`
	RecoilSideDeg     float32 `toml:"recoil_side_deg" range:"0,15"`
	RecoilRecoveryDps float32 `toml:"recoil_recovery_dps" range:"0.5,360"`
}

// Projectile is a grenade or a rocket.
type Projectile struct {
	Named
	SpeedMps        float32 `toml:"speed_mps" range:"1,300"`
	RadiusM         float32 `toml:"radius_m" range:"0.02,0.1"`
	GravityFactor   float32 `toml:"gravity_factor" range:"0,4"`
	FuseS           float32 `toml:"fuse_s" range:"0.1,120"`
	Impact          bool    `toml:"impact"`
	Bounce          float32 `toml:"bounce" range:"0,1"`
	Slide           float32 `toml:"slide" range:"0,1"`
	Damage          int     `toml:"damage" range:"0,10000"`
	StructureDamage int     `toml:"structure_damage" range:"0,60000"`
	BlastM          float32 `toml:"blast_m" range:"0.1,50"`
}

// Buildable is a solid box that a player puts down.
type Buildable struct {
	Named
	SizeM     geom.Vec3 `toml:"size_m" range:"0.1,8"`
	Health    int       `toml:"health" range:"1,65535"`
	Spawns    bool      `toml:"spawns"`
	Limit     int       `toml:"limit" range:"1,64"`
	LifetimeS float32   `toml:"lifetime_s" range:"1,86400"`
}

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

// MaxSlots is how many weapons a loadout can have.
const MaxSlots = 6

// Loadout is what a player spawns with.
type Loadout struct {
	Named
	Weapons []string `toml:"weapons" count:"1,6"`
}
