package cli

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/core/common/statedir"
	"github.com/salient-net/salient/core/common/textfile"
)

const maxSecretFileBytes = 4 << 10

// token finds the admin token. One in a state folder is used only for a server on loopback.
func (a *adminClient) token(ctx context.Context, server *url.URL) (string, error) {
	path := a.TokenFile
	if path == "" {
		if token := os.Getenv("SALIENT_ADMIN_TOKEN"); token != "" {
			return token, nil
		}
		if !securehttp.IsLoopbackHost(server.Hostname()) {
			return "", errors.New("a server that is not on loopback needs --token-file or SALIENT_ADMIN_TOKEN")
		}
		path = filepath.Join(stateFolderOf(ctx, server), statedir.TokenFile)
	}
	token, err := readSecret(path)
	if err != nil {
		return "", fmt.Errorf("no admin token: %w; give --token-file or SALIENT_ADMIN_TOKEN", err)
	}
	return token, nil
}

func readSecret(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := textfile.Read(path, file, maxSecretFileBytes)
	return strings.TrimSpace(string(text)), err
}

// stateFolderOf returns the folder that has the key of the server at an address, or else the usual one. It looks in
// SALIENT_STATE, the user's state folder and the systemd unit's, and in their instances.
func stateFolderOf(ctx context.Context, server *url.URL) string {
	own, _ := statedir.DefaultFolder()
	roots := []string{own, statedir.ServiceFolder}
	if given := os.Getenv("SALIENT_STATE"); given != "" {
		roots = append([]string{given}, roots...)
	}
	usual := statedir.Instance(roots[0], os.Getenv("SALIENT_INSTANCE"))
	pin, err := securehttp.PinAt(ctx, server)
	if err != nil {
		return usual // the request itself will say what is wrong
	}
	for _, root := range roots {
		folders := []string{root}
		instances, _ := os.ReadDir(filepath.Join(root, statedir.InstancesFolder))
		for _, instance := range instances {
			folders = append(folders, statedir.Instance(root, instance.Name()))
		}
		for _, folder := range folders {
			if pinIn(folder) == pin {
				return folder
			}
		}
	}
	return usual
}

// pinIn returns the pin of a state folder's key, or nothing.
func pinIn(folder string) string {
	text, _ := readSecret(filepath.Join(folder, statedir.KeyFile))
	words := strings.Fields(strings.ToLower(text))
	if len(words) == 0 {
		return ""
	}
	identity, err := securehttp.NewIdentity(words[len(words)-1])
	if err != nil {
		return ""
	}
	return identity.Pin()
}
