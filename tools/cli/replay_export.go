package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

type replayExportCommand struct {
	replayFile
	Only []string `placeholder:"KIND" help:"List only these kinds of event, such as killed or chat, or the game's events of these names. The statistics count all."`
}

var (
	eventNames = map[sim.EventKind]string{
		sim.Shot: "shot", sim.Hit: "hit", sim.Killed: "killed", sim.Launched: "launched", sim.Built: "built", sim.Exploded: "exploded",
		sim.Destroyed: "destroyed", sim.TriggerEntered: "trigger_entered", sim.TriggerLeft: "trigger_left",
		sim.Pellet: "pellet", sim.Impact: "impact",
	}
	noteNames = map[replay.AnnotationKind]string{
		replay.Joined: "joined", replay.Left: "left", replay.Chat: "chat", replay.Message: "message", replay.Score: "score", replay.Ended: "ended",
		replay.Began: "began",
	}
)

// gameEventKind is the kind of all of a game's own events, so that their names cannot clash with the engine's.
const gameEventKind = "game"

// checkOnly refuses a kind that the replay cannot have.
func (x *replayExportCommand) checkOnly(d *decl.Game) error {
	known := slices.Concat(slices.Sorted(maps.Values(eventNames)), slices.Sorted(maps.Values(noteNames)), []string{gameEventKind})
	for i := range d.Events {
		known = append(known, d.Events[i].Path())
	}
	for _, kind := range x.Only {
		if !slices.Contains(known, kind) {
			return fmt.Errorf("--only has %q, and the kinds of event are %s", kind, strings.Join(known, ", "))
		}
	}
	return nil
}

type exportedEvent struct {
	Tick    int       `json:"tick"`
	Seconds float64   `json:"seconds"`
	Kind    string    `json:"kind"`
	Player  sim.ID    `json:"player,omitempty"`
	Target  sim.ID    `json:"target,omitempty"`
	Team    sim.Team  `json:"team,omitempty"`
	Name    string    `json:"name,omitempty"`
	Text    string    `json:"text,omitempty"`
	Data    []byte    `json:"data,omitempty"`
	Amount  int       `json:"amount,omitempty"`
	Zone    string    `json:"zone,omitempty"`
	At      []float64 `json:"at,omitempty"`
	To      []float64 `json:"to,omitempty"`
	RadiusM float64   `json:"radius_m,omitempty"`
	Weapon  string    `json:"weapon,omitempty"`
	Cause   string    `json:"cause,omitempty"`
	// Entity and Arguments are for a game's events. Player is then the owner of the Entity that emitted it.
	Entity    sim.ID         `json:"entity,omitempty"`
	Arguments map[string]any `json:"arguments,omitempty"`
}

// An exporter streams the events, as an hour has a million, and keeps only the statistics.
type exporter struct {
	out      *bufio.Writer
	only     []string
	reader   *replay.Reader
	cursor   *replay.Cursor
	triggers []level.Trigger
	origin   geom.Vec3d
	listed   int
	stats    matchStats
}

func (x *replayExportCommand) Run(c console) error {
	return x.read(func(r *replay.Reader, bytes int64) error {
		if err := x.checkOnly(r.Declaration); err != nil {
			return err
		}
		l, err := r.Level()
		if err != nil {
			return err
		}
		e := &exporter{out: bufio.NewWriter(c.stdout), only: x.Only, reader: r, triggers: l.Fixtures().Triggers, origin: l.Origin()}
		e.cursor, err = r.Seek(r.First())
		if err != nil {
			return err
		}
		e.print(`{"match":`, describeReplay(r, bytes))
		fmt.Fprint(e.out, ",\n\"events\":[")
		// If the file is damaged, the events before the damage are still exported as complete JSON.
		if err = e.cursor.Advance(r.Last(), e.take); err == nil {
			err = r.Damage()
		}
		e.print("],\n\"players\":", e.stats.rows(r))
		e.print(",\n\"teams\":", e.stats.teams(r.Teams.Count()))
		fmt.Fprintln(e.out, "}")
		if failure := e.out.Flush(); failure != nil {
			return failure
		}
		return err
	})
}

