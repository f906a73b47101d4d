package parity

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/gamefolder"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
)

// AddScripts extends the recording's game with the mechanics among some scripts. The trace holds their source, which
// each target compiles for itself.
func (r *Recording) AddScripts(files []script.File) error {
	compiled, err := scripted.Compile(r.Game, files)
	if err != nil {
		return err
	}
	r.Game = compiled.Game
	r.Sources = recording.SourcesOf(compiled.ClientFiles)
	return nil
}

// addCommittedScripts gives the checkout's own trace its mechanics.
func (p Project) addCommittedScripts(r *Recording) (err error) {
	// With the default, no bot would tire within the trace.
	r.Rules, err = rules.Parse("rules", []byte("[game.stamina]\nsprint_time = 0.5\n"))
	if err != nil {
		return err
	}
	var all []script.File
	for _, folder := range []string{filepath.Join(p.Dir, "core", "game", "scripted", "scriptedtest", "game"), filepath.Join(p.Traces, "scripts")} {
		files, err := gamefolder.ReadScripts(folder)
		if err != nil {
			return fmt.Errorf("the scripts of the game's trace: %w", err)
		}
		all = append(all, files...)
	}
	// The courtyard has one trigger, which is named after neither of these.
	for i, f := range all {
		if slices.Contains([]string{"jump_pad.gd", "health_pack.gd"}, f.Path) {
			all[i].Source = append(all[i].Source, "\nconst TRIGGERS: Array[StringName] = [&\"fountain\"]\n"...)
		}
	}
	return r.AddScripts(all)
}
