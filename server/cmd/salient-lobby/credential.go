package main

import (
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/server/internal/lobby/store"
)

// manage says when it makes a database, which more often means the wrong folder than a first start.
func (w *world) manage(work func(*store.Store) error) error {
	_, before := os.Stat(w.database)
	return w.withStore(func(s *store.Store) error {
		if _, after := os.Stat(w.database); before != nil && after == nil {
			fmt.Fprintf(w.stderr, "salient-lobby: made a new database, %s; if the lobby has another, name it with --database\n", w.database)
		}
		if s.BackupPath != "" {
			fmt.Fprintf(w.stderr, "salient-lobby: migrated the database; its backup is %s\n", s.BackupPath)
		}
		return work(s)
	})
}

type addCredential struct {
	Role store.Role `arg:"" enum:"server,studio" help:"server or studio."`
	Name string     `arg:"" help:"What to list and revoke it by."`
}

func (c *addCredential) Run(w *world) error {
	if err := wire.CheckLabel("the credential's name", c.Name); err != nil {
		return err
	}
	return w.manage(func(s *store.Store) error {
		secret, err := s.NewCredential(w.ctx, c.Role, c.Name)
		if err == nil {
			_, err = fmt.Fprintln(w.stdout, secret)
		}
		return err
	})
}

type listCredentials struct{}

func (listCredentials) Run(w *world) error {
	return w.manage(func(s *store.Store) error {
		list, err := s.Credentials(w.ctx)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(w.stdout, 0, 0, 2, ' ', 0)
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

func (c *revokeCredential) Run(w *world) error {
	return w.manage(func(s *store.Store) error { return s.Revoke(w.ctx, c.Name) })
}

type rotateKey struct{}

func (rotateKey) Run(w *world) error {
	return w.manage(func(s *store.Store) error { return s.RotateKey(w.ctx) })
}
