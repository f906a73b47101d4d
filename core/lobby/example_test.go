package lobby_test

import (
	"context"
	"log"

	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/lobby"
)

func ExampleClient_QuickPlay() {
	ctx := context.Background()
	endpoint, err := lobby.NewEndpoint("http://127.0.0.1:7780", nil)
	if err != nil {
		log.Fatal(err)
	}
	player := lobby.Client{Endpoint: endpoint}
	if _, err := player.NewGuest(ctx, "Scout"); err != nil {
		log.Fatal(err)
	}
	placement, err := player.QuickPlay(ctx, lobby.Search{Version: lobby.ThisVersion("")})
	if err != nil {
		log.Fatal(err)
	}
	conn, err := dial.Open(ctx, placement.Address, dial.Options{Ticket: placement.Ticket, ServerKey: placement.Key})
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close() // step it as dial.Open's example does
}
