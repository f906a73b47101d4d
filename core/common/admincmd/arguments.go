package admincmd

// The arguments of each command of Table. A field's JSON key names it in a body or a query, and kong's tags say how it
// is typed on a line.
type (
	// Help lists or explains the commands.
	Help struct {
		Command string `json:"command" arg:"" optional:"" help:"The command to explain."`
	}
	// Status shows the server.
	Status struct{}
	// Players lists the players.
	Players struct{ Filter }
	// Queue lists those who wait.
	Queue struct{}
	// Maps lists the maps.
	Maps struct{}
	// Votes shows the running votes.
	Votes struct{}
	// Bans lists the bans.
	Bans struct{ Filter }
	// Mutes lists the mutes.
	Mutes struct{ Filter }
	// VIPs lists the reserved slots.
	VIPs struct{ Filter }
	// Recent lists those who have played lately.
	Recent struct {
		Filter
		Limit int `json:"limit" placeholder:"N" help:"How many to list: 100 by default."`
	}
	// Positions shows what a live map needs.
	Positions struct{}
	// Events reads the evidence.
	Events struct {
		Kind []string `json:"kind" placeholder:"KIND" help:"Only events of these kinds, such as chat,team_kill."`
		Cursor
	}
	// Flags reads the evidence of the kind "aim".
	Flags struct{ Cursor }
	// Say shows a line.
	Say struct {
		Text   Text   `json:"text" arg:"" help:"Up to 256 bytes."`
		Team   string `json:"team" placeholder:"LETTER" help:"Tell only this team: a, b and so on."`
		Player Target `json:"player" placeholder:"PLAYER" help:"Tell only this player."`
		Reading
	}
	// Warn warns a player.
	Warn struct {
		Whom
		Reason Text `json:"reason" arg:"" help:"What the player is told."`
	}
	// Team moves a player to a team.
	Team struct {
		Whom
		Team string `json:"team" arg:"" help:"a, b and so on."`
	}
	// Kick removes a player.
	Kick struct {
		Whom
		Reason Text `json:"reason" arg:"" optional:"" help:"What the player is told."`
	}
	// Mute silences someone.
	Mute struct {
		Whom
		Terms
	}
	// Unmute lifts a mute.
	Unmute struct{ Whom }
	// Ban keeps someone out.
	Ban struct {
		Banned
		Terms
		IdentityOnly bool `json:"identity_only" help:"Do not also ban the address of a player who has no account."`
		Force        bool `json:"force" help:"Allow a range that is wider than /16, or /32 in IPv6."`
	}
	// Unban lifts a ban.
	Unban struct{ Banned }
	// Pardon clears what the server holds against someone.
	Pardon struct{ Whom }
	// MapVote starts a vote.
	MapVote struct{}
	// CancelVotes ends the votes.
	CancelVotes struct{}
	// Teleport moves a player.
	Teleport struct {
		Whom
		Feet Point `json:"feet" name:"to" required:"" placeholder:"X,Y,Z" help:"Where the feet go, in metres."`
	}
	// VIP reserves a slot.
	VIP struct {
		Whom
		Terms
	}
	// Unvip takes a reserved slot away.
	Unvip struct{ Whom }
	// Map changes the map now.
	Map struct{ MapName }
	// NextMap chooses the next map.
	NextMap struct{ MapName }
	// Drain empties the server.
	Drain struct{}
	// Admins lists the named admins.
	Admins struct{}
	// AddAdmin adds a named admin.
	AddAdmin struct {
		AdminName
		Role   Role   `json:"role" arg:"" help:"viewer, moderator, admin or owner."`
		Player Target `json:"player" placeholder:"PLAYER" help:"The player who may act as this admin in the game's chat."`
		Reading
	}
	// ChangeAdmin changes a named admin.
	ChangeAdmin struct {
		AdminName
		Role   Role   `json:"role" placeholder:"ROLE" help:"viewer, moderator, admin or owner."`
		Player Target `json:"player" placeholder:"PLAYER" help:"The player who may act as this admin in the game's chat."`
		Unlink bool   `json:"unlink" help:"Let no player act as this admin."`
		Reading
	}
	// RemoveAdmin removes a named admin.
	RemoveAdmin struct{ AdminName }
	// Reload reads the server's files again.
	Reload struct{}
	// Stop ends the server.
	Stop struct{}
)

// The arguments that several commands share.
type (
	// A Filter narrows a list.
	Filter struct {
		Search Text `json:"search" arg:"" optional:"" help:"Only those with this identity, or with this in their name."`
	}
	// A Reading says how to read a Target.
	Reading struct {
		By By `json:"by" placeholder:"WAY" help:"What a player is given by, if that could be read in two ways: id, name, identity or address."`
	}
	// Whom is the player that a command acts on.
	Whom struct {
		Player Target `json:"player" arg:"" help:"An id, a whole name or an identity."`
		Reading
	}
	// Banned is Whom, or an address.
	Banned struct {
		Player Target `json:"player" arg:"" name:"target" help:"An id, a whole name, an identity, an address, or a range such as 203.0.113.0/24."`
		// Address is only in a JSON body. Once that is read, it has been moved to Player.
		Address string `json:"address" kong:"-" help:"An address or a range, in place of a player."`
		Reading
	}
	// Terms describe an entry of a list.
	Terms struct {
		Reason Text     `json:"reason" arg:"" optional:"" help:"Why. The player may be told it."`
		For    Duration `json:"for" placeholder:"7d" help:"How long, such as 30m, 12h or 7d. The default is for ever."`
		Here   bool     `json:"here" help:"Only on this server, and not across its lobby's fleet."`
	}
	// A Cursor chooses a part of the evidence.
	Cursor struct {
		After    *uint64  `json:"after" placeholder:"CURSOR" help:"Those after this cursor, where 0 is the start. The default is the newest."`
		Limit    int      `json:"limit" placeholder:"N" help:"How many at most: 100 by default, and up to 1000."`
		Identity string   `json:"identity" placeholder:"IDENTITY" help:"Only those that concern this identity."`
		Wait     Duration `json:"wait" placeholder:"25s" help:"If there is none yet, wait for one, for up to 25s."`
		Follow   bool     `json:"-" help:"Keep printing events as they happen."`
	}
	// A MapName names a map.
	MapName struct {
		Map string `json:"map" arg:"" name:"name" help:"A name from 'maps', or for an owner the path of a .smap file on the server."`
	}
	// An AdminName names an admin.
	AdminName struct {
		Name string `json:"name" arg:"" help:"Up to 32 letters, digits, dots, dashes and underscores."`
	}
)
