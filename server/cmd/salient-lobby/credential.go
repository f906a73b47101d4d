package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/server/internal/lobby/store"
)

// manage runs work on the database. It warns if it has to create one, which more often means the wrong folder than
// a first start.
func (env *environment) manage(work func(*store.Store) error) error {
	_, before := os.Stat(env.database)
	return env.withStore(func(s *store.Store) error {
		if _, after := os.Stat(env.database); before != nil && after == nil {
			fmt.Fprintf(env.stderr, "salient-lobby: made a new database, %s; if the lobby has another, name it with --database\n", env.database)
		}
		if s.BackupPath != "" {
			fmt.Fprintf(env.stderr, "salient-lobby: migrated the database; its backup is %s\n", s.BackupPath)
		}
		return work(s)
	})
}

// edit is manage for a command that means nothing on a new database, where it would only seem to have worked.
func (env *environment) edit(work func(*store.Store) error) error {
	if _, err := os.Stat(env.database); errors.Is(err, os.ErrNotExist) && store.IsPath(env.database) {
		return fmt.Errorf("--database: there is no file %s: name the lobby's database", env.database)
	}
	return env.manage(work)
}

type addCredential struct {
	Role store.Role `arg:"" enum:"server,studio" help:"server or studio."`
	Name string     `arg:"" help:"What to list and revoke it by."`
	Host string     `env:"-" placeholder:"NAME" help:"Who runs its servers. Servers of one host share their bans. The default is the credential's name."`
}

func (c *addCredential) Run(env *environment) error {
	if err := wire.CheckLabel("the credential's name", c.Name); err != nil {
		return err
	}
	if c.Host != "" && c.Role != store.ServerRole {
		return errors.New("--host is for a server's credential")
	}
	if err := wire.CheckLabel("the host's name", cmp.Or(c.Host, c.Name)); err != nil {
		return err
	}
	return env.manage(func(s *store.Store) error {
		secret, err := s.NewHostCredential(env.ctx, c.Role, c.Name, strings.TrimPrefix(c.Host, "host:"))
		if err == nil {
			_, err = fmt.Fprintln(env.stdout, secret)
		}
		return err
	})
}

type listCredentials struct{}

func (listCredentials) Run(env *environment) error {
	return env.manage(func(s *store.Store) error {
		list, err := s.Credentials(env.ctx)
		if err != nil {
			return err
		}
		var rows [][]string
		for _, c := range list {
			var source, trusted string
			if c.Role == store.ServerRole {
				source, trusted = c.Source, strconv.FormatBool(c.Trusted)
			}
			rows = append(rows, []string{c.Name, string(c.Role), showTime(c.Created), strconv.FormatBool(c.Revoked), source, trusted})
		}
		return printTable(env.stdout, "NAME ROLE CREATED REVOKED SOURCE TRUSTED", rows)
	})
}

type revokeCredential struct {
	Name string `arg:"" help:"As 'credential list' shows it."`
}

func (c *revokeCredential) Run(env *environment) error {
	return env.manage(func(s *store.Store) error { return s.Revoke(env.ctx, c.Name) })
}

type trustCredential struct {
	Name string `arg:"" help:"As 'credential list' shows it."`
	signature
}

func (c *trustCredential) Run(env *environment, parsed *kong.Context) error {
	trusted := parsed.Selected().Name == "trust"
	by, err := c.author()
	if err != nil {
		return err
	}
	return env.edit(func(s *store.Store) error {
		source, err := s.SetTrust(env.ctx, c.Name, trusted, by)
		if err != nil {
			return err
		}
		reach := "its own servers alone"
		if trusted {
			reach = "every server"
		}
		_, err = fmt.Fprintf(env.stdout, "the bans, mutes and VIPs of %s hold on %s\n", source, reach)
		return err
	})
}

type rotateKey struct{}

func (rotateKey) Run(env *environment) error {
	return env.manage(func(s *store.Store) error { return s.RotateKey(env.ctx) })
}
