package maps_test

import (
	"fmt"
	"log"

	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/rules"
)

func ExampleOpen() {
	l, err := maps.Open("courtyard", rules.Default())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(l.Name(), "has", len(l.Spawns()), "spawn points")
	// Output: courtyard has 192 spawn points
}
