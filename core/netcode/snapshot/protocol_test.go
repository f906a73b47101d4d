package snapshot

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// The names of these tests must not match what docs/tutorials/adding-a-mechanic.md runs, as its copy has no docs.

func requireOnPage(t *testing.T, paragraph string) {
	t.Helper()
	page, err := os.ReadFile("../../../docs/reference/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(strings.ReplaceAll(string(page), "\r", "")+"\n", "\n\n"+paragraph+"\n") {
		t.Errorf("docs/reference/protocol.md should have:\n\n%s", paragraph)
	}
}

func typeAt(in reflect.Type, offset uintptr) reflect.Kind {
	switch in.Kind() {
	case reflect.Array:
		return typeAt(in.Elem(), offset%in.Elem().Size())
	case reflect.Struct:
		for f := range in.Fields() {
			if offset < f.Offset+f.Type.Size() {
				return typeAt(f.Type, offset-f.Offset)
			}
		}
	default:
	}
	return in.Kind()
}

func listFields[T any](what string, all fields[T]) string {
	list := "| index | " + what + " field | type |\n|---|---|---|\n"
	for i := 0; i < len(all); i += all[i].count {
		index, name := fmt.Sprint(i), "`"+all[i].name+"`"
		if last := i + all[i].count - 1; last > i {
			index = fmt.Sprint(i, " to ", last)
			name = name + " to `" + all[last].name + "`"
		}
		list += fmt.Sprintf("| %s | %s | %v |\n", index, name, typeAt(reflect.TypeFor[T](), all[i].offset))
	}
	return list
}

func listColumns[T any](what string, k *codec[T]) string {
	list := "| index | " + what + " column | form | bits | order | rate | context |\n|---|---|---|---|---|---|---|\n"
	for i, c := range k.columns {
		form := map[formKind]string{formLowBits: "low", formNonZero: "flag", formTopBits: "top", formGrid: fmt.Sprint("grid ", c.form.grid)}[c.form.kind]
		order := fmt.Sprint(c.change.order)
		switch {
		case c.change.byDifference:
			order = "rare, change"
		case c.change.isHint:
			order = "rare, hint"
		case c.change.rare:
			order = "rare"
		case c.change.grows:
			order += "+"
		}
		if c.change.coarseBits > 0 {
			order += fmt.Sprint(", loose ", c.change.coarseBits)
		}
		var rate, context string
		if i >= k.rare {
			motion := k.motion[i-k.rare]
			if motion.gate != 0 {
				order += ", gated"
			}
			if motion.canBeZero != 0 {
				order += fmt.Sprint(", zero with ", motion.zeroWhile)
			}
			if motion.rateScale != 0 {
				rate = fmt.Sprint(motion.rate, " ")
			}
			if motion.context != noResidual {
				context = fmt.Sprint(k.rare+int(motion.context), " ")
			}
		}
		list += fmt.Sprintf("| %d | `%s` | %s | %d | %s | %s| %s|\n", i, c.name, form, c.form.bits, order, rate, context)
	}
	return list
}

func TestTheProtocolPageListsEveryFieldAndColumn(t *testing.T) {
	requireOnPage(t, listFields("player", playerFields))
	requireOnPage(t, listFields("entity", entityFields))
	requireOnPage(t, listColumns("player", &playerCodec))
	for c, name := range classNames {
		requireOnPage(t, listColumns(name, &entityCodecs[c]))
	}
}

func TestTheProtocolPageShowsWhatTheEncoderWrites(t *testing.T) {
	own := sim.Player{Generation: 1, Team: sim.TeamA, Health: 100}
	other := sim.Player{Generation: 1, Team: sim.TeamB, Health: 100, Feet: geom.V(10, 0, 0), Velocity: geom.V(4, 0, 0)}
	p := &pair{baselines: NewBaselines(world), frame: sim.Frame{Tick: 97, Players: []sim.Player{own, other}}}
	full := p.next(0, everyone(2), MaxBytes)
	p.encoder.Ack(full.tick)
	p.frame.Players[1].Feet.X = 10.21
	delta := p.next(0, everyone(2), MaxBytes)
	requireOnPage(t, fmt.Sprintf("```\ntick %d, baseline_age %d: % x\ntick %d, baseline_age %d: % x\n```\n", full.tick, full.age, full.data, delta.tick, delta.age, delta.data))
}
