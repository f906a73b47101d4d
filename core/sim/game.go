package sim

import "github.com/salient-net/salient/core/sim/decl"

// A Game is what a game adds to the simulation, for one World. Package game builds it, and documents the hooks.
type Game struct {
	// Declaration has the Variants of each kind filled in.
	Declaration *decl.Game
	Hooks       Hooks
	// Values is what the hooks need of this world alone, such as their rules. World.Value returns each.
	Values []any
	// Twin makes another world like this one.
	Twin func() (*World, error)
}

// A Point is a named moment of the tick, at which hooks run.
type Point uint8

// The points. Hooks at one point run in the order of their declaration. BeforeMove and AfterMove run for many players
// at once, on workers. All other hooks run one at a time, in slot order.
const (
	// Spawned is for a player who has just begun a life, with their state at its initial values.
	Spawned Point = iota
	// Teleported is for a living player who has just been put somewhere else.
	Teleported
	// BeforeMove is for the match, then each entity, then each living player: before each of them moves.
	BeforeMove
	// AfterMove is for each living player, when everyone has moved and no weapon has fired yet.
	AfterMove
	// AfterWeapons is for each living player and then the match, when all have fired and no damage is dealt yet.
	AfterWeapons
	// Died is for a player or an entity that has just lost the last of its health.
	Died

	// Points is how many there are.
	Points = iota
)

var pointNames = [Points]string{"Spawned", "Teleported", "BeforeMove", "AfterMove", "AfterWeapons", "Died"}

func (p Point) String() string { return pointNames[p] }

// Hooks is a game's code, by when it runs.
type Hooks struct {
	Player [Points][]func(*PlayerStep)
	// Entity is indexed by kind.
	Entity  [decl.MaxKinds][Points][]func(*EntityStep)
	Match   [Points][]func(*Step)
	Trigger []func(*PlayerStep, TriggerContact)
	Damage  []func(*Step, *PendingDamage)
	Wound   []func(*Step, *PendingDamage)
	// KillCredit may be nil.
	KillCredit func(*Player) (attacker ID, weapon uint8)
	// Weapons is indexed like the rules' weapons, or is empty. An entry that is not nil takes the place of that
	// weapon's bullet or projectile, and reports whether the round is spent.
	Weapons []func(*PlayerStep, Muzzle) bool
}

// Declaration returns what the game has declared, which the caller must not change.
func (w *World) Declaration() *decl.Game { return w.game.Declaration }

// Value returns one of the Game's Values.
func (w *World) Value(index int) any { return w.game.Values[index] }

// Buttons returns every button of the engine and the game.
func (w *World) Buttons() Buttons { return w.buttons }
