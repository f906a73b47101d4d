# Generated from core/rules by ./build.sh generate. Do not edit.
@tool
class_name SalientRules
extends "rules_file.gd"
## The rules of a match, for [member SalientGame.rules]. They are the same data as a rules file.

# Its default is no version, so that each saved file has one.
@export_storage var version: int = 0

@export_group("Match", "match_")
## How long a dead player waits.
@export_range(0, 600, 0.001, "suffix:s") var match_respawn_s: float = 3.0
## Whoever falls this far below the lowest point of the map dies.
@export_range(1, 1000, 0.001, "suffix:m") var match_kill_depth_m: float = 20.0
## Whether players can harm their own team, and what it has built or is driving.
@export var match_friendly_fire: bool = false
## How much of the time before their death a player is shown from the killer's view, or 0 for none. It is cut to one second less than respawn_s.
@export_range(0, 10, 0.001, "suffix:s") var match_kill_cam_s: float = 2.0
## Whether a player must leave their vehicle to take another seat.
@export var match_lock_seats: bool = false

@export_group("Interest", "interest_")
## How far a player sees. Aiming a weapon multiplies this by its aim_zoom, up to its range_m, within a view that is narrower by the same factor.
@export_range(1, 12000, 0.001, "suffix:m") var interest_range_m: float = 250.0
## The width of the view.
@export_range(10, 360, 0.001, "suffix:°") var interest_view_deg: float = 120.0
## What is added on each side of the view, for a turn that the server has not heard of.
@export_range(0, 180, 0.001, "suffix:°") var interest_turn_margin_deg: float = 20.0
## Within this distance it does not matter which way a player faces.
@export_range(0, 12000, 0.001, "suffix:m") var interest_all_round_m: float = 50.0
## How far footsteps carry through walls.
@export_range(3, 12000, 0.001, "suffix:m") var interest_footsteps_m: float = 15.0
## How far gunfire, engines and explosions carry through walls.
@export_range(0, 12000, 0.001, "suffix:m") var interest_noise_m: float = 45.0
## Whether launching a projectile at 40 m/s or more is such a noise.
@export var interest_launch_noise: bool = true
## How far gunfire and explosions are heard as a direction alone, or 0 for not at all.
@export_range(0, 12000, 0.001, "suffix:m") var interest_gunfire_m: float = 600.0
## Whether the level and smoke hide what is behind them. Without it, smoke hides only what is deep inside.
@export var interest_line_of_sight: bool = true

@export_group("Body", "body_")
## Half of a player's width, for collisions.
@export_range(0.1, 1, 0.001, "suffix:m") var body_radius_m: float = 0.35
## The tallest ledge that walking climbs. A low stance climbs at most its height less twice the radius.
@export_range(0.15, 1, 0.001, "suffix:m") var body_step_height_m: float = 0.4
## Steeper ground is a wall.
@export_range(10, 70, 0.001, "suffix:°") var body_slope_limit_deg: float = 46.0
## What a life starts with.
@export_range(1, 255, 1) var body_health: int = 100
## What a bullet's damage is multiplied by in a hitbox of the head.
@export_range(0, 100, 0.001) var body_head_factor: float = 2.5
## What it is multiplied by in the torso.
@export_range(0, 100, 0.001) var body_torso_factor: float = 1.0
## What it is multiplied by in an arm or a leg.
@export_range(0, 100, 0.001) var body_limb_factor: float = 0.7
## How near a door or a vehicle must be to the eyes, for the use key.
@export_range(0.5, 5, 0.001, "suffix:m") var body_reach_m: float = 2.0
## How far leaning moves the eye to the side, or 0 for no leaning.
@export_range(0, 0.8, 0.001, "suffix:m") var body_lean_m: float = 0.4
## How long that takes.
@export_range(0.02, 0.25, 0.001, "suffix:s") var body_lean_s: float = 0.2