// print writes a prefix and a value as JSON. Write errors surface at the final Flush.
func (e *exporter) print(before string, value any) {
	text, _ := json.Marshal(value) // cannot fail for these types
	fmt.Fprintf(e.out, "%s%s", before, text)
}

func (e *exporter) list(event exportedEvent) {
	wanted := len(e.only) == 0 || slices.Contains(e.only, event.Kind) || event.Kind == gameEventKind && slices.Contains(e.only, event.Name)
	if event.Kind == "" || !wanted {
		return
	}
	event.Tick, event.Seconds = e.cursor.Tick(), math.Round(1000*e.reader.Duration(e.cursor.Tick()).Seconds())/1000
	e.listed++
	if e.listed == 1 {
		e.print("\n", event)
	} else {
		e.print(",\n", event)
	}
}

func (e *exporter) take(m *replay.Update) {
	e.stats.count(m, e.cursor.State())
	for _, n := range m.Annotations {
		event := exportedEvent{Kind: noteNames[n.Kind], Player: n.Player, Team: n.Team, Name: n.Name, Amount: n.Amount, Data: n.Data}
		if n.Kind == replay.Chat || n.Kind == replay.Joined {
			event.Text = n.Text()
			event.Data = nil
		}
		e.list(event)
	}
	snapshot, _ := e.cursor.Snapshots()
	for i := range m.Events {
		e.list(e.describe(&m.Events[i], snapshot))
	}
}

// metres returns a point in the level's own coordinates.
func (e *exporter) metres(p replay.Point) []float64 {
	axis := func(cm int32, originM float64) float64 { return (float64(cm) + 100*originM) / 100 }
	return []float64{axis(p.X, e.origin.X), axis(p.Y, e.origin.Y), axis(p.Z, e.origin.Z)}
}

func (e *exporter) describe(from *replay.Event, snapshot *replay.Snapshot) exportedEvent {
	event := exportedEvent{Kind: eventNames[from.Kind], Player: from.Actor, Target: from.Target, Amount: int(from.Damage), RadiusM: float64(from.RadiusCm) / 100}
	player := func(id sim.ID) *replay.Player {
		if at := slices.IndexFunc(snapshot.Players, func(p replay.Player) bool { return p.ID == id }); at >= 0 {
			return &snapshot.Players[at]
		}
		return nil
	}
	if from.From != (replay.Point{}) {
		event.At = e.metres(from.From)
	}
	if declared := e.reader.Declaration.Event(uint8(from.Kind)); declared != nil {
		return describeGameEvent(from, declared, event.At)
	}
	event.Weapon = e.reader.Catalog.WeaponName(from.Weapon)
	event.Cause = from.Cause.Name()
	if zones := rules.Zones(); from.Target.IsPlayer() && int(from.Zone) < len(zones) && (from.Kind == sim.Hit || from.Cause != 0) {
		event.Zone = zones[from.Zone]
	}
	switch from.Kind {
	case sim.Shot, sim.Pellet:
		event.To = e.metres(replay.Point{X: from.From.X + from.Path.X, Y: from.From.Y + from.Path.Y, Z: from.From.Z + from.Path.Z})
		if shooter := player(from.Actor); shooter != nil {
			event.Name = cmp.Or(event.Weapon, e.reader.Catalog.Weapons[shooter.Weapon].Name)
		}
	case sim.Killed:
		if victim := player(from.Target); victim != nil {
			event.At = e.metres(victim.Feet)
		}
	case sim.Destroyed:
		if at := slices.IndexFunc(snapshot.Entities, func(entity replay.Entity) bool { return entity.ID == from.Target }); at >= 0 {
			entity := &snapshot.Entities[at]
			if variants := e.reader.Catalog.Variants(entity.Kind); int(entity.Variant) < len(variants) {
				event.Name = variants[entity.Variant].Name
			}
		}
	case sim.TriggerEntered, sim.TriggerLeft:
		if int(from.Trigger) < len(e.triggers) {
			event.Name = e.triggers[from.Trigger].Name
		}
	default:
	}
	return event
}
