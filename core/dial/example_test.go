package dial_test

import (
	"context"
	"fmt"
	"time"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
)

// A whole client. A game would call SetControls and View where this one lets a bot play.
func ExampleOpen() {
	conn, err := dial.Open(context.Background(), "127.0.0.1:7777", dial.Options{Name: "Scout"})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer conn.Close()
	session, player := conn.Session(), bot.New(1)
	for start := time.Now(); session.State() != client.Closed; time.Sleep(2 * time.Millisecond) {
		now := time.Since(start)
		player.Play(now, session)
		conn.Step(now)
		for _, e := range session.Events() {
			if e.Kind == client.Killed && e.Actor == session.ID() {
				fmt.Println("a kill")
			}
		}
	}
	fmt.Println(session.Ending())
}