@export_group("Movement", "movement_")
## The speed on foot.
@export_range(0.1, 20, 0.001, "suffix:m/s") var movement_walk_speed_mps: float = 4.5
## The speed while sprinting.
@export_range(0.1, 20, 0.001, "suffix:m/s") var movement_sprint_speed_mps: float = 6.5
## The speed on a ladder.
@export_range(0.5, 10, 0.001, "suffix:m/s") var movement_ladder_speed_mps: float = 2.5
## How fast a player speeds up, turns and stops on the ground.
@export_range(1, 2000, 0.001, "suffix:m/s²") var movement_ground_acceleration_mps2: float = 50.0
## How fast a player steers in the air.
@export_range(0, 2000, 0.001, "suffix:m/s²") var movement_air_acceleration_mps2: float = 8.0
## The upward speed at the start of a jump.
@export_range(0, 30, 0.001, "suffix:m/s") var movement_jump_speed_mps: float = 5.5
## The downward acceleration.
@export_range(1, 100, 0.001, "suffix:m/s²") var movement_gravity_mps2: float = 18.0
## The fastest that a player falls.
@export_range(1, 100, 0.001, "suffix:m/s") var movement_fall_speed_limit_mps: float = 55.0
## Landing does no harm up to this speed.
@export_range(0, 200, 0.001, "suffix:m/s") var movement_safe_fall_mps: float = 11.5
## Landing at this speed takes all health.
@export_range(1, 201, 0.001, "suffix:m/s") var movement_lethal_fall_mps: float = 21.0
## How fast the body's height changes between stances.
@export_range(0.6, 100, 0.001, "suffix:m/s") var movement_stance_speed_mps: float = 4.0
## How fast two players in one place drift apart. With 0 they pass through each other freely.
@export_range(0, 10, 0.001, "suffix:m/s") var movement_push_speed_mps: float = 3.0

@export_group("Water", "water_")
## What the walking speed is multiplied by in the deepest water that can be waded.
@export_range(0.05, 1, 0.001) var water_wade_speed_factor: float = 0.45
## The speed of swimming, in any direction.
@export_range(0.1, 20, 0.001, "suffix:m/s") var water_swim_speed_mps: float = 2.2
## The highest bank, over the surface, that a swimmer can jump onto.
@export_range(0, 3, 0.001, "suffix:m") var water_climb_out_m: float = 0.7
## How long a player can keep their eyes under water unharmed.
@export_range(0, 1000, 0.001, "suffix:s") var water_breath_s: float = 15.0
## The damage for each second after that.
@export_range(0, 255, 1) var water_drown_damage: int = 20

@export_group("Stand", "stand_")
## The body's height in this stance.
@export_range(0.3, 4, 0.001, "suffix:m") var stand_height_m: float = 1.8
## The camera and the muzzle, above the feet.
@export_range(0.1, 4, 0.001, "suffix:m") var stand_eye_height_m: float = 1.65
## What the walking speed is multiplied by.
@export_range(0, 1, 0.001) var stand_speed_factor: float = 1.0
## What a weapon's spread and recoil are multiplied by.
@export_range(0, 1, 0.001) var stand_spread_factor: float = 1.0
## Capsules, relative to the feet, that turn with the player.
@export var stand_hitboxes: Array[SalientHitbox] = _Data.entries(SalientHitbox, [
	{"from":[0,1.64,0],"radius_m":0.13,"to":[0,1.67,0],"zone":"head"},
	{"from":[0,1,0],"radius_m":0.23,"to":[0,1.3,0],"zone":"torso"},
	{"from":[-0.11,0.11,0],"radius_m":0.11,"to":[-0.11,0.8,0],"zone":"limb"},
	{"from":[0.11,0.11,0],"radius_m":0.11,"to":[0.11,0.8,0],"zone":"limb"},
	{"from":[-0.24,1.38,0],"radius_m":0.07,"to":[-0.1,1.35,-0.42],"zone":"limb"},
	{"from":[0.24,1.38,0],"radius_m":0.07,"to":[0.15,1.35,-0.35],"zone":"limb"},
])

@export_group("Crouch", "crouch_")
## The body's height in this stance.
@export_range(0.3, 4, 0.001, "suffix:m") var crouch_height_m: float = 1.25
## The camera and the muzzle, above the feet.
@export_range(0.1, 4, 0.001, "suffix:m") var crouch_eye_height_m: float = 1.1
## What the walking speed is multiplied by.
@export_range(0, 1, 0.001) var crouch_speed_factor: float = 0.55
## What a weapon's spread and recoil are multiplied by.
@export_range(0, 1, 0.001) var crouch_spread_factor: float = 0.7
## Capsules, relative to the feet, that turn with the player.
@export var crouch_hitboxes: Array[SalientHitbox] = _Data.entries(SalientHitbox, [
	{"from":[0,1.09,0],"radius_m":0.13,"to":[0,1.12,0],"zone":"head"},
	{"from":[0,0.45,0],"radius_m":0.23,"to":[0,0.75,0],"zone":"torso"},
	{"from":[-0.11,0.11,0.15],"radius_m":0.11,"to":[-0.11,0.35,-0.35],"zone":"limb"},
	{"from":[0.11,0.11,0.15],"radius_m":0.11,"to":[0.11,0.35,-0.35],"zone":"limb"},
	{"from":[-0.24,0.83,0],"radius_m":0.07,"to":[-0.1,0.8,-0.42],"zone":"limb"},
	{"from":[0.24,0.83,0],"radius_m":0.07,"to":[0.15,0.8,-0.35],"zone":"limb"},
])

