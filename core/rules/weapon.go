package rules

import "github.com/salient-net/salient/core/common/textfile"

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
	Pellets           int     `toml:"pellets" range:"1,32"`
	PelletSpreadDeg   float32 `toml:"pellet_spread_deg" range:"0,30"`
	BurstRounds       int     `toml:"burst_rounds" range:"1,32"`
	BurstPauseS       float32 `toml:"burst_pause_s" range:"0,10"`
	KnockbackMps      float32 `toml:"knockback_mps" range:"0,50"`
	EndlessAmmo       bool    `toml:"endless_ammo"`
	Melee             bool    `toml:"melee"`
	MeleeWidthM       float32 `toml:"melee_width_m" range:"0,2"`
	MuzzleSpeedMps    float32 `toml:"muzzle_speed_mps" range:"0,2000"`
	DropMps2          float32 `toml:"drop_mps2" range:"0,100"`
	PenetrationM      float32 `toml:"penetration_m" range:"0,4"`
}

// Bottomless reports whether the weapon's magazine never empties.
func (w *Weapon) Bottomless() bool { return w.Melee || w.EndlessAmmo && w.ReloadS == 0 }

// FiresBullets reports whether the weapon is a gun. Any other ignores its keys for pellets, flight and penetration.
func (w *Weapon) FiresBullets() bool { return w.Launches == "" && w.Builds == "" && !w.Melee }

// Flies reports whether the weapon fires bullets that take time to fly.
func (w *Weapon) Flies() bool { return w.MuzzleSpeedMps > 0 && w.FiresBullets() }

// Projectile is a grenade or a rocket.
type Projectile struct {
	Named
	SpeedMps         float32 `toml:"speed_mps" range:"1,300"`
	RadiusM          float32 `toml:"radius_m" range:"0.02,0.1"`
	GravityFactor    float32 `toml:"gravity_factor" range:"0,4"`
	FuseS            float32 `toml:"fuse_s" range:"0.1,120"`
	Impact           bool    `toml:"impact"`
	Bounce           float32 `toml:"bounce" range:"0,1"`
	Slide            float32 `toml:"slide" range:"0,1"`
	Damage           int     `toml:"damage" range:"0,10000"`
	StructureDamage  int     `toml:"structure_damage" range:"0,60000"`
	BlastM           float32 `toml:"blast_m" range:"0.1,50"`
	KnockbackMps     float32 `toml:"knockback_mps" range:"0,50"`
	SelfDamageFactor float32 `toml:"self_damage_factor" range:"0,1"`
	InheritFactor    float32 `toml:"inherit_factor" range:"0,1"`
	LagCompensated   bool    `toml:"lag_compensated"`
	SmokeM           float32 `toml:"smoke_m" range:"0,30"`
	SmokeS           float32 `toml:"smoke_s" range:"1,600"`
}

// MaxFlightS is the longest that a bullet may take to fly its range.
const MaxFlightS = 20

func (r *Rules) checkWeapons() error {
	for i := range r.Weapons {
		if err := r.Weapons[i].check(); err != nil {
			return err
		}
	}
	return nil
}

func (w *Weapon) check() error {
	const maxMeleeM = 10
	path := "weapons." + w.Name + "."
	switch {
	case w.Launches != "" && w.Builds != "":
		return textfile.Errorf(path+"builds", "cannot be set along with launches")
	case w.Melee && (w.Launches != "" || w.Builds != ""):
		return textfile.Errorf(path+"melee", "cannot be set along with launches or builds")
	case w.FalloffEndM < w.FalloffStartM:
		return textfile.Errorf(path+"falloff_end_m", "is %v, and must be at least falloff_start_m, which is %v", w.FalloffEndM, w.FalloffStartM)
	case w.Melee && w.RangeM > maxMeleeM:
		return textfile.Errorf(path+"range_m", "is %v, and must be at most %d for melee, as it is the reach", w.RangeM, maxMeleeM)
	case w.Melee && w.MeleeWidthM > w.RangeM:
		return textfile.Errorf(path+"melee_width_m", "is %v, and must be at most range_m, which is %v", w.MeleeWidthM, w.RangeM)
	case w.Flies() && w.MuzzleSpeedMps < w.RangeM/MaxFlightS:
		return textfile.Errorf(path+"muzzle_speed_mps", "is %v, and must be 0, or at least %v to fly range_m within %d s",
			w.MuzzleSpeedMps, w.RangeM/MaxFlightS, MaxFlightS)
	}
	return nil
}
