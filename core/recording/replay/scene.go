package replay

import (
	"iter"
	"slices"

	"github.com/salient-net/salient/core/internal/structlayout"
	"github.com/salient-net/salient/core/recording/internal/columns"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/schema"
)

// snapshotsTable is the stored name of the table that has a row for each snapshot.
const snapshotsTable = "Pictures"

// The rows of a segment's tables. Their Tick counts from the start of the match.
type (
	snapshotRow struct {
		tickRow
		Words [decl.MatchWords]uint32
	}
	playerRow struct {
		tickRow
		Player
	}
	entityRow struct {
		tickRow
		Entity
	}
	eventRow struct {
		tickRow
		// Index is the event's position within its tick.
		Index uint32 `column:"Place"`
		Event
	}
)

// The rows that have the same key are stored as one series.

func (r *snapshotRow) key() uint32 { return 0 }
func (r *playerRow) key() uint32   { return uint32(r.ID) }
func (r *entityRow) key() uint32   { return uint32(r.ID) }
func (r *eventRow) key() uint32    { return uint32(r.Kind)<<16 | uint32(r.Actor.Slot()) }

// A table holds rows of a struct that ends with a game's words. Each row is cut off after the last word that the game
// uses, so the others take no memory and no time, and a file cannot set them.
type table[T any] struct {
	name   string
	layout *structlayout.Layout
	key    func(*T) uint32
	memory []byte
	keys   []uint32
	// row is what all yields.
	row T
}

func (t *table[T]) len() int { return len(t.memory) / t.layout.Size }

func (t *table[T]) clear() {
	t.memory = t.memory[:0]
	t.keys = t.keys[:0]
}

func (t *table[T]) add(row *T) {
	t.row = *row // so that the caller's row does not escape to the heap
	t.memory = append(t.memory, structlayout.Own(&t.row)[:t.layout.Size]...)
	t.keys = append(t.keys, t.key(&t.row))
}

// all yields a copy of each row, which is valid until the next.
func (t *table[T]) all() iter.Seq2[int, *T] {
	return func(yield func(int, *T) bool) {
		clear(structlayout.Own(&t.row))
		for i := range t.len() {
			copy(structlayout.Own(&t.row), t.memory[i*t.layout.Size:][:t.layout.Size])
			if !yield(i, &t.row) {
				return
			}
		}
	}
}

func (t *table[T]) write(w *columns.Writer) {
	w.AddSeries(t.name, t.layout, t.memory, func(row int) uint32 { return t.keys[row] })
}

func (t *table[T]) read(b *columns.Block, limit int) {
	b.ReadRows(t.name, t.layout, limit, func(rows int) []byte {
		t.memory = make([]byte, rows*t.layout.Size)
		return t.memory
	})
}

// sceneLayouts are the layouts of a scene's tables in one game.
type sceneLayouts struct{ snapshots, players, entities, events *structlayout.Layout }

func layoutsOf(d *decl.Game, version schema.ReplayVersion) sceneLayouts {
	entityWords, eventWords := 0, 0
	for i := range d.Kinds {
		entityWords = max(entityWords, d.Kinds[i].State.Words())
	}
	for i := range d.Events {
		eventWords = max(eventWords, d.Events[i].Arguments.Words())
	}
	return sceneLayouts{
		cutAfterWords(structlayout.Of[snapshotRow](), d.Match.Words()), cutAfterWords(playerLayout(version), d.Player.Words()),
		cutAfterWords(structlayout.Of[entityRow](), entityWords), cutAfterWords(structlayout.Of[eventRow](), eventWords),
	}
}

func cutAfterWords(l *structlayout.Layout, words int) *structlayout.Layout {
	first := slices.IndexFunc(l.Fields, func(f structlayout.Field) bool { return f.Name == "Words[0]" })
	return &structlayout.Layout{Size: l.Fields[first].Offset + 4*words, Fields: l.Fields[:first+words]}
}

// A scene is the tables of a segment that say what to draw.
type scene struct {
	snapshots table[snapshotRow]
	players   table[playerRow]
	entities  table[entityRow]
	events    table[eventRow]
}

func newScene(l sceneLayouts) *scene {
	return &scene{
		table[snapshotRow]{name: snapshotsTable, layout: l.snapshots, key: (*snapshotRow).key},
		table[playerRow]{name: "Players", layout: l.players, key: (*playerRow).key},
		table[entityRow]{name: "Entities", layout: l.entities, key: (*entityRow).key},
		table[eventRow]{name: "Events", layout: l.events, key: (*eventRow).key},
	}
}

func (s *scene) addSnapshot(p *Snapshot) {
	at := tickRow{uint32(p.Tick)}
	s.snapshots.add(&snapshotRow{at, p.Words})
	for i := range p.Players {
		s.players.add(&playerRow{at, p.Players[i]})
	}
	for i := range p.Entities {
		s.entities.add(&entityRow{at, p.Entities[i]})
	}
}

func (s *scene) clear() {
	s.snapshots.clear()
	s.players.clear()
	s.entities.clear()
	s.events.clear()
}

func (s *scene) write(w *columns.Writer) {
	s.snapshots.write(w)
	s.players.write(w)
	s.entities.write(w)
	s.events.write(w)
}

func (s *scene) read(b *columns.Block) {
	s.snapshots.read(b, maxSnapshots)
	s.players.read(b, maxSnapshots*sim.MaxPlayers)
	s.entities.read(b, maxSnapshots*sim.MaxEntities)
	s.events.read(b, 2*maxTickRows)
}
