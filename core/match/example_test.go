package match_test

import (
	"fmt"

	"github.com/salient-net/salient/core/match"
)

func ExampleState_JSON() {
	state := match.State{Mode: "deathmatch", Phase: match.Playing, LeftS: 90}
	state.Scores[1] = 7
	for _, state.Teams = range []match.Teams{2, 3, match.FreeForAll} {
		fmt.Printf("%s\n", state.JSON())
	}
	// Output:
	// {"mode":"deathmatch","phase":"playing","left_s":90,"scores":[0,7]}
	// {"mode":"deathmatch","teams":3,"phase":"playing","left_s":90,"scores":[0,7,0]}
	// {"mode":"deathmatch","teams":0,"phase":"playing","left_s":90,"scores":[]}
}
