package docs

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var (
	repository = os.DirFS("../../../..")

	codeBlock   = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	codeSpan    = regexp.MustCompile("`[^`\n]+`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
	// repositoryPath matches a path from the root, such as core/sim or ./gdext/..., that starts a word.
	repositoryPath = regexp.MustCompile("(?m)(?:^|[\\s`(])(?:\\./)?((?:core|server|gdext|godot_project|schema|tools|docs)/[\\w./*@-]*)")
	docPath        = regexp.MustCompile(`\bdocs/[\w/-]+\.md`)
)

// files returns the files that have one of the extensions, apart from hidden and built ones.
func files(t *testing.T, root fs.FS, extensions ...string) (names []string) {
	t.Helper()
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name()[0] == '.' || entry.Name() == "bin" || name == "dist"):
			return fs.SkipDir
		case !entry.IsDir() && slices.Contains(extensions, path.Ext(name)):
			names = append(names, name)
		}
		return nil
	})
	if err != nil || len(names) == 0 {
		t.Fatalf("found %d files of %v: %v", len(names), extensions, err)
	}
	return names
}

func read(t *testing.T, root fs.FS, name string) string {
	t.Helper()
	text, err := fs.ReadFile(root, name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r", "")
}

// exists reports whether a path, which may have a *, names any file or folder.
func exists(root fs.FS, pattern string) bool {
	matches, _ := fs.Glob(root, pattern)
	return len(matches) > 0
}

// anchors returns the anchors of a page's headings, as GitHub makes them.
func anchors(page string) (found []string) {
	seen := map[string]int{}
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		anchor := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
		repeats := seen[anchor]
		seen[anchor]++
		if repeats > 0 {
			anchor = fmt.Sprintf("%s-%d", anchor, repeats)
		}
		found = append(found, anchor)
	}
	return found
}

// links returns where a page's links lead, as paths from the root with any anchor. It leaves out URLs.
func links(name, page string) (targets []string) {
	prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(page, ""), "")
	for _, match := range link.FindAllStringSubmatch(prose, -1) {
		switch target := match[1]; {
		case strings.Contains(target, "://"):
		case strings.HasPrefix(target, "#"):
			targets = append(targets, name+target)
		default:
			targets = append(targets, path.Join(path.Dir(name), target))
		}
	}
	return targets
}

// broken lists the links and the repository paths in the Markdown files that lead nowhere.
func broken(t *testing.T, root fs.FS) (faults []string) {
	t.Helper()
	for _, name := range files(t, root, ".md") {
		page := read(t, root, name)
		for _, target := range links(name, page) {
			file, anchor, hasAnchor := strings.Cut(target, "#")
			if !exists(root, file) || hasAnchor && !slices.Contains(anchors(read(t, root, file)), anchor) {
				faults = append(faults, fmt.Sprintf("%s links to %s, which does not exist", name, target))
			}
		}
		for _, code := range slices.Concat(codeBlock.FindAllString(page, -1), codeSpan.FindAllString(page, -1)) {
			// A diff may create its file. Package guide applies the diffs, which checks their paths.
			if strings.HasPrefix(code, "```diff") {
				continue
			}
			for _, match := range repositoryPath.FindAllStringSubmatch(code, -1) {
				if named := strings.TrimRight(match[1], "./"); !exists(root, named) {
					faults = append(faults, fmt.Sprintf("%s names %s, which does not exist", name, named))
				}
			}
		}
	}
	return faults
}

func TestEveryLinkAndPathInTheDocsExists(t *testing.T) {
	for _, fault := range broken(t, repository) {
		t.Error(fault)
	}
}

func TestABrokenLinkAnchorOrPathIsFound(t *testing.T) {
	root := fstest.MapFS{
		"core/sim/move.go": {},
		"README.md": {Data: []byte("# Top\n" +
			"[a](guides/a.md#the-servers-gate) [b](guides/a.md#the-servers-gate-1) [c](#top) [d](https://example.com/x) `[e](code)`\n" +
			"`core/sim` `core/sim/*.go` `go test ./core/...` `bin/salient`\n" +
			"[f](guides/gone.md) [g](guides/a.md#comment) `core/gone`\n")},
		"guides/a.md": {Data: []byte("## The server's `gate`\n## The server's gate\n[h](../README.md) [i](#top)\n" +
			"```sh\n# comment\ngo test ./tools/gone\n```\n```diff\n--- core/sim/new.go\n```\n")},
	}
	want := []string{
		"README.md links to guides/gone.md, which does not exist",
		"README.md links to guides/a.md#comment, which does not exist",
		"README.md names core/gone, which does not exist",
		"guides/a.md links to guides/a.md#top, which does not exist",
		"guides/a.md names tools/gone, which does not exist",
	}
	if got := broken(t, root); !slices.Equal(got, want) {
		t.Errorf("got:\n%s", strings.Join(got, "\n"))
	}
}

func TestEveryPageThatTheCodeNamesExists(t *testing.T) {
	for _, name := range files(t, repository, ".go", ".gd", ".fbs", ".sh", ".txt", ".yaml", ".toml", ".service") {
		for _, page := range docPath.FindAllString(read(t, repository, name), -1) {
			if !exists(repository, page) {
				t.Errorf("%s names %s, which does not exist", name, page)
			}
		}
	}
}

func TestTheIndexAndTheReadmeLinkToEveryPage(t *testing.T) {
	pages, err := fs.Glob(repository, "docs/*/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("found %d pages: %v", len(pages), err)
	}
	for _, index := range []string{"README.md", "docs/README.md"} {
		linked := links(index, read(t, repository, index))
		for _, page := range pages {
			if !slices.Contains(linked, page) {
				t.Errorf("%s does not link to %s", index, page)
			}
		}
	}
}
