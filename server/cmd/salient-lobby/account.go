package main

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/lobby/store"
)

const accountBytes = 16

// parseAccount takes an account's id as it is typed or pasted, with or without the prefix of an identity.
func parseAccount(text string) (string, error) {
	id := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "account:")
	if raw, err := hex.DecodeString(id); err != nil || len(raw) != accountBytes {
		return "", fmt.Errorf("%.80q is not an account's id, which has 32 hex digits: look it up with 'salient-lobby account find NAME'", text)
	}
	return id, nil
}

type findAccounts struct {
	Text string `arg:"" help:"Part of a name, an id, or a studio's subject."`
}

func (c *findAccounts) Run(env *environment) error {
	text := strings.TrimSpace(c.Text)
	if id, err := parseAccount(text); err == nil && strings.Contains(text, ":") {
		text = id
	}
	return env.edit(func(s *store.Store) error {
		found, err := s.FindAccounts(env.ctx, text)
		if err != nil {
			return err
		}
		if len(found) == store.MaxFound {
			fmt.Fprintf(env.stderr, "salient-lobby: these are the %d shortest names; give more of the name to see others\n", store.MaxFound)
		}
		var rows [][]string
		for _, a := range found {
			rows = append(rows, []string{a.ID, showTime(a.Created), strconv.FormatInt(a.Matches, 10), a.Subject, a.Name})
		}
		return printTable(env.stdout, "ID CREATED MATCHES SUBJECT NAME", rows)
	})
}

type exportAccount struct {
	ID string `arg:"" help:"As 'account find' shows it."`
}

func (c *exportAccount) Run(env *environment) error {
	id, err := parseAccount(c.ID)
	if err != nil {
		return err
	}
	return env.edit(func(s *store.Store) error {
		export, err := s.Export(env.ctx, id, store.Start)
		for err == nil && export.Next != "" {
			after, _ := store.ParseCursor(export.Next) // the store has just written it
			var page lobby.Export
			page, err = s.Export(env.ctx, id, after)
			export.Matches = append(export.Matches, page.Matches...)
			export.Next = page.Next
		}
		if err != nil {
			return err
		}
		return printJSON(env.stdout, export)
	})
}

type deleteAccount struct {
	ID  string `arg:"" help:"As 'account find' shows it."`
	Yes bool   `env:"-" help:"Do it. Without this, the command only says whose account it is."`
}

func (c *deleteAccount) Run(env *environment) error {
	id, err := parseAccount(c.ID)
	if err != nil {
		return err
	}
	return env.edit(func(s *store.Store) error {
		stats, err := s.Stats(env.ctx, id)
		if err != nil {
			return err
		}
		if !c.Yes {
			return fmt.Errorf("that is the account of %q, with %d matches. Deleting cannot be undone: add --yes", stats.Name, stats.Matches)
		}
		deletion, err := s.DeleteAccount(env.ctx, id)
		if err != nil {
			return err
		}
		done := "deleted the account " + id
		if deletion.Sanctioned {
			done += "; its ban or mute stays in force"
		}
		_, err = fmt.Fprintln(env.stdout, done)
		return err
	})
}
