package session

import (
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/match/aimreview"
	"github.com/salient-net/salient/server/internal/match/budget"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/journal"
	"github.com/salient-net/salient/server/internal/match/messaging"
	"github.com/salient-net/salient/server/internal/match/moderation"
	"github.com/salient-net/salient/server/internal/match/referee"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/internal/voice/exchange"
)

// A Config describes what stays the same from one match to the next.
type Config struct {
	// Arena is the first match.
	Arena      *Arena
	MaxPlayers int
	// Workers is how many goroutines make snapshots. With more than one, the session must be closed.
	Workers int
	// FirstTick is the first match's first tick. It lets a test start just before the tick counter wraps.
	FirstTick sim.Tick
	// EnterAtOnce lets a benchmark fill the largest match before its first tick.
	EnterAtOnce bool
	Log         *slog.Logger

	// These are as in server.Config.
	Game                             *game.Game
	Mail                             func(post messaging.Post, received []messaging.Message)
	Blobs                            map[string][]byte
	Manifest                         manifest.Manifest
	Password                         string
	FillBots, DownKbps, DownloadMbps int
	BotSkill                         bot.Skill

	// These are as in admission.Config.
	Admit, Banned func(roster.Candidate) error
	Reserved      func(lastingID string) bool
	Admission     admission.Settings

	// Moderation is what that part needs of the server. Its settings come from SetModeration.
	Moderation moderation.Host

	// ServerKey is the public key of the transport, with which clients salt the password.
	ServerKey [32]byte
	// Secret is what rejoin keys are made from. No client may know it.
	Secret [32]byte
	// Tickets says whether players need a lobby's ticket. They are checked against what Trust was given.
	Tickets admission.TicketPolicy
	// Finished is as in referee.Config.
	Finished func(referee.Result) (saved <-chan struct{})
	// Voice is shared with the voice relay. With nil, there is no voice.
	Voice *exchange.Exchange
	// Lap, if set, is called after each stage of a tick and each group of the simulation's systems.
	Lap func(stage string)
	// Report, if set, is given the errors and the prints of the scripts of mechanics. Clock, if set, times them.
	Report func(scripted.Report)
	Clock  func() time.Duration
	// Recorder and Evidence may be nil.
	Recorder journal.Recorder
	Evidence evidence.Sink
	// AimChecks are the kinds of aim that are flagged there.
	AimChecks []aimreview.Check
}

func (c *Config) checkLimits() error {
	switch {
	case c.MaxPlayers < 1 || c.MaxPlayers > sim.MaxPlayers:
		return fmt.Errorf("the player limit is %d, and must be from 1 to %d", c.MaxPlayers, sim.MaxPlayers)
	case c.Log == nil:
		return errors.New("no logger")
	case c.DownKbps < budget.MinKbps || c.DownKbps > budget.MaxKbps:
		return fmt.Errorf("the bandwidth for a client is %d kbps, and must be from %d to %d", c.DownKbps, budget.MinKbps, budget.MaxKbps)
	case c.FillBots < 0 || c.FillBots > sim.MaxPlayers:
		return fmt.Errorf("the number of slots to fill is %d, and must be from 0 to %d", c.FillBots, sim.MaxPlayers)
	}
	return c.Admission.CheckFor(c.MaxPlayers)
}
