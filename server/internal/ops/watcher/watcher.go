// Package watcher says when a game's scripts, or some other files, have been saved. It reads none of them.
package watcher

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/salient-net/salient/core/gamefolder"
)

const (
	// quietTime is how long the files must stay as they are before a change is reported, so that a save in several
	// steps, or of several files, counts as one.
	quietTime = 200 * time.Millisecond
	// refillTime is how much longer a file that is empty or gone may take to come back. An editor truncates or moves
	// a file before it writes the new text, and a script that is missing would be taken out of the game.
	refillTime = 800 * time.Millisecond
)

// A Watcher watches folders and not files, so that it keeps working when an editor saves by renaming.
type Watcher struct {
	notify *fsnotify.Watcher
	// folder is the game's, or empty. It and files are absolute.
	folder string
	files  []string
	// list returns the files as they are named now.
	list func() []string
}

// New starts to collect the changes to the scripts of a game's folder, which may be empty, and to some files. It asks
// for those again after each change, which may have named others.
func New(folder string, files func() []string) (w *Watcher, err error) {
	w = &Watcher{list: files}
	if folder != "" {
		w.folder, err = filepath.Abs(folder)
	}
	if err != nil {
		return nil, err
	}
	w.notify, err = fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	if err := w.addFolders(); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// addFolders watches each folder that may hold a script or one of the files. One that is removed drops out by itself.
func (w *Watcher) addFolders() error {
	var folders []string
	w.files = nil
	for _, file := range w.list() {
		absolute, err := filepath.Abs(file)
		if err != nil {
			return err
		}
		w.files = append(w.files, absolute)
		folders = append(folders, filepath.Dir(absolute))
	}
	if w.folder != "" {
		listing, err := gamefolder.List(w.folder)
		if err != nil {
			return err
		}
		for _, folder := range listing.Folders {
			folders = append(folders, filepath.Join(w.folder, folder))
		}
	}
	for _, folder := range folders {
		if err := w.notify.Add(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot watch %s: %w", folder, err)
		}
	}
	return nil
}

// Run calls saved after each change, and failed if a folder cannot be watched. It returns after Close.
func (w *Watcher) Run(saved func(), failed func(error)) {
	var due <-chan time.Time
	changed := map[string]bool{}
	for {
		select {
		case event, open := <-w.notify.Events:
			if !open {
				return
			}
			if w.matters(event) {
				changed[event.Name] = true
				due = time.After(quietTime)
			}
		case _, open := <-w.notify.Errors:
			if !open {
				return
			}
			due = time.After(quietTime) // events were lost, so anything may have changed
		case <-due:
			unfinished := hasEmptyFile(changed)
			clear(changed)
			if unfinished {
				due = time.After(refillTime)
				continue
			}
			if err := w.addFolders(); err != nil {
				failed(err)
			}
			saved()
			_ = w.addFolders() // for the files that the change has named; any other failure has just been reported
		}
	}
}

func (w *Watcher) matters(event fsnotify.Event) bool {
	switch name := filepath.Base(event.Name); {
	case event.Op == fsnotify.Chmod:
		return false
	case filepath.Ext(name) == gamefolder.ScriptExtension || name == gamefolder.IgnoreFile || slices.Contains(w.files, event.Name):
		return true
	case event.Has(fsnotify.Create):
		info, err := os.Stat(event.Name)
		return err == nil && info.IsDir()
	default: // a folder that has gone cannot be told from a file any more
		return event.Has(fsnotify.Remove|fsnotify.Rename) && filepath.Ext(name) == ""
	}
}

// hasEmptyFile reports whether any script or TOML file among some paths is empty or missing.
func hasEmptyFile(paths map[string]bool) bool {
	for path := range paths {
		if extension := filepath.Ext(path); extension != gamefolder.ScriptExtension && extension != ".toml" {
			continue
		}
		if info, err := os.Stat(path); err != nil || info.Size() == 0 {
			return true
		}
	}
	return false
}

// Close stops watching.
func (w *Watcher) Close() { _ = w.notify.Close() } // nothing is lost if that fails
