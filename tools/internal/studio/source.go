package studio

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/salient-net/salient/core/common/atomicfile"
)

// Salient is not hosted under its module's name, so a comment in go.mod says where to get it.
const sourceComment = "// salient-source: "

var (
	sourceLine = regexp.MustCompile(`(?m)^` + sourceComment + `(.*?)\s*(\n|\z)\n?`)
	// gitURL matches scheme://... and user@host:path.
	gitURL = regexp.MustCompile(`^(\w[\w+.-]*://|\w[\w.-]*@[\w.-]+:)`)
)

// A Source says where a module gets Salient.
type Source struct {
	// Place is a checkout's folder, which the module then uses as it is, or a git URL.
	Place string
	// Revision is a tag, a branch or a commit at that URL. It defaults to HEAD.
	Revision string
}

func isCheckout(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, "tools", "scripts", "build-game"))
	return err == nil
}

// NearbyCheckout returns the checkout that this program lies in, or else the working folder does.
func NearbyCheckout() (string, error) {
	self, _ := os.Executable() // with none, the working folder is searched twice
	self, _ = filepath.EvalSymlinks(self)
	for _, start := range []string{filepath.Dir(self), "."} {
		if folder, ok := findUp(start, isCheckout); ok {
			return folder, nil
		}
	}
	return "", errors.New("cannot tell where Salient's source is: give --source, with the folder of a checkout or a git URL")
}

func (s Source) check() error {
	parsed, _ := url.Parse(s.Place)
	switch {
	case strings.ContainsFunc(s.Place+s.Revision, unicode.IsControl):
		return errors.New("the source has a character that cannot be shown")
	case !gitURL.MatchString(s.Place) && !isCheckout(s.Place):
		return fmt.Errorf("%s is not a checkout of Salient, nor a git URL such as file:///srv/salient.git", s.Place)
	case !gitURL.MatchString(s.Place) && s.Revision != "":
		return errors.New("a revision needs a git URL as the source, such as file:///srv/salient; a checkout is used as it is")
	case parsed != nil && parsed.User != nil && strings.Contains(parsed.User.String(), ":"):
		return errors.New("the source's URL has a password, which would be written to go.mod: use a credential helper of git")
	}
	return nil
}

// ChangeSource makes the module in a folder use another Salient. If that fails, its files are as they were.
func ChangeSource(ctx context.Context, folder string, source Source, log io.Writer) (err error) {
	if err := cmp.Or(checkLayout(folder), source.check()); err != nil {
		return err
	}
	m, err := newModule(folder, log)
	if err != nil {
		return err
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		path := filepath.Join(m.Dir, name)
		if before, readErr := os.ReadFile(path); readErr == nil {
			defer func() {
				if err != nil {
					err = errors.Join(err, atomicfile.Write(path, before, 0o644))
				}
			}()
		}
	}
	if err := m.setSource(ctx, source); err != nil {
		return err
	}
	if err := m.findSource(ctx); err != nil {
		return err
	}
	return m.tidy(ctx)
}

// setSource writes the source into go.mod.
func (m *Module) setSource(ctx context.Context, source Source) error {
	path := filepath.Join(m.Dir, "go.mod")
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text = sourceLine.ReplaceAll(text, nil)
	isURL := gitURL.MatchString(source.Place)
	if isURL {
		text = append([]byte(sourceComment+source.Place+"\n\n"), text...)
	}
	if err := atomicfile.Write(path, text, 0o644); err != nil {
		return err
	}
	var edits []string
	if isURL {
		fetched, err := m.download(ctx, requirement{salientPath, cmp.Or(source.Revision, "HEAD")})
		if err != nil {
			return err
		}
		edits = []string{"-require=" + salientPath + "@" + fetched.Version, "-dropreplace=" + salientPath}
	} else {
		checkout, err := filepath.Abs(source.Place)
		if err != nil {
			return err
		}
		edits = []string{"-require=" + salientPath + "@v0.0.0", "-replace=" + salientPath + "=" + checkout}
	}
	_, err = m.goTool(ctx, nil, append(append([]string{"mod", "edit"}, edits...), "go.mod")...)
	return err
}

