package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

const deployFolder = "../../deploy"

// A manifest has the fields that these tests read, of any kind of Kubernetes object.
type manifest struct {
	Kind      string
	Resources []string
	Metadata  struct{ Name string }
	Spec      spec
}

type spec struct {
	Replicas    int
	AccessModes []string `yaml:"accessModes"`
	Template    *struct{ Spec spec }
	Containers  []container
	Volumes     []struct {
		Name  string
		Claim struct {
			ClaimName string `yaml:"claimName"`
		} `yaml:"persistentVolumeClaim"`
		Secret struct {
			SecretName string `yaml:"secretName"`
		}
	}
}

type container struct {
	Env    []struct{ Name, Value string }
	Mounts []struct {
		Name     string
		Path     string `yaml:"mountPath"`
		ReadOnly bool   `yaml:"readOnly"`
	} `yaml:"volumeMounts"`
	Probe struct {
		Get struct{ Scheme string } `yaml:"httpGet"`
	} `yaml:"readinessProbe"`
}

// readManifests returns the objects of some files, and of the resources that they list, by kind and name.
func readManifests(t *testing.T, folder string, files ...string) map[string]spec {
	all := map[string]spec{}
	for i := 0; i < len(files); i++ {
		text, err := os.ReadFile(filepath.Join(deployFolder, folder, files[i]))
		check(t, err)
		for decoder := yaml.NewDecoder(strings.NewReader(string(text))); ; {
			var m manifest
			err := decoder.Decode(&m)
			if errors.Is(err, io.EOF) {
				break
			}
			check(t, err)
			all[m.Kind+"/"+m.Metadata.Name] = m.Spec
			files = append(files, m.Resources...)
		}
	}
	return all
}

func (s spec) pod() spec {
	if s.Template != nil {
		return s.Template.Spec.pod()
	}
	return s
}

func (s spec) variable(name string) string {
	for _, variable := range s.pod().Containers[0].Env {
		if variable.Name == name {
			return variable.Value
		}
	}
	return ""
}

// A podFile is where a pod's file is.
type podFile struct {
	claim, secret string
	readOnly      bool
}

func (s spec) placeOf(path string) (found podFile) {
	for _, mount := range s.pod().Containers[0].Mounts {
		for _, volume := range s.pod().Volumes {
			if volume.Name == mount.Name && strings.HasPrefix(path, mount.Path+"/") {
				found = podFile{volume.Claim.ClaimName, volume.Secret.SecretName, mount.ReadOnly}
			}
		}
	}
	return found
}

func TestInTheManifestsNothingThatIsStoredGoesWithAPod(t *testing.T) {
	dockerfile, err := os.ReadFile(filepath.Join(deployFolder, "Dockerfile"))
	check(t, err)
	const home = "/var/lib/salient"
	if !strings.Contains(string(dockerfile), "SALIENT_STATE="+home+"/") || !strings.Contains(string(dockerfile), "WORKDIR "+home+"\n") {
		t.Error("the images keep their files elsewhere")
	}

	all := readManifests(t, ".", "kustomization.yaml")
	results := all["Fleet/salient"].placeOf(home + "/state/results/set-aside")
	if results.readOnly || !slices.Contains(all["PersistentVolumeClaim/"+results.claim].AccessModes, "ReadWriteMany") {
		t.Errorf("results are not on a volume that all servers share: %+v", results)
	}
	if !all["Deployment/salient-lobby"].placeOf(home + "/" + defaultDatabase).readOnly {
		t.Error("each lobby could make a SQLite file of its own")
	}

	sqlite := readManifests(t, "sqlite", "kustomization.yaml", "lobby.yaml")
	single := sqlite["Deployment/salient-lobby"]
	file := single.placeOf(single.variable("SALIENT_LOBBY_DATABASE"))
	if _, claimed := sqlite["PersistentVolumeClaim/"+file.claim]; !claimed || file.readOnly || single.Replicas != 1 {
		t.Errorf("%d lobbies have their file at %+v", single.Replicas, file)
	}
}

func TestInTheManifestsServersReachTheLobbyByTLS(t *testing.T) {
	all := readManifests(t, ".", "kustomization.yaml")
	lobbies := all["Deployment/salient-lobby"]
	servers := all["Fleet/salient"]
	if url := servers.variable("SALIENT_LOBBY"); !strings.HasPrefix(url, "https://") || lobbies.pod().Containers[0].Probe.Get.Scheme != "HTTPS" {
		t.Errorf("the servers call %s, or the probe is plain", url)
	}
	for name, owner := range map[string]spec{"SALIENT_LOBBY_TLS_CERT": lobbies, "SALIENT_LOBBY_TLS_KEY": lobbies, "SALIENT_LOBBY_CA": servers} {
		if got := owner.placeOf(owner.variable(name)); got.secret != "salient-lobby-tls" {
			t.Errorf("%s names a file at %+v", name, got)
		}
	}
}