@export_group("Prone", "prone_")
## The body's height in this stance.
@export_range(0.3, 4, 0.001, "suffix:m") var prone_height_m: float = 0.9
## The camera and the muzzle, above the feet.
@export_range(0.1, 4, 0.001, "suffix:m") var prone_eye_height_m: float = 0.4
## What the walking speed is multiplied by.
@export_range(0, 1, 0.001) var prone_speed_factor: float = 0.25
## What a weapon's spread and recoil are multiplied by.
@export_range(0, 1, 0.001) var prone_spread_factor: float = 0.4
## Capsules, relative to the feet, that turn with the player.
@export var prone_hitboxes: Array[SalientHitbox] = _Data.entries(SalientHitbox, [
	{"from":[0,0.35,-0.15],"radius_m":0.13,"to":[0,0.38,-0.15],"zone":"head"},
	{"from":[0,0.2,0.15],"radius_m":0.2,"to":[0,0.18,0.5],"zone":"torso"},
	{"from":[-0.11,0.11,0.7],"radius_m":0.11,"to":[-0.11,0.11,1.35],"zone":"limb"},
	{"from":[0.11,0.11,0.7],"radius_m":0.11,"to":[0.11,0.11,1.35],"zone":"limb"},
	{"from":[-0.24,0.15,0],"radius_m":0.07,"to":[-0.1,0.15,-0.42],"zone":"limb"},
	{"from":[0.24,0.15,0],"radius_m":0.07,"to":[0.15,0.15,-0.35],"zone":"limb"},
])

