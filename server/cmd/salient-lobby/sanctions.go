package main

import (
	"cmp"
	"fmt"
	"io"
	"os/user"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/server/internal/lobby/store"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

// A signature is who runs a command, for the history.
type signature struct {
	By string `env:"-" placeholder:"NAME" help:"Who you are, for the history. The default is your user's name."`
}

func (s signature) author() (string, error) {
	if current, err := user.Current(); s.By == "" && err == nil {
		return bans.ShortenName(current.Username), nil
	}
	return s.By, bans.CheckText("--by", s.By)
}

// parseIdentity takes an identity, or the bare id of an account.
func parseIdentity(text string) (string, error) {
	if !strings.Contains(text, ":") {
		text = credential.AccountIdentity(text)
	}
	identity, err := credential.ParseIdentity(text)
	if account, ok := credential.AccountOf(identity); ok {
		account, err = parseAccount(account)
		identity = credential.AccountIdentity(account)
	}
	return identity, err
}

// A target is the part that the commands which give and lift have in common.
type target struct {
	Player string `arg:"" help:"An account's id, or an identity as a server shows it: account:ID or key:HASH."`
	Reason string `env:"-" placeholder:"TEXT" help:"Why. The player can read it."`
	signature
}

// entry takes the kind from the name of the command.
func (c *target) entry(parsed *kong.Context) (e bans.Entry, err error) {
	e = bans.Entry{Kind: bans.Kind(strings.TrimPrefix(parsed.Selected().Name, "un")), Reason: strings.TrimSpace(c.Reason)}
	e.Identity, err = parseIdentity(c.Player)
	if err != nil {
		return e, err
	}
	e.By, err = c.author()
	return e, cmp.Or(err, e.Check())
}

type giveSanction struct {
	target
	For string `env:"-" placeholder:"TIME" help:"How long, such as 30m, 12h or 7d. The default is for ever."`
}

func (c *giveSanction) Run(env *environment, parsed *kong.Context) error {
	e, err := c.entry(parsed)
	var length time.Duration
	if err == nil && c.For != "" {
		length, err = bans.ParseLength(c.For)
	}
	if err != nil {
		return err
	}
	return env.edit(func(s *store.Store) error {
		given, err := s.GiveSanction(env.ctx, e, length)
		if err != nil {
			return err
		}
		return printSanctions(env.stdout, []store.Sanction{{Entry: given, FleetWide: true}})
	})
}

type liftSanction struct {
	target
	Source string `env:"-" placeholder:"SOURCE" help:"Lift only the one from this source, as 'sanctions' shows it."`
}

func (c *liftSanction) Run(env *environment, parsed *kong.Context) error {
	e, err := c.entry(parsed)
	if err != nil {
		return err
	}
	e.Source = c.Source
	return env.edit(func(s *store.Store) error {
		sources, err := s.LiftSanctions(env.ctx, e)
		if err == nil {
			_, err = fmt.Fprintf(env.stdout, "lifted the %s of %s, from %s\n", e.Kind, e.Identity, strings.Join(sources, " and "))
		}
		return err
	})
}

type listSanctions struct {
	Player  string `arg:"" optional:"" help:"Only this account or identity."`
	History bool   `env:"-" help:"Show the changes of the last year, newest first."`
	Limit   int    `env:"-" default:"1000" placeholder:"N" help:"How many changes. The default is ${default}."`
	JSON    bool   `env:"-" name:"json" help:"Print JSON."`
}

func (c *listSanctions) Run(env *environment) (err error) {
	var identity string
	if c.Player != "" {
		if identity, err = parseIdentity(c.Player); err != nil {
			return err
		}
	}
	if c.Limit < 1 {
		return fmt.Errorf("--limit is %d, and must be at least 1", c.Limit)
	}
	return env.edit(func(s *store.Store) error {
		if c.History {
			records, err := s.SanctionHistory(env.ctx, identity, c.Limit)
			return printList(env.stdout, records, err, c.JSON, printHistory)
		}
		list, err := s.Sanctions(env.ctx, identity)
		return printList(env.stdout, list, err, c.JSON, printSanctions)
	})
}

func printSanctions(out io.Writer, list []store.Sanction) error {
	var rows [][]string
	for _, e := range list {
		reach := "host"
		if e.FleetWide {
			reach = "fleet"
		}
		rows = append(rows, []string{string(e.Kind), e.Identity, e.Name, showTime(e.Until), e.Source, reach, e.By, e.Reason})
	}
	return printTable(out, "KIND IDENTITY NAME UNTIL SOURCE REACH BY REASON", rows)
}

func printHistory(out io.Writer, records []store.Record) error {
	var rows [][]string
	for _, r := range records {
		rows = append(rows, []string{
			showTime(r.At), string(r.Action), string(r.Kind), r.Identity, showTime(r.Until), r.Source, string(r.Outcome),
			cmp.Or(r.Credential, "("+store.Operator+")"), r.Server, r.By, r.Reason,
		})
	}
	return printTable(out, "AT ACTION KIND IDENTITY UNTIL SOURCE OUTCOME CREDENTIAL SERVER BY REASON", rows)
}
