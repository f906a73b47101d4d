package main

import (
	"fmt"
	"os"
	"text/tabwriter"
	"time"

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

type addCredential struct {
	Role store.Role `arg:"" enum:"server,studio" help:"server or studio."`
	Name string     `arg:"" help:"What to list and revoke it by."`
}

func (c *addCredential) Run(env *environment) error {
	if err := wire.CheckLabel("the credential's name", c.Name); err != nil {
		return err
	}
	return env.manage(func(s *store.Store) error {
		secret, err := s.NewCredential(env.ctx, c.Role, c.Name)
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
		table := tabwriter.NewWriter(env.stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "NAME\tROLE\tCREATED\tREVOKED")
		for _, c := range list {
			fmt.Fprintf(table, "%s\t%s\t%s\t%t\n", c.Name, c.Role, c.Created.Format(time.RFC3339), c.Revoked)
		}
		return table.Flush()
	})
}

type revokeCredential struct {
	Name string `arg:"" help:"As 'credential list' shows it."`
}

func (c *revokeCredential) Run(env *environment) error {
	return env.manage(func(s *store.Store) error { return s.Revoke(env.ctx, c.Name) })
}

type rotateKey struct{}

func (rotateKey) Run(env *environment) error {
	return env.manage(func(s *store.Store) error { return s.RotateKey(env.ctx) })
}
