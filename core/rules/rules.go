// Package rules holds the numbers of the game as data: their types, limits, defaults and TOML
// form. It knows nothing of how the simulation uses them.
package rules

// Rules are fixed for a match, and the same on the server and on every client. The range tag of
// each field gives its least and greatest value; defaults.toml says what it means.
type Rules struct {
	Body     Body     `toml:"body"`
	Movement Movement `toml:"movement"`
	Rifle    Weapon   `toml:"rifle"`
	Match    Match    `toml:"match"`
}

// Body is a player's capsule and health.
type Body struct {
	RadiusM       float32 `toml:"radius_m" range:"0.1,1"`
	HeightM       float32 `toml:"height_m" range:"0.5,4"`
	EyeHeightM    float32 `toml:"eye_height_m" range:"0.1,4"`
	StepHeightM   float32 `toml:"step_height_m" range:"0.15,1"`
	SlopeLimitDeg float32 `toml:"slope_limit_deg" range:"10,70"`
	Health        int     `toml:"health" range:"1,255"`
}

// Movement is how players accelerate.
type Movement struct {
	WalkSpeedMps           float32 `toml:"walk_speed_mps" range:"0.1,20"`
	SprintSpeedMps         float32 `toml:"sprint_speed_mps" range:"0.1,20"`
	GroundAccelerationMps2 float32 `toml:"ground_acceleration_mps2" range:"1,2000"`
	AirAccelerationMps2    float32 `toml:"air_acceleration_mps2" range:"0,2000"`
	JumpSpeedMps           float32 `toml:"jump_speed_mps" range:"0,30"`
	GravityMps2            float32 `toml:"gravity_mps2" range:"1,100"`
	FallSpeedLimitMps      float32 `toml:"fall_speed_limit_mps" range:"1,100"`
}

// Weapon is a hitscan gun.
type Weapon struct {
	Damage          int     `toml:"damage" range:"0,255"`
	RangeM          float32 `toml:"range_m" range:"1,2000"`
	RoundsPerMinute float32 `toml:"rounds_per_minute" range:"15,3600"`
	Magazine        int     `toml:"magazine" range:"1,255"`
	ReloadS         float32 `toml:"reload_s" range:"0.05,60"`
	SpreadDeg       float32 `toml:"spread_deg" range:"0,30"`
}

// Match is what happens round a death.
type Match struct {
	RespawnS   float32 `toml:"respawn_s" range:"0,600"`
	KillDepthM float32 `toml:"kill_depth_m" range:"1,1000"`
}