@export_group("")
## Anything that a player holds and fires: a gun, something to throw, or something to build.
@export var weapons: Array[SalientWeapon] = _Data.entries(SalientWeapon, [
	{"aim_s":0.2,"aim_speed_factor":0.6,"aim_spread_deg":0.15,"aim_zoom":1.5,"automatic":true,"builds":"","burst_pause_s":0,"burst_rounds":1,"damage":30,"draw_s":0.5,"drop_mps2":9.81,"endless_ammo":false,"falloff_end_m":250,"falloff_factor":0.6,"falloff_start_m":60,"knockback_mps":0,"launches":"","magazine":30,"melee":false,"melee_width_m":0.6,"muzzle_speed_mps":0,"name":"rifle","pellet_spread_deg":3,"pellets":1,"penetration_m":0,"range_m":400,"recoil_recovery_dps":3.5,"recoil_side_deg":0.3,"recoil_up_deg":0.6,"reload_s":2.2,"rounds_per_minute":600,"spare_rounds":240,"spread_deg":1.2,"structure_damage":4},
	{"aim_s":0.15,"aim_speed_factor":0.8,"aim_spread_deg":0.4,"aim_zoom":1.2,"automatic":true,"builds":"","burst_pause_s":0,"burst_rounds":1,"damage":22,"draw_s":0.35,"drop_mps2":9.81,"endless_ammo":false,"falloff_end_m":70,"falloff_factor":0.45,"falloff_start_m":15,"knockback_mps":0,"launches":"","magazine":32,"melee":false,"melee_width_m":0.6,"muzzle_speed_mps":0,"name":"submachine_gun","pellet_spread_deg":3,"pellets":1,"penetration_m":0,"range_m":200,"recoil_recovery_dps":3.5,"recoil_side_deg":0.3,"recoil_up_deg":0.4,"reload_s":1.8,"rounds_per_minute":900,"spare_rounds":288,"spread_deg":1,"structure_damage":2},
	{"aim_s":0.4,"aim_speed_factor":0.4,"aim_spread_deg":0.3,"aim_zoom":1.5,"automatic":true,"builds":"","burst_pause_s":0,"burst_rounds":1,"damage":34,"draw_s":0.9,"drop_mps2":9.81,"endless_ammo":false,"falloff_end_m":250,"falloff_factor":0.6,"falloff_start_m":60,"knockback_mps":0,"launches":"","magazine":100,"melee":false,"melee_width_m":0.6,"muzzle_speed_mps":0,"name":"machine_gun","pellet_spread_deg":3,"pellets":1,"penetration_m":0.4,"range_m":600,"recoil_recovery_dps":3.5,"recoil_side_deg":0.5,"recoil_up_deg":0.7,"reload_s":5,"rounds_per_minute":720,"spare_rounds":300,"spread_deg":2.5,"structure_damage":10},
	{"aim_s":0.35,"aim_speed_factor":0.4,"aim_spread_deg":0.02,"aim_zoom":5,"automatic":false,"builds":"","burst_pause_s":0,"burst_rounds":1,"damage":85,"draw_s":0.7,"drop_mps2":9.81,"endless_ammo":false,"falloff_end_m":1000,"falloff_factor":0.8,"falloff_start_m":300,"knockback_mps":0,"launches":"","magazine":5,"melee":false,"melee_width_m":0.6,"muzzle_speed_mps":800,"name":"sniper_rifle","pellet_spread_deg":3,"pellets":1,"penetration_m":0.5,"range_m":1000,"recoil_recovery_dps":3.5,"recoil_side_deg":0.3,"recoil_up_deg":3,"reload_s":3.2,"rounds_per_minute":45,"spare_rounds":40,"spread_deg":3,"structure_damage":15},
	{"aim_s":0.2,"aim_speed_factor":0.6,"aim_spread_deg":0.15,"aim_zoom":1,"automatic":false,"builds":"","burst_pause_s":0,"burst_rounds":1,"damage":30,"draw_s":0.3,"drop_mps2":9.81,"endless_ammo":false,"falloff_end_m":250,"falloff_factor":0.6,"falloff_start_m":60,"knockback_mps":0,"launches":"grenade","magazine":1,"melee":false,"melee_width_m":0.6,"muzzle_speed_mps":0,"name":"grenade","pellet_spread_deg":3,"pellets":1,"penetration_m":0,"range_m":400,"recoil_recovery_dps":3.5,"recoil_side_deg":0,"recoil_up_deg":0,"reload_s":0.8,"rounds_per_minute":60,"spare_rounds":1,"spread_deg":1.2,"structure_damage":4},
	{"aim_s":0.4,"aim_speed_factor":0.6,"aim_spread_deg":0.15,"aim_zoom":1.5,"automatic":false,"builds":"","burst_pause_s":0,"burst_rounds":1,"damage":30,"draw_s":0.9,"drop_mps2":9.81,"endless_ammo":false,"falloff_end_m":250,"falloff_factor":0.6,"falloff_start_m":60,"knockback_mps":0,"launches":"rocket","magazine":1,"melee":false,"melee_width_m":0.6,"muzzle_speed_mps":0,"name":"rocket_launcher","pellet_spread_deg":3,"pellets":1,"penetration_m":0,"range_m":400,"recoil_recovery_dps":3.5,"recoil_side_deg":0.3,"recoil_up_deg":4,"reload_s":3,"rounds_per_minute":60,"spare_rounds":2,"spread_deg":1.2,"structure_damage":4},
	{"aim_s":0.2,"aim_speed_factor":0.6,"aim_spread_deg":0.15,"aim_zoom":1,"automatic":false,"builds":"sandbags","burst_pause_s":0,"burst_rounds":1,"damage":30,"draw_s":0.3,"drop_mps2":9.81,"endless_ammo":false,"falloff_end_m":250,"falloff_factor":0.6,"falloff_start_m":60,"knockback_mps":0,"launches":"","magazine":3,"melee":false,"melee_width_m":0.6,"muzzle_speed_mps":0,"name":"sandbags","pellet_spread_deg":3,"pellets":1,"penetration_m":0,"range_m":400,"recoil_recovery_dps":3.5,"recoil_side_deg":0.3,"recoil_up_deg":0.6,"reload_s":2.2,"rounds_per_minute":60,"spare_rounds":0,"spread_deg":1.2,"structure_damage":4},
	{"aim_s":0.2,"aim_speed_factor":0.6,"aim_spread_deg":0.15,"aim_zoom":1,"automatic":false,"builds":"spawn_point","burst_pause_s":0,"burst_rounds":1,"damage":30,"draw_s":0.5,"drop_mps2":9.81,"endless_ammo":false,"falloff_end_m":250,"falloff_factor":0.6,"falloff_start_m":60,"knockback_mps":0,"launches":"","magazine":1,"melee":false,"melee_width_m":0.6,"muzzle_speed_mps":0,"name":"spawn_point","pellet_spread_deg":3,"pellets":1,"penetration_m":0,"range_m":400,"recoil_recovery_dps":3.5,"recoil_side_deg":0.3,"recoil_up_deg":0.6,"reload_s":2.2,"rounds_per_minute":60,"spare_rounds":0,"spread_deg":1.2,"structure_damage":4},
	{"aim_s":0.2,"aim_speed_factor":0.6,"aim_spread_deg":0.2,"aim_zoom":1.2,"automatic":false,"builds":"","burst_pause_s":0,"burst_rounds":1,"damage":14,"draw_s":0.5,"drop_mps2":9.81,"endless_ammo":false,"falloff_end_m":35,"falloff_factor":0.3,"falloff_start_m":8,"knockback_mps":0,"launches":"","magazine":6,"melee":false,"melee_width_m":0.6,"muzzle_speed_mps":0,"name":"shotgun","pellet_spread_deg":3,"pellets":9,"penetration_m":0,"range_m":60,"recoil_recovery_dps":8,"recoil_side_deg":1,"recoil_up_deg":4,"reload_s":3,"rounds_per_minute":70,"spare_rounds":36,"spread_deg":0.8,"structure_damage":2},
	{"aim_s":0.2,"aim_speed_factor":0.6,"aim_spread_deg":0.1,"aim_zoom":1.5,"automatic":false,"builds":"","burst_pause_s":0.25,"burst_rounds":3,"damage":28,"draw_s":0.5,"drop_mps2":9.81,"endless_ammo":false,"falloff_end_m":250,"falloff_factor":0.6,"falloff_start_m":60,"knockback_mps":0,"launches":"","magazine":30,"melee":false,"melee_width_m":0.6,"muzzle_speed_mps":0,"name":"burst_rifle","pellet_spread_deg":3,"pellets":1,"penetration_m":0.25,"range_m":400,"recoil_recovery_dps":3.5,"recoil_side_deg":0.2,"recoil_up_deg":0.45,"reload_s":2.2,"rounds_per_minute":900,"spare_rounds":240,"spread_deg":1,"structure_damage":4},
	{"aim_s":0.2,"aim_speed_factor":1,"aim_spread_deg":0,"aim_zoom":1,"automatic":true,"builds":"","burst_pause_s":0,"burst_rounds":1,"damage":55,"draw_s":0.25,"drop_mps2":9.81,"endless_ammo":false,"falloff_end_m":250,"falloff_factor":0.6,"falloff_start_m":60,"knockback_mps":2,"launches":"","magazine":30,"melee":true,"melee_width_m":0.6,"muzzle_speed_mps":0,"name":"knife","pellet_spread_deg":3,"pellets":1,"penetration_m":0,"range_m":1.8,"recoil_recovery_dps":3.5,"recoil_side_deg":0,"recoil_up_deg":0,"reload_s":2.2,"rounds_per_minute":100,"spare_rounds":240,"spread_deg":0,"structure_damage":5},
	{"aim_s":0.2,"aim_speed_factor":0.6,"aim_spread_deg":0.15,"aim_zoom":1,"automatic":false,"builds":"","burst_pause_s":0,"burst_rounds":1,"damage":30,"draw_s":0.3,"drop_mps2":9.81,"endless_ammo":false,"falloff_end_m":250,"falloff_factor":0.6,"falloff_start_m":60,"knockback_mps":0,"launches":"smoke_grenade","magazine":1,"melee":false,"melee_width_m":0.6,"muzzle_speed_mps":0,"name":"smoke_grenade","pellet_spread_deg":3,"pellets":1,"penetration_m":0,"range_m":400,"recoil_recovery_dps":3.5,"recoil_side_deg":0,"recoil_up_deg":0,"reload_s":0.8,"rounds_per_minute":60,"spare_rounds":1,"spread_deg":1.2,"structure_damage":4},
	{"aim_s":0.2,"aim_speed_factor":0.6,"aim_spread_deg":0.1,"aim_zoom":3,"automatic":false,"builds":"","burst_pause_s":0,"burst_rounds":1,"damage":30,"draw_s":0.4,"drop_mps2":9.81,"endless_ammo":false,"falloff_end_m":250,"falloff_factor":0.6,"falloff_start_m":60,"knockback_mps":0,"launches":"shell","magazine":1,"melee":false,"melee_width_m":0.6,"muzzle_speed_mps":0,"name":"tank_cannon","pellet_spread_deg":3,"pellets":1,"penetration_m":0,"range_m":400,"recoil_recovery_dps":3.5,"recoil_side_deg":0.3,"recoil_up_deg":1.5,"reload_s":4,"rounds_per_minute":60,"spare_rounds":29,"spread_deg":0.1,"structure_damage":4},
	{"aim_s":0.2,"aim_speed_factor":0.6,"aim_spread_deg":0.35,"aim_zoom":3,"automatic":true,"builds":"","burst_pause_s":0,"burst_rounds":1,"damage":34,"draw_s":0.4,"drop_mps2":9.81,"endless_ammo":false,"falloff_end_m":250,"falloff_factor":0.6,"falloff_start_m":60,"knockback_mps":0,"launches":"","magazine":150,"melee":false,"melee_width_m":0.6,"muzzle_speed_mps":0,"name":"coaxial_gun","pellet_spread_deg":3,"pellets":1,"penetration_m":0,"range_m":600,"recoil_recovery_dps":3.5,"recoil_side_deg":0,"recoil_up_deg":0,"reload_s":5,"rounds_per_minute":600,"spare_rounds":1050,"spread_deg":0.35,"structure_damage":10},
	{"aim_s":0.2,"aim_speed_factor":0.6,"aim_spread_deg":0.3,"aim_zoom":1.5,"automatic":true,"builds":"","burst_pause_s":0,"burst_rounds":1,"damage":34,"draw_s":0.5,"drop_mps2":9.81,"endless_ammo":true,"falloff_end_m":250,"falloff_factor":0.6,"falloff_start_m":60,"knockback_mps":0,"launches":"","magazine":200,"melee":false,"melee_width_m":0.6,"muzzle_speed_mps":0,"name":"mounted_gun","pellet_spread_deg":3,"pellets":1,"penetration_m":0,"range_m":600,"recoil_recovery_dps":3.5,"recoil_side_deg":0.15,"recoil_up_deg":0.2,"reload_s":6,"rounds_per_minute":720,"spare_rounds":240,"spread_deg":0.6,"structure_damage":10},
])
## A grenade or a rocket.
@export var projectiles: Array[SalientProjectile] = _Data.entries(SalientProjectile, [
	{"blast_m":7,"bounce":0.35,"damage":160,"fuse_s":3,"gravity_factor":0.7,"impact":false,"inherit_factor":1,"knockback_mps":0,"lag_compensated":true,"name":"grenade","radius_m":0.06,"self_damage_factor":1,"slide":0.7,"smoke_m":0,"smoke_s":25,"speed_mps":20,"structure_damage":250},
	{"blast_m":4.5,"bounce":0.35,"damage":150,"fuse_s":6,"gravity_factor":0.15,"impact":true,"inherit_factor":0,"knockback_mps":8,"lag_compensated":true,"name":"rocket","radius_m":0.08,"self_damage_factor":1,"slide":0.7,"smoke_m":0,"smoke_s":25,"speed_mps":70,"structure_damage":700},
	{"blast_m":7,"bounce":0.35,"damage":0,"fuse_s":2,"gravity_factor":0.7,"impact":false,"inherit_factor":1,"knockback_mps":0,"lag_compensated":true,"name":"smoke_grenade","radius_m":0.06,"self_damage_factor":1,"slide":0.7,"smoke_m":8,"smoke_s":25,"speed_mps":20,"structure_damage":0},
	{"blast_m":5,"bounce":0.35,"damage":200,"fuse_s":6,"gravity_factor":0.3,"impact":true,"inherit_factor":1,"knockback_mps":0,"lag_compensated":true,"name":"shell","radius_m":0.06,"self_damage_factor":1,"slide":0.7,"smoke_m":0,"smoke_s":25,"speed_mps":250,"structure_damage":900},
])
## A solid box that a player puts down.
@export var buildables: Array[SalientBuildable] = _Data.entries(SalientBuildable, [
	{"health":500,"lifetime_s":120,"limit":3,"name":"sandbags","size_m":[2,1,0.5],"spawns":false},
	{"health":200,"lifetime_s":120,"limit":1,"name":"spawn_point","size_m":[0.6,0.9,0.6],"spawns":true},
])
## One convex hull on sprung wheels, or on a fixed mount.
@export var vehicles: Array[SalientVehicle] = _Data.entries(SalientVehicle, [
	{"abandon_s":45,"armour_bottom":0,"armour_front":0,"armour_rear":0,"armour_side":0,"armour_top":0,"brake_force_n":16000,"crash_damage":20,"damping":0.6,"enclosed_seats":[],"engine_force_n":10000,"explodes_as":"grenade","fixed":false,"grip":0.9,"health":700,"hull":[[-0.9,-0.2,-1.6],[0.9,-0.2,-1.6],[-0.9,-0.2,1.7],[0.9,-0.2,1.7],[-0.9,0.15,-1.9],[0.9,0.15,-1.9],[-0.9,0.15,1.9],[0.9,0.15,1.9],[-0.9,0.45,-1.7],[0.9,0.45,-1.7],[-0.9,0.45,1.9],[0.9,0.45,1.9]],"mass_kg":1200,"name":"jeep","run_over_damage":20,"safe_impact_mps":5,"seats":[[-0.42,0,-0.1],[0.42,0,-0.1],[-0.42,0,1.05],[0.42,0,1.05]],"spring_hz":1.6,"steer_deg":32,"suspension_m":0.75,"top_speed_mps":18,"tracked":false,"turn_dps":45,"turrets":[],"wheels":[[-0.8,0,-1.25],[0.8,0,-1.25],[-0.8,0,1.25],[0.8,0,1.25]],"wreck_s":12},
	{"abandon_s":45,"armour_bottom":0,"armour_front":0,"armour_rear":0,"armour_side":0,"armour_top":0,"brake_force_n":50000,"crash_damage":20,"damping":0.6,"enclosed_seats":[],"engine_force_n":32000,"explodes_as":"grenade","fixed":false,"grip":0.9,"health":1400,"hull":[[-1.2,-0.3,-2.6],[1.2,-0.3,-2.6],[-1.2,-0.3,2.7],[1.2,-0.3,2.7],[-1.2,0.2,-3],[1.2,0.2,-3],[-1.2,0.2,3],[1.2,0.2,3],[-1.2,0.7,-2.8],[1.2,0.7,-2.8],[-1.2,0.7,3],[1.2,0.7,3]],"mass_kg":4500,"name":"truck","run_over_damage":20,"safe_impact_mps":5,"seats":[[-0.55,0.25,-1.5],[0.55,0.25,-1.5],[-0.6,0.25,0],[0.6,0.25,0],[-0.6,0.25,1.1],[0.6,0.25,1.1],[-0.6,0.25,2.2],[0.6,0.25,2.2]],"spring_hz":1.6,"steer_deg":32,"suspension_m":0.95,"top_speed_mps":14,"tracked":false,"turn_dps":45,"turrets":[],"wheels":[[-1.1,0,-2],[1.1,0,-2],[-1.1,0,1.9],[1.1,0,1.9]],"wreck_s":12},
	{"abandon_s":90,"armour_bottom":100,"armour_front":450,"armour_rear":100,"armour_side":300,"armour_top":150,"brake_force_n":420000,"crash_damage":2,"damping":0.8,"enclosed_seats":[0,1],"engine_force_n":280000,"explodes_as":"shell","fixed":false,"grip":1.1,"health":1200,"hull":[[-1.6,-0.55,-2.4],[1.6,-0.55,-2.4],[-1.6,-0.55,2.5],[1.6,-0.55,2.5],[-1.6,0.05,-3],[1.6,0.05,-3],[-1.6,0.05,3],[1.6,0.05,3],[-1.6,0.55,-2.3],[1.6,0.55,-2.3],[-1.6,0.55,2.8],[1.6,0.55,2.8]],"mass_kg":30000,"name":"tank","run_over_damage":50,"safe_impact_mps":3,"seats":[[-0.7,-0.35,-1.9],[0,0.1,0]],"spring_hz":1.8,"steer_deg":32,"suspension_m":1.2,"top_speed_mps":10,"tracked":true,"turn_dps":45,"turrets":[{"arc_deg":360,"barrel_radius_m":0.08,"down_deg":10,"elevate_dps":25,"facing_deg":0,"guns":[{"muzzle":[0,0,-3.8],"weapon":"tank_cannon"},{"muzzle":[0.17,0.1,-1.4],"weapon":"coaxial_gun"}],"hull":[[-1.1,-0.4,-1.1],[1.1,-0.4,-1.1],[-1.1,-0.4,1.4],[1.1,-0.4,1.4],[-0.9,0.45,-0.9],[0.9,0.45,-0.9],[-0.9,0.45,1.3],[0.9,0.45,1.3]],"pivot":[0,0.95,0],"seat":1,"traverse_dps":40,"up_deg":25}],"wheels":[[-1.35,0,-2.25],[1.35,0,-2.25],[-1.35,0,-0.75],[1.35,0,-0.75],[-1.35,0,0.75],[1.35,0,0.75],[-1.35,0,2.25],[1.35,0,2.25]],"wreck_s":45},
	{"abandon_s":45,"armour_bottom":0,"armour_front":20,"armour_rear":20,"armour_side":20,"armour_top":20,"brake_force_n":16000,"crash_damage":20,"damping":0.6,"enclosed_seats":[],"engine_force_n":10000,"explodes_as":"grenade","fixed":true,"grip":0.9,"health":600,"hull":[[-1,-0.4,-1],[1,-0.4,-1],[-1,-0.4,1],[1,-0.4,1],[-0.85,0.45,-0.85],[0.85,0.45,-0.85],[-0.85,0.45,0.85],[0.85,0.45,0.85]],"mass_kg":1200,"name":"machine_gun_nest","run_over_damage":20,"safe_impact_mps":5,"seats":[[0,-0.1,0]],"spring_hz":1.6,"steer_deg":32,"suspension_m":0.75,"top_speed_mps":18,"tracked":false,"turn_dps":45,"turrets":[{"arc_deg":120,"barrel_radius_m":0.03,"down_deg":20,"elevate_dps":120,"facing_deg":0,"guns":[{"muzzle":[0,0,-1.3],"weapon":"mounted_gun"}],"hull":[],"pivot":[0,0.85,0],"seat":0,"traverse_dps":180,"up_deg":30}],"wheels":[],"wreck_s":60},
])
## What a player spawns with. Players start with the first.
@export var loadouts: Array[SalientLoadout] = _Data.entries(SalientLoadout, [
	{"name":"rifleman","weapons":["rifle","grenade","sandbags"]},
	{"name":"assault","weapons":["submachine_gun","grenade","spawn_point"]},
	{"name":"gunner","weapons":["machine_gun","sandbags"]},
	{"name":"sniper","weapons":["sniper_rifle","submachine_gun"]},
	{"name":"anti_tank","weapons":["rifle","rocket_launcher"]},
	{"name":"medic","weapons":["burst_rifle","smoke_grenade","knife"]},
])
## What something is made of, for bullets and for effects.
@export var surfaces: Array[SalientSurface] = _Data.entries(SalientSurface, [
	{"name":"stone","resistance":12,"sheet_m":0,"words":[]},
	{"name":"wood","resistance":1,"sheet_m":0,"words":["wooden","plank","board","timber","log","bark","trunk","crate","door","fence","parquet","plywood"]},
	{"name":"metal","resistance":30,"sheet_m":0,"words":["steel","iron","tin","aluminium","aluminum","grate","pipe","container","jeep","truck","tank"]},
	{"name":"dirt","resistance":4,"sheet_m":0,"words":["earth","soil","mud","ground","terrain","field","furrow","path","track"]},
	{"name":"grass","resistance":4,"sheet_m":0,"words":["lawn","meadow","moss","turf","wheat","stubble"]},
	{"name":"sand","resistance":5,"sheet_m":0,"words":["sandbag","nest","beach","gravel","snow"]},
	{"name":"plaster","resistance":2,"sheet_m":0,"words":["drywall","stucco"]},
	{"name":"glass","resistance":1.5,"sheet_m":0.01,"words":["window","pane"]},
	{"name":"foliage","resistance":0.1,"sheet_m":0,"words":["leaf","leaves","needle","hedge","bush","hay","straw","thatch","cloth","canvas","carpet"]},
	{"name":"water","resistance":0.5,"sheet_m":0,"words":[]},
])
## The tables under [code][game][/code] of a rules file, as TOML: the rules that a game declares in Go. A script's
## exports may be here too, but a value in the inspector takes their place.
@export_multiline var game_tables: String = ""


func _init() -> void:
	version = 2
