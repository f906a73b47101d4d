package dial

import (
	"crypto/sha256"
	"testing"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/rules"
)

func TestEveryBuiltInMapIsFoundByItsNameAndHashAndThenShared(t *testing.T) {
	find := localMaps(nil)
	for _, name := range maps.Names() {
		served, err := maps.Open(name, rules.Default())
		if err != nil {
			t.Fatal(err)
		}
		spec := client.MapSpec{Name: served.Name(), Hash: sha256.Sum256(served.Encode()), Rules: new(rules.Default())}
		found := find(t.Context(), spec)
		if found == nil || find(t.Context(), spec) != found {
			t.Errorf("%s is not found, or is built twice", name)
		}
		spec.Hash[0]++
		if find(t.Context(), spec) != nil {
			t.Errorf("%s stands in for another map of its name", name)
		}
	}
}