// fetchEnv returns the environment in which Go reads only go.mod, and gets Salient from the URL that is noted there.
func (m *Module) fetchEnv(ctx context.Context) ([]string, error) {
	env := []string{"GOWORK=off"}
	text, err := os.ReadFile(filepath.Join(m.Dir, "go.mod"))
	noted := sourceLine.FindSubmatch(text)
	if noted == nil {
		return env, err
	}
	for _, name := range []string{"GONOPROXY", "GONOSUMDB"} {
		patterns, err := m.goTool(ctx, env, "env", name)
		if err != nil {
			return nil, err
		}
		env = append(env, name+"="+salientPath+","+patterns)
	}
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // unset means none
	return append(env,
		fmt.Sprintf("GIT_CONFIG_KEY_%d=url.%s.insteadOf", count, noted[1]),
		fmt.Sprintf("GIT_CONFIG_VALUE_%d=https://%s", count, salientPath),
		fmt.Sprintf("GIT_CONFIG_COUNT=%d", count+1)), nil
}

// A download is a module in Go's cache, as "go mod download" describes it.
type download struct{ Version, Dir, Sum, Error string }

func (m *Module) download(ctx context.Context, wanted requirement) (d download, err error) {
	env, err := m.fetchEnv(ctx)
	if err != nil {
		return d, err
	}
	text, err := m.goTool(ctx, env, "mod", "download", "-json", wanted.Path+"@"+wanted.Version)
	if json.Unmarshal([]byte(text), &d) == nil && d.Error != "" {
		return d, fmt.Errorf("cannot get Salient: %s", strings.Join(strings.Fields(d.Error), " "))
	}
	return d, err
}

// tidy makes go.mod and go.sum fit the module's code. It starts from Salient's own checksums, so that Go need not look
// each one up.
func (m *Module) tidy(ctx context.Context) error {
	path := filepath.Join(m.Dir, "go.sum")
	own, _ := os.ReadFile(path) // a new module has none
	known, err := os.ReadFile(filepath.Join(m.Source, "go.sum"))
	if err != nil {
		return err
	}
	if err := atomicfile.Write(path, append(known, own...), 0o644); err != nil {
		return err
	}
	env, err := m.fetchEnv(ctx)
	if err == nil {
		_, err = m.goTool(ctx, env, "mod", "tidy")
	}
	return err
}

// findSource sets Path and Source.
func (m *Module) findSource(ctx context.Context) error {
	wanted, required, err := m.readGoMod(ctx)
	if err != nil {
		return err
	}
	if wanted.Version != "" {
		return m.useCached(ctx, wanted, required)
	}
	m.Source = wanted.Path
	if !filepath.IsAbs(m.Source) {
		m.Source = filepath.Join(m.Dir, m.Source)
	}
	if !isCheckout(m.Source) {
		return fmt.Errorf("go.mod looks for Salient in %s, which is not a checkout of it: give --source", m.Source)
	}
	return m.pointWorkspace(ctx, "")
}

// useCached makes the module use a copy of a Salient that is in Go's cache. cgo looks for ENet inside Salient's
// folder, which is read-only there, and the cache keeps no permission to execute a script.
func (m *Module) useCached(ctx context.Context, wanted requirement, required string) error {
	cached, err := m.download(ctx, wanted)
	if err != nil {
		return err
	}
	if !isCheckout(cached.Dir) {
		return fmt.Errorf("Salient %s cannot build a game's module: give a later one, with --source", cached.Version) //nolint:staticcheck // a name
	}
	copies, err := copiesFolder()
	if err != nil {
		return err
	}
	m.Source = filepath.Join(copies, fmt.Sprintf("%s-%.4x", cached.Version, sha256.Sum256([]byte(cached.Sum))))
	if !isCheckout(m.Source) {
		fmt.Fprintf(m.log, "salient: copying Salient %s to %s\n", cached.Version, m.Source)
		if err := copySource(cached.Dir, m.Source); err != nil {
			return err
		}
	}
	return m.pointWorkspace(ctx, required)
}

func copiesFolder() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "salient", "source"), err
}

// copySource makes a whole copy appear at once, so that another build never sees half of one.
func copySource(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	partial, err := os.MkdirTemp(filepath.Dir(to), "partial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(partial)
	if err := os.CopyFS(partial, os.DirFS(from)); err != nil {
		return err
	}
	scripts := filepath.Join(partial, "tools", "scripts")
	entries, err := os.ReadDir(scripts)
	for _, entry := range entries {
		err = cmp.Or(err, os.Chmod(filepath.Join(scripts, entry.Name()), 0o755))
	}
	if err != nil {
		return err
	}
	if err := os.Rename(partial, to); err != nil && !isCheckout(to) {
		return err
	}
	return nil
}
