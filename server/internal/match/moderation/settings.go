package moderation

import (
	"time"

	"github.com/salient-net/salient/core/common/textfile"
)

// What becomes of a line of chat that has a listed word.
const (
	Mask     = "mask"
	Withhold = "withhold"
)

// Settings are those under [moderation]. With the zero value, a server only enforces mutes.
type Settings struct {
	Welcome      string `toml:"welcome" value:"TEXT" bytes:"1024" help:"What each player is told on joining, with their name for {name}."`
	ChatCommands bool   `toml:"chat_commands" help:"Take players' commands from chat, such as !votekick and !help."`
	MuteMessages bool   `toml:"mute_messages" help:"A mute also stops the messages that the game lets players send each other."`
	WordFilter   string `toml:"word_filter" value:"FILE" is:"path" help:"A list of words, one to a line, that chat and names may not have."`
	FilterAction string `toml:"filter_action" value:"mask|withhold" help:"Whether a listed word is shown as asterisks, or its whole line is withheld."`

	VoteKick        bool          `toml:"vote_kick" help:"Let a team vote to kick one of its players."`
	VoteKickPercent int           `toml:"vote_kick_percent" value:"N" range:"0,100" help:"The share of the team that must vote yes."`
	VoteKickMin     int           `toml:"vote_kick_min" value:"N" range:"0,512" help:"The fewest yes votes that kick anyone."`
	VoteKickBan     time.Duration `toml:"vote_kick_ban" value:"TIME" help:"How long a player who was voted out is kept out."`
	VoteMap         bool          `toml:"vote_map" help:"Let players call a vote for the next map of the rotation."`
	VoteMapAtEnd    bool          `toml:"vote_map_at_end" help:"Hold that vote while each match's results are shown."`
	VoteMapPercent  int           `toml:"vote_map_percent" value:"N" range:"0,100" help:"The share of the players who must take part in a map vote that a player has called."`
	VoteTime        time.Duration `toml:"vote_time" value:"TIME" help:"How long a vote is open."`
	VoteCooldown    time.Duration `toml:"vote_cooldown" value:"TIME" help:"How long until a player can call another vote, or the same vote can be called again."`
	VotesPerAddress int           `toml:"votes_per_address" value:"N" range:"0,512" help:"How many ballots count from one address, or one IPv6 /64; 0 is any number."`

	TeamKillMemory  time.Duration `toml:"team_kill_memory" value:"TIME" help:"How long a team kill counts against a player; 0s counts none."`
	TeamKillKick    int           `toml:"team_kill_kick" value:"N" range:"0,1000" help:"Kick at this many team kills; 0 is never."`
	TeamKillBan     int           `toml:"team_kill_ban" value:"N" range:"0,1000" help:"Ban at this many team kills; 0 is never."`
	TeamKillBanTime time.Duration `toml:"team_kill_ban_time" value:"TIME" help:"How long that ban lasts; 0s is for ever."`
	TeamKillBots    bool          `toml:"team_kill_bots" help:"Also count the server's own bots as victims."`
	ForgiveTime     time.Duration `toml:"forgive_time" value:"TIME" help:"How long a kick or a ban waits for the victim to forgive."`

	IdleKick        time.Duration `toml:"idle_kick" value:"TIME" help:"Kick a player who has done nothing for this long; 0s is never."`
	IdleKickPercent int           `toml:"idle_kick_percent" value:"N" range:"0,100" help:"Kick for idling only while players take this share of the slots."`
	MaxPingMs       int           `toml:"max_ping_ms" value:"N" range:"0,10000" help:"Kick a player whose round trip stays above this; 0 is never."`
	MaxLossPercent  int           `toml:"max_loss_percent" value:"N" range:"0,100" help:"Kick a player who keeps losing more than this share of packets; 0 is never."`
	LagTime         time.Duration `toml:"lag_time" value:"TIME" help:"How long either must last. The player is warned halfway."`
}

// DefaultSettings returns those of a server whose host has set none.
func DefaultSettings() Settings {
	return Settings{
		ChatCommands: true, MuteMessages: true, FilterAction: Mask,
		VoteKick: true, VoteKickPercent: 40, VoteKickMin: 3, VoteKickBan: 30 * time.Minute,
		VoteMap: true, VoteMapPercent: 30,
		VoteTime: 30 * time.Second, VoteCooldown: 3 * time.Minute, VotesPerAddress: 2,
		TeamKillMemory: 30 * time.Minute, TeamKillKick: 4, TeamKillBan: 7, TeamKillBanTime: 24 * time.Hour, ForgiveTime: 15 * time.Second,
		IdleKick: 10 * time.Minute, IdleKickPercent: 90, LagTime: time.Minute,
	}
}

// Check finds the faults that the tags cannot express.
func (s *Settings) Check() error {
	const year = 365 * 24 * time.Hour
	votes := s.VoteKick || s.VoteMap || s.VoteMapAtEnd
	for _, limit := range []struct {
		key              string
		used             bool
		value, low, high time.Duration
	}{
		{"vote_time", votes, s.VoteTime, time.Second, 10 * time.Minute},
		{"vote_cooldown", true, s.VoteCooldown, 0, 24 * time.Hour},
		{"vote_kick_ban", true, s.VoteKickBan, 0, year},
		{"team_kill_memory", true, s.TeamKillMemory, 0, 7 * 24 * time.Hour},
		{"team_kill_ban_time", true, s.TeamKillBanTime, 0, 100 * year},
		{"forgive_time", true, s.ForgiveTime, 0, 5 * time.Minute},
		{"idle_kick", s.IdleKick != 0, s.IdleKick, 2 * time.Second, 24 * time.Hour},
		{"lag_time", s.MaxPingMs+s.MaxLossPercent > 0, s.LagTime, 2 * time.Second, time.Hour},
	} {
		if limit.used && (limit.value < limit.low || limit.value > limit.high) {
			return textfile.Errorf(limit.key, "is %v, and must be from %v to %v", limit.value, limit.low, limit.high)
		}
	}
	switch {
	case s.FilterAction != "" && s.FilterAction != Mask && s.FilterAction != Withhold:
		return textfile.Errorf("filter_action", "is %.64q, and must be %s or %s", s.FilterAction, Mask, Withhold)
	case s.TeamKillBan != 0 && s.TeamKillBan <= s.TeamKillKick:
		return textfile.Errorf("team_kill_ban", "is %d, and must be 0 or more than team_kill_kick, which is %d", s.TeamKillBan, s.TeamKillKick)
	}
	return nil
}
