package gdext

import (
	"strings"
	"unicode"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport/browser"
	"github.com/salient-net/salient/core/transport/query"
	"github.com/salient-net/salient/gdext/internal/godot"
)

// maxListedRunes is the most of a stranger's text that a list of servers gets.
const maxListedRunes = 64

// salientBrowser is the SalientBrowser class, on which NetBrowser stands.
type salientBrowser struct {
	game    *game.Game
	browser *browser.Browser
}

func registerBrowser(g *game.Game) {
	create := func(godot.Object) *salientBrowser {
		return &salientBrowser{game: g, browser: browser.New(g.Name())}
	}
	godot.Register("SalientBrowser", "Node", create,
		godot.Method("scan", func(b *salientBrowser) godot.Array { return requestAndProblem(b.browser.Scan()) }),
		godot.Method("ask", func(b *salientBrowser, address string) godot.Array { return requestAndProblem(b.browser.Ask(address)) }, "address"),
		godot.Method("poll", (*salientBrowser).poll),
	)
}

func requestAndProblem(request int, err error) godot.Array { return godot.Array{request, textOf(err)} }

func textOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

// poll returns each result as its request, whether that is done, its error's text, and the properties of a
// NetServerInfo, which are empty if it has no server.
func (b *salientBrowser) poll() (results godot.Array) {
	for _, r := range b.browser.Poll() {
		server := godot.Dictionary{}
		if r.Server != nil {
			server = describeServer(r.Server, b.game)
		}
		results = append(results, godot.Array{r.Request, r.Done, textOf(r.Err), server})
	}
	return results
}

func describeServer(a *query.Answer, own *game.Game) godot.Dictionary {
	s := &a.Status
	return godot.Dictionary{
		"address": a.Addr.String(), "round_trip_ms": a.RoundTrip.Seconds() * 1000,
		"server_name": listed(s.Name), "map": listed(s.Map), "mode": listed(s.Mode),
		"players": s.Players - s.Bots, "bots": s.Bots, "max_players": s.Slots, "queued": s.Queued,
		"has_password": s.Password, "has_voice": s.Voice, "problem": joinProblem(s, own),
	}
}

// joinProblem says why a client of this game would be turned away, or returns "".
func joinProblem(s *query.Status, own *game.Game) string {
	switch {
	case s.Game != "" && s.Game != own.Name():
		return "It runs another game."
	case s.GameHash != query.FormatHash(own.Hash()) || s.Protocol != int(wire.Protocol) || s.Simulation != sim.Version:
		return "It runs another version of the game."
	case s.Draining:
		return "It is closing."
	case s.Players-s.Bots >= s.Slots && s.Queued >= s.QueueLength:
		return "It is full."
	}
	return ""
}

// listed makes one short line of a stranger's text, which cannot change the direction of the text around it.
func listed(text string) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return -1
		}
		return r
	}, text))
	return string(runes[:min(len(runes), maxListedRunes)])
}

func (b *salientBrowser) Free() { b.browser.Close() }
