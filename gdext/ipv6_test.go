package gdext

import (
	"testing"

	"github.com/salient-net/salient/server"
)

func TestAClientTakesAnIPv6AddressHoweverItIsWritten(t *testing.T) {
	s, err := server.Start(server.Config{Listen: "[::1]:0", Map: duelMap(t)})
	must(t, err)
	defer s.Close()
	finish(t, emptyProject(t), "ipv6.gd", s)
}
