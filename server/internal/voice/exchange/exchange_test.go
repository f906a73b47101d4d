package exchange_test

import (
	"testing"

	"github.com/salient-net/salient/core/netcode/voicewire"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/server/internal/voice/exchange"
)

func TestTheRelayTakesWholeRoutesInOrderAndNeverHoldsUpTheMatch(t *testing.T) {
	const last = 20_000
	e := exchange.New(1)
	go func() {
		for version := uint32(1); version <= last; version++ {
			draft := e.Draft()
			draft.Version = version
			draft.Members = append(draft.Members[:0], voicewire.Member{Seat: uint16(version)})
			e.Publish()
		}
	}()
	for newest := uint32(0); newest != last; {
		if routes := e.Take(); routes != nil {
			if routes.Version <= newest || routes.Members[0].Seat != uint16(routes.Version) {
				t.Fatalf("after version %d came %+v", newest, routes)
			}
			newest = routes.Version
		}
	}
	if e.Take() != nil {
		t.Error("the same routes came twice")
	}
}

func TestAPublicPortReplacesThatOfARelayWhichIsUp(t *testing.T) {
	e := exchange.New(1)
	e.SetPublicPort(9000)
	down := e.Relay()
	e.SetRelay(wire.VoiceRelay{Port: 8777})
	if down.Port != 0 || e.Relay().Port != 9000 {
		t.Errorf("the port was %d, and is %d", down.Port, e.Relay().Port)
	}
}
