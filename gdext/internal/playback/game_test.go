package playback

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/recording/replay/replaytest"
	"github.com/salient-net/salient/core/recording/samplegame"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

func TestAGamesStateEventsAndKindsPlayWithoutItsCode(t *testing.T) {
	const givenWeapon = 3
	followed, other := sim.NewID(0, 1), sim.NewID(1, 1)
	m := replaytest.NewOf(t, samplegame.Game, "courtyard", 3)
	m.Info.Teams = 3
	file := m.Record(t, 12, func(tick int, s *replay.Step) {
		if f := s.Frame; f != nil {
			samplegame.GliderState.Of(&f.Players[0]).Bank = float32(tick)
			samplegame.TallyState.Of(f).Damage = int32(tick)
			f.Players[0].InHand = givenWeapon + 1
			flare, _ := m.World.NewEntity(samplegame.FlareKind.Number(), 1, f.Players[0].Feet, 0)
			flare.ID = sim.NewID(sim.FirstEntitySlot+sim.EntitySlots-1, 1)
			s.Frame = &sim.Frame{Players: f.Players, Entities: []sim.Entity{flare}, Words: f.Words}
		}
		laid := sim.EventKind(decl.FirstEvent + slices.IndexFunc(m.World.Declaration().Events, func(e decl.Event) bool { return e.Name == "mine_laid" }))
		s.Events = nil
		if tick == 4 {
			s.Events = []sim.Event{
				{Kind: laid, Actor: followed, Target: followed}, {Kind: laid, Actor: other, Target: other},
				{Kind: samplegame.Visited.Kind, Actor: followed, Target: followed}, {Kind: samplegame.Flashed.Kind, Words: [decl.EventWords]uint32{1: 1}},
			}
		}
	})
	r, err := replay.Open(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	p := &Playback{source: &source{ready: make(chan loadedReplay, 1)}, background: func(work func()) { work() }}
	p.source.ready <- loadedReplay{r, m.World.Level()}
	p.Follow(followed)
	p.Poll()
	p.Play(4.5 / sim.TickRate)
	f := p.Poll()

	if f.Err != nil || f.Declaration.Name != "sample" || f.Recorded != decl.Owner || !strings.Contains(string(f.Rules.Game.TOML()), "recharge_s") {
		t.Fatalf("%v, with the game %+v and the rules %s", f.Err, f.Declaration, f.Rules.Game.TOML())
	}
	if bank, damage := samplegame.GliderState.Of(&f.Local).Bank, samplegame.TallyState.Of(&f.View).Damage; bank != 4.5 || damage != 3 {
		t.Errorf("the float is %v and the integer %d, halfway from 3 to 6", bank, damage)
	}
	if want := m.World.Rules().Weapons[givenWeapon].Name; f.Weapon.Name != want || f.Local.InHand != givenWeapon+1 {
		t.Errorf("the player holds the %s, not the %s", f.Weapon.Name, want)
	}
	if len(f.Bounds) != 1 || f.Bounds[0].Max.X != 0.1 {
		t.Errorf("a green flare fills %v", f.Bounds)
	}
	got := slices.DeleteFunc(f.Events, func(e client.Event) bool { return e.Kind != client.GameEvent })
	if len(got) != 2 || got[0].Declared.Name != "mine_laid" || got[0].Actor != followed || !samplegame.Flashed.Arguments(&got[1].Words).Resting {
		t.Errorf("the events are %+v", got)
	}
}
