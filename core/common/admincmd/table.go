// Package admincmd is the table of a server's admin commands: each one's name, help, role, HTTP method and typed
// arguments. It reads a command from a line of text, a JSON body or a URL's query, and kong reads it from the arguments
// of salient admin. It runs nothing: server/internal/ops/admin does that.
//
// Its API is not stable: only other parts of Salient should import it.
package admincmd

// Table has one field for each command, whose type holds the command's arguments.
//
// Beside kong's tags, "role" is the lowest role that may run the command. The tag "is" holds any of: read, for one that
// changes nothing and so is a GET; private, for one whose answer is never shown in the game's chat.
type Table struct {
	Help    Help    `cmd:"" role:"viewer" is:"read" help:"List the commands that your role may run, or explain one."`
	Status  Status  `cmd:"" role:"viewer" is:"read" help:"Show the server's name, map, mode and key."`
	Players Players `cmd:"" role:"viewer" is:"read" help:"List the players, with their ids."`
	Queue   Queue   `cmd:"" role:"viewer" is:"read" help:"List those who wait for a slot."`
	Maps    Maps    `cmd:"" role:"viewer" is:"read" help:"Show the rotation, the next map, and the other maps that can be played."`
	Votes   Votes   `cmd:"" role:"viewer" is:"read" help:"Show the votes that are running."`
	Bans    Bans    `cmd:"" role:"viewer" is:"read" help:"List the bans in force."`
	Mutes   Mutes   `cmd:"" role:"viewer" is:"read" help:"List the mutes in force."`
	VIPs    VIPs    `cmd:"" role:"viewer" is:"read" name:"vips" help:"List those who have a reserved slot."`

	Recent      Recent      `cmd:"" role:"moderator" is:"read" help:"List those who have played lately, with their identities."`
	Positions   Positions   `cmd:"" role:"moderator" is:"read,private" help:"Show where the players and the sectors are."`
	Events      Events      `cmd:"" role:"moderator" is:"read,private" help:"Read the evidence: joins, kills, chat, votes, refusals and admins' actions."`
	Flags       Flags       `cmd:"" role:"moderator" is:"read,private" help:"Read the aim review's flags, each with its place in the replay."`
	Say         Say         `cmd:"" role:"moderator" help:"Show a line to the players."`
	Warn        Warn        `cmd:"" role:"moderator" help:"Warn a player."`
	Team        Team        `cmd:"" role:"moderator" help:"Move a player to a team, which ends their life."`
	Kick        Kick        `cmd:"" role:"moderator" help:"Remove a player, who may come back."`
	Mute        Mute        `cmd:"" role:"moderator" help:"Keep someone out of chat and voice, even if they have left."`
	Unmute      Unmute      `cmd:"" role:"moderator" help:"Lift a mute."`
	Ban         Ban         `cmd:"" role:"moderator" help:"Remove a player or everyone at an address, and keep them out."`
	Unban       Unban       `cmd:"" role:"moderator" help:"Lift a ban."`
	Pardon      Pardon      `cmd:"" role:"moderator" help:"Forget the team kills that count against someone. It lifts no ban."`
	MapVote     MapVote     `cmd:"" role:"moderator" help:"Have the players vote for the next map."`
	CancelVotes CancelVotes `cmd:"" role:"moderator" help:"End every running vote, with no effect."`

	Teleport    Teleport    `cmd:"" role:"admin" help:"Move a player to a place."`
	VIP         VIP         `cmd:"" role:"admin" name:"vip" help:"Give someone a reserved slot."`
	Unvip       Unvip       `cmd:"" role:"admin" help:"Take a reserved slot away."`
	Map         Map         `cmd:"" role:"admin" help:"End the match and go to another map, with no one dropped."`
	NextMap     NextMap     `cmd:"" role:"admin" help:"Choose the map that follows this match."`
	Drain       Drain       `cmd:"" role:"admin" help:"Take no more players, and exit when the match ends or the last one leaves."`
	Admins      Admins      `cmd:"" role:"admin" is:"read" help:"List the named admins."`
	AddAdmin    AddAdmin    `cmd:"" role:"admin" is:"private" help:"Add a named admin, and show their token once."`
	ChangeAdmin ChangeAdmin `cmd:"" role:"admin" help:"Change an admin's role, or the player who acts as them in chat."`
	RemoveAdmin RemoveAdmin `cmd:"" role:"admin" help:"Remove an admin, whose token stops working at once."`

	Reload Reload `cmd:"" role:"owner" is:"private" help:"Read the settings, scripts and rules again, and say what took effect."`
	Stop   Stop   `cmd:"" role:"owner" help:"End the match and exit now."`
}
