package settings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/transport/udp"
	"github.com/salient-net/salient/server/internal/ops/record"
	"github.com/salient-net/salient/server/internal/ops/statefile"
)

// check finds the faults that a field's tags cannot express. It opens no file or socket.
func (s *Settings) check() error {
	for _, f := range s.fields() {
		if is(f, "address") && !f.IsZero() && (!is(f, "off") || f.String() != Off) {
			if _, _, err := udp.Split(f.String()); err != nil {
				return s.Fault(f.Key, fmt.Errorf("%.80q: %w", f.Value, err))
			}
		}
	}
	if err := s.checkPlay(); err != nil {
		return err
	}
	switch {
	case s.LogFormat != "text" && s.LogFormat != "json":
		return s.wrong("log_format", "is %.64q, and must be text or json", s.LogFormat)
	case s.Pprof && s.Metrics == "":
		return s.wrong("pprof", "needs metrics, the address that serves it")
	case s.Watch != "" && s.WatchPassword == "" && s.WatchDelay == 0:
		return s.wrong("watch", "needs watch_password or watch_delay, or any player could watch the enemy")
	case s.WatchDelay > record.MaxWatchDelay:
		return s.wrong("watch_delay", "is %v, and must be at most %v", s.WatchDelay, record.MaxWatchDelay)
	case s.AdminToken != "" && statefile.CheckToken(s.AdminToken) != nil:
		return s.wrong("admin_token", "%v", statefile.CheckToken(s.AdminToken))
	}
	if err := s.checkCommands(); err != nil {
		return err
	}
	if err := s.checkLobby(); err != nil {
		return err
	}
	if err := cmp.Or(s.checkTables(textfile.FieldOf(s)), s.checkMatch()); err != nil {
		return err
	}
	return s.settleEntries()
}

// checkPlay checks the mode's name and the bots, which an entry of the rotation may set too.
func (s *Settings) checkPlay() error {
	if _, err := bot.ParseSkill(s.BotSkill); err != nil {
		return s.wrong("bot_skill", "%v", err)
	}
	if modes := s.modeNames(); !slices.Contains(modes, s.Mode) {
		return s.wrong("mode", "is %.64q, and must be one of %s", s.Mode, strings.Join(modes, ", "))
	}
	if s.Admission.ReservedSlots > s.MaxPlayers {
		return s.wrong("admission.reserved_slots", "is %d, and must be at most max_players, which is %d", s.Admission.ReservedSlots, s.MaxPlayers)
	}
	if s.FillBots > s.MaxPlayers {
		return s.wrong("fill_bots", "is %d, and must be at most max_players, which is %d", s.FillBots, s.MaxPlayers)
	}
	return nil
}

func (s *Settings) wrong(key, format string, values ...any) error {
	return fmt.Errorf("%s %s", s.subject(key), fmt.Sprintf(format, values...))
}
