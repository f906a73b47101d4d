package graph

import (
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/geom"
)

func TestASmallFileThatWouldTakeMinutesToLinkIsRefused(t *testing.T) {
	g, err := New(Profile{}, Grid{Tiles: [2]int{1, 1}}, slices.Repeat([]Polygon{{Max: [2]uint16{8, 8}}}, 2000), nil)
	if err != nil {
		t.Fatal(err)
	}
	g.Leaps = slices.Repeat([]Leap{{From: geom.V(1, 0, 1), To: geom.V(2, 0, 1)}}, 200_000)
	if _, err := Decode(g.Encode()); err == nil || !strings.Contains(err.Error(), "a link's end and a polygon") {
		t.Errorf("got %v", err)
	}
}
