// Command salient-lobby puts players into servers, and remembers their matches.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/salient-net/salient/core/common/version"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/server/internal/lobby/store"
	"github.com/salient-net/salient/server/internal/ops/settings"
)

const defaultDatabase, envPrefix = "salient-lobby.db", "SALIENT_LOBBY"

type commands struct {
	Database string           `placeholder:"PATH_OR_URL" default:"${database}" help:"A SQLite file, made if it is missing, or a postgres:// URL. The default is ${database}."`
	Version  kong.VersionFlag `env:"-" help:"Print the version, and exit."`

	Serve      serve `cmd:"" default:"withargs" help:"Run the lobby. This is the default, and 'serve --help' lists its flags."`
	Credential struct {
		Add      addCredential    `cmd:"" help:"Make a credential, and print its secret this once."`
		List     listCredentials  `cmd:"" help:"List the credentials."`
		Revoke   revokeCredential `cmd:"" help:"Refuse a credential from now on."`
		Trust    trustCredential  `cmd:"" help:"Make the bans, mutes and VIPs of a credential's host hold on every server."`
		Distrust trustCredential  `cmd:"" help:"Make them hold on that host's servers alone, as at first."`
	} `cmd:"" help:"Manage who may act as a server, or as the studio's login service."`
	Ban       giveSanction  `cmd:"" group:"sanctions" help:"Keep a player off every server."`
	Unban     liftSanction  `cmd:"" group:"sanctions" help:"Lift a player's bans, whoever gave them."`
	Mute      giveSanction  `cmd:"" group:"sanctions" help:"Keep a player's chat and voice from others, on every server."`
	Unmute    liftSanction  `cmd:"" group:"sanctions" help:"Lift a player's mutes."`
	VIP       giveSanction  `cmd:"" group:"sanctions" name:"vip" help:"Let a player take reserved seats and pass queues, on every server."`
	Unvip     liftSanction  `cmd:"" group:"sanctions" help:"End that."`
	Sanctions listSanctions `cmd:"" group:"sanctions" help:"List the bans, mutes and VIPs, or who gave and lifted them."`
	Account   struct {
		Find   findAccounts  `cmd:"" help:"List the accounts with a text in their name, or as their id or subject."`
		Export exportAccount `cmd:"" help:"Print all that the lobby holds on a player, as JSON."`
		Delete deleteAccount `cmd:"" help:"Delete an account for good, and its name from every match."`
	} `cmd:"" help:"Find, export or delete a player's account."`
	RotateKey rotateKey `cmd:"" help:"Change the key that signs tickets, while everything runs."`
	Backup    backup    `cmd:"" help:"Copy a SQLite database to a new file, while everything runs."`
}

type backup struct {
	File string `arg:"" help:"Where to. It must not exist."`
}

func (c *backup) Run(env *environment) error { return store.Backup(env.ctx, env.database, c.File) }

// An environment is what every command is run with.
type environment struct {
	ctx              context.Context
	database         string
	unknownVariables []string
	stdout, stderr   io.Writer
}

func (env *environment) withStore(work func(*store.Store) error) error {
	s, err := store.Open(env.ctx, env.database, nil)
	if err != nil {
		return fmt.Errorf("--database: %w", err)
	}
	defer s.Close()
	return work(s)
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	signal.Ignore(syscall.SIGPIPE)
	if err := run(ctx, os.Args[1:], os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "salient-lobby:", wire.Printable(oneLine.Replace(err.Error())))
		os.Exit(1)
	}
}

var oneLine = strings.NewReplacer("\n\t", " ", "\n", " ")

func newParser(c *commands, options ...kong.Option) *kong.Kong {
	return kong.Must(c, append(options, kong.Name("salient-lobby"), kong.DefaultEnvars(envPrefix),
		kong.Vars{"database": defaultDatabase, "version": version.Line("salient-lobby")},
		kong.Groups{"sanctions": "Bans, mutes and VIPs:"},
		kong.Description("Puts players into Salient servers, and remembers their matches."))...)
}

// checkVariables fails on a misspelt variable, which could leave a lobby open to guests or on an empty database.
func checkVariables(model *kong.Application) (unknown []string, err error) {
	var own []string
	for _, flag := range slices.Concat(model.Flags, model.DefaultCmd.Flags) {
		own = append(own, flag.Envs...)
	}
	return settings.CheckEnviron(os.Environ(), envPrefix+"_", own, settings.Variables())
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	var c commands
	parsed, err := newParser(&c, kong.Writers(stdout, stderr)).Parse(args)
	if err != nil {
		return err
	}
	unknown, err := checkVariables(parsed.Model)
	if err != nil {
		return err
	}
	return parsed.Run(&environment{ctx, c.Database, unknown, stdout, stderr})
}
