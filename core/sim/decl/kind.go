package decl

import "github.com/salient-net/salient/core/geom"

// A Kind is the traits of one kind of entity.
type Kind struct {
	Name   string `json:"name"`
	Motion Motion `json:"motion,omitempty"`
	// Solid entities stop players, vehicles, projectiles and bullets. Any other stops bullets only if it has health.
	Solid      bool       `json:"solid,omitempty"`
	Visibility Visibility `json:"visibility,omitempty"`
	Prediction Prediction `json:"prediction,omitempty"`
	State      Layout     `json:"state"`
	// Variants is filled in for each match, as it may follow from the rules. The engine's kinds have none here: theirs
	// are in the rules and the map.
	Variants []Variant `json:"variants,omitempty"`
	// Engine marks the kinds that every game has.
	Engine bool `json:"engine,omitempty"`
}

// A Variant is one model of a kind of entity.
type Variant struct {
	Name string `json:"name"`
	// SizeM is that of its box.
	SizeM geom.Vec3 `json:"size_m"`
	// Health is zero for one that cannot be harmed, and LifetimeS for one that lasts.
	Health    int     `json:"health,omitempty"`
	LifetimeS float32 `json:"lifetime_s,omitempty"`
	// Bounce is the share of its speed into a surface that a Ballistic entity keeps, and Slide of that along it.
	Bounce float32 `json:"bounce,omitempty"`
	Slide  float32 `json:"slide,omitempty"`
	// SpawnPoint lets its team respawn beside it.
	SpawnPoint bool `json:"spawn_point,omitempty"`
}

// A Motion is how the engine moves an entity.
type Motion uint8

// The motions. A game's kinds can have the first three.
const (
	// Static entities stay where they are put.
	Static Motion = iota
	// Kinematic entities move by their velocity, and to wherever their hook puts them. Nothing stops them but a player
	// or a vehicle that a solid one would crush.
	Kinematic
	// Ballistic entities fall, bounce and come to rest.
	Ballistic
	// Fused is the flight of a grenade or a rocket, Wheeled is driving, and OnPath is a door's or a lift's travel.
	Fused
	Wheeled
	OnPath
)

// A Visibility says which clients are told of an entity that is in their range.
type Visibility uint8

// The visibilities. The owner and their team are told of all but the last two.
const (
	// Public entities are known to everyone.
	Public Visibility = iota
	// OnceSeen entities are known to another team from the time that one of its players has seen them.
	OnceSeen
	// InSight entities are known to an enemy only while that player could see them.
	InSight
	// TeamOnly entities are never known to an enemy.
	TeamOnly
	// OwnerOnly entities are known to their owner alone.
	OwnerOnly
	// ServerOnly entities are in no packet.
	ServerOnly
)

// A Prediction says which clients run an entity's motion and hooks ahead of the server. Those are sent its pose, and
// the fields that they may know, exactly.
type Prediction uint8

// The predictions.
const (
	// Unpredicted entities are run by the server alone.
	Unpredicted Prediction = iota
	// ByOwner is for what a player throws or steers.
	ByOwner
	// WhenNear is for what acts on whoever comes near, such as a jump pad or a moving platform.
	WhenNear
)

// The numbers of the engine's kinds. A game's take the free ones in order: 3, and then from 6.
const (
	Projectile   = 1
	Vehicle      = 2
	Destructible = 4
	Mover        = 5
)

// EngineKinds returns the Kinds of a game that has declared none.
func EngineKinds() []Kind {
	return []Kind{
		Projectile:   {Name: "projectile", Engine: true, Motion: Fused, Visibility: InSight, Prediction: ByOwner},
		Vehicle:      {Name: "vehicle", Engine: true, Motion: Wheeled, Solid: true, Prediction: WhenNear},
		Destructible: {Name: "destructible", Engine: true, Solid: true},
		Mover:        {Name: "mover", Engine: true, Motion: OnPath, Solid: true, Prediction: WhenNear},
	}
}

// Exists reports whether the entry of Game.Kinds is a kind.
func (k *Kind) Exists() bool { return k.Name != "" }

// Extrapolated reports whether clients move such entities by themselves, and need them only when their Epoch changes.
func (k *Kind) Extrapolated() bool { return k.Motion == Fused || k.Motion == OnPath }

// Interpolated reports whether such entities are sent as they move, and drawn between two snapshots.
func (k *Kind) Interpolated() bool { return k.Motion != Static && !k.Extrapolated() }

// Rewound reports whether lag compensation moves such entities back to where a player saw them.
func (k *Kind) Rewound() bool { return k.Interpolated() || k.Motion == OnPath }

// IsWall reports whether such entities separate their two sides, so that no hit counts on a part of a player that
// pokes through one. A vehicle does not, as its riders are inside it.
func (k *Kind) IsWall() bool { return k.Solid && !k.Interpolated() }
