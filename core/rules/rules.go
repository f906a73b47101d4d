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
	Water    Water    `toml:"water"`
	Stand    Stance   `toml:"stand"`
	Crouch   Stance   `toml:"crouch"`
	Prone    Stance   `toml:"prone"`

	Weapons     []Weapon     `toml:"weapons" count:"1,32"`
	Projectiles []Projectile `toml:"projectiles" count:"0,16"`
	Buildables  []Buildable  `toml:"buildables" count:"0,16"`
	Vehicles    []Vehicle    `toml:"vehicles" count:"0,16"`
	Loadouts    []Loadout    `toml:"loadouts" count:"1,32"`
	Surfaces    []Surface    `toml:"surfaces" count:"1,32"`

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
	KillCamS     float32 `toml:"kill_cam_s" range:"0,10"`
	LockSeats    bool    `toml:"lock_seats"`
}

// Interest decides which players and entities the server tells each client about.
type Interest struct {
	RangeM        float32 `toml:"range_m" range:"1,12000"`
	ViewDeg       float32 `toml:"view_deg" range:"10,360"`
	TurnMarginDeg float32 `toml:"turn_margin_deg" range:"0,180"`
	AllRoundM     float32 `toml:"all_round_m" range:"0,12000"`
	FootstepsM    float32 `toml:"footsteps_m" range:"3,12000"`
	NoiseM        float32 `toml:"noise_m" range:"0,12000"`
	LaunchNoise   bool    `toml:"launch_noise"`
	GunfireM      float32 `toml:"gunfire_m" range:"0,12000"`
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
	LeanM         float32 `toml:"lean_m" range:"0,0.8"`
	LeanS         float32 `toml:"lean_s" range:"0.02,0.25"`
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

// Water is how players wade and swim.
type Water struct {
	WadeSpeedFactor float32 `toml:"wade_speed_factor" range:"0.05,1"`
	SwimSpeedMps    float32 `toml:"swim_speed_mps" range:"0.1,20"`
	ClimbOutM       float32 `toml:"climb_out_m" range:"0,3"`
	BreathS         float32 `toml:"breath_s" range:"0,1000"`
	DrownDamage     int     `toml:"drown_damage" range:"0,255"`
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

// Buildable is a solid box that a player puts down.
type Buildable struct {
	Named
	SizeM     geom.Vec3 `toml:"size_m" range:"0.1,8"`
	Health    int       `toml:"health" range:"1,65535"`
	Spawns    bool      `toml:"spawns"`
	Limit     int       `toml:"limit" range:"1,64"`
	LifetimeS float32   `toml:"lifetime_s" range:"1,86400"`
}

// MaxSlots is how many weapons a loadout can have.
const MaxSlots = 6

// Loadout is what a player spawns with.
type Loadout struct {
	Named
	Weapons []string `toml:"weapons" count:"1,6"`
}
