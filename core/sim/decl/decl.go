// Package decl is a game's declaration as plain data: its state, buttons, axes, events and kinds of entity. Snapshots,
// replays and the Godot library are driven by it, and need none of the game's code. Package game builds one from Go
// types. It knows nothing of frames or hooks.
package decl

import (
	"encoding/json"
	"fmt"

	"github.com/cespare/xxhash/v2"
)

// The limits of a declaration.
const (
	// PlayerWords, EntityWords, MatchWords and EventWords are how many words of 32 bits each has for a game's fields.
	PlayerWords = 64
	EntityWords = 12
	MatchWords  = 32
	EventWords  = 8

	// FirstButtonBit is the bit of a game's first button. The engine's own have the lower ones.
	FirstButtonBit = 11
	MaxButtons     = 32 - FirstButtonBit
	MaxAxes        = 4

	// FirstEvent is the number of a game's first event. The lower ones are the engine's.
	FirstEvent = 64
	MaxEvents  = 128

	// MaxKinds is one more than the highest number of a kind of entity, the engine's included.
	MaxKinds    = 64
	MaxVariants = 16

	// MaxNameBytes limits each name, and MaxBytes the whole declaration as JSON.
	MaxNameBytes = 64
	MaxBytes     = 256 << 10
)

// A Game is all that a game declares. Callers must not change one that they are handed.
type Game struct {
	Name string `json:"name"`
	// Version is raised by the game's authors when its hooks change what they do.
	Version int    `json:"version,omitempty"`
	Player  Layout `json:"player"`
	Match   Layout `json:"match"`
	// Buttons[i] has the bit FirstButtonBit+i.
	Buttons []Button `json:"buttons,omitempty"`
	Axes    []Axis   `json:"axes,omitempty"`
	// Events[i] has the number FirstEvent+i.
	Events []Event `json:"events,omitempty"`
	// Kinds is indexed by the number of the kind, and has the engine's too. Entry 0 is no kind.
	Kinds []Kind `json:"kinds"`
	Rules []Rule `json:"rules,omitempty"`
}

// A Rule is one key of a game's own rules.
type Rule struct {
	Table string `json:"table"`
	Key   string `json:"key"`
	// Type is Bool, Int64, Float64 or Vec3, or Name for text. With List it is that of each entry.
	Type Type `json:"type"`
	List bool `json:"list,omitempty"`
}

// Path returns the rule's key after its table, as in "dash.speed_mps".
func (r *Rule) Path() string { return path(r.Table, r.Key) }

// A Button is one of a game's own.
type Button struct {
	Name string `json:"name"`
	// OneShot buttons start something with each press, so the server never presses one in place of a lost input.
	OneShot bool `json:"one_shot,omitempty"`
	// Key is Godot's name for the key that it has until a project or a player binds another, such as "Q".
	Key string `json:"key,omitempty"`
	// Relayed buttons are told to the clients that predict other players, enemies included. No other is.
	Relayed bool `json:"relayed,omitempty"`
}

// An Axis is an analogue input from -1 to 1, beside the two that move the player.
type Axis struct {
	Name string `json:"name"`
	// The keys are as for a Button.
	NegativeKey string `json:"negative_key,omitempty"`
	PositiveKey string `json:"positive_key,omitempty"`
	// Relayed is as for a Button.
	Relayed bool `json:"relayed,omitempty"`
}

// An Event is something that a game's hooks report.
type Event struct {
	// Group is the mechanic that it belongs to, or empty.
	Group string `json:"group,omitempty"`
	Name  string `json:"name"`
	// Audience is relative to the player or the entity that emits it. For the match, Shown means everyone.
	Audience Audience `json:"audience"`
	// Predicted events are shown at once on the client that predicts them, and later confirmed or cancelled.
	Predicted bool   `json:"predicted,omitempty"`
	Arguments Layout `json:"arguments"`
}

// Path returns the event's name after that of its group, if it has one.
func (e *Event) Path() string { return path(e.Group, e.Name) }

func path(group, name string) string {
	if group == "" {
		return name
	}
	return group + "." + name
}

// An Audience is who may know a field or an event. Each includes the ones before it.
type Audience uint8

// The audiences.
const (
	// Server is in no packet.
	Server Audience = iota
	// Owner is the player whose state it is, or who owns the entity.
	Owner
	// Team adds the owner's teammates: for a field, those who are told of the player or the entity.
	Team
	// Shown adds all who are told of the player or the entity. A Shown event goes to those and the owner, and not to
	// distant teammates.
	Shown
	// Everyone is all who are in the match, wherever they are. Only an event can have it.
	Everyone
)

// ButtonBits returns a bit for each button that exists, the engine's included.
func (g *Game) ButtonBits() uint32 { return uint32(uint64(1)<<(FirstButtonBit+len(g.Buttons)) - 1) }

// OneShotBits returns a bit for each of the game's OneShot buttons.
func (g *Game) OneShotBits() (bits uint32) {
	for i := range g.Buttons {
		if g.Buttons[i].OneShot {
			bits |= 1 << (FirstButtonBit + i)
		}
	}
	return bits
}

// Event returns the game's event with a number, or nil.
func (g *Game) Event(number uint8) *Event {
	if at := int(number) - FirstEvent; at >= 0 && at < len(g.Events) {
		return &g.Events[at]
	}
	return nil
}

// JSON returns the form that Parse reads. The declaration must have passed Check.
func (g *Game) JSON() []byte {
	data, err := json.Marshal(g)
	if err != nil {
		panic(err)
	}
	return data
}

// Parse reads and checks a declaration from an untrusted source, such as a replay.
func Parse(data []byte) (*Game, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the game's declaration takes %d bytes; the limit is %d", len(data), MaxBytes)
	}
	g := new(Game)
	if err := json.Unmarshal(data, g); err != nil {
		return nil, fmt.Errorf("the game's declaration: %w", err)
	}
	return g, g.Check()
}

// Hash identifies the game, so that two never mistake each other. It leaves out what follows from the rules of a
// match, and the default keys.
func (g *Game) Hash() uint64 {
	bare := *g
	bare.Kinds = nil
	for _, kind := range g.Kinds {
		kind.Variants = nil
		bare.Kinds = append(bare.Kinds, kind)
	}
	bare.Buttons = nil
	for _, button := range g.Buttons {
		button.Key = ""
		bare.Buttons = append(bare.Buttons, button)
	}
	bare.Axes = nil
	for _, axis := range g.Axes {
		bare.Axes = append(bare.Axes, Axis{Name: axis.Name, Relayed: axis.Relayed})
	}
	return xxhash.Sum64(bare.JSON())
}
