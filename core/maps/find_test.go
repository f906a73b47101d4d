package maps_test

import (
	"crypto/sha256"
	"testing"

	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/rules"
)

func TestEveryBuiltInMapIsFoundByItsNameAndHashAndThenShared(t *testing.T) {
	for _, name := range maps.Names() {
		served, err := maps.Open(name, rules.Default())
		if err != nil {
			t.Fatal(err)
		}
		hash := sha256.Sum256(served.Encode())
		found := maps.FindBuiltIn(served.Name(), hash)
		if found == nil || maps.FindBuiltIn(name, hash) != found {
			t.Errorf("%s is not found, or is built twice", name)
		}
		hash[0]++
		if maps.FindBuiltIn(name, hash) != nil {
			t.Errorf("%s stands in for another map of its name", name)
		}
	}
}
