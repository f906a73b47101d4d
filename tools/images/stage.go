package main

import (
	"encoding/json"
	"fmt"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// readStage returns the settings of a Dockerfile's stage that starts FROM scratch. It refuses any instruction that it
// would not carry out as an engine does, so that both make the same image.
func readStage(dockerfile, stage string) (config v1.Config, err error) {
	_, lines, found := strings.Cut(dockerfile, "\nFROM scratch AS "+stage+"\n")
	if !found {
		return config, fmt.Errorf("there is no line FROM scratch AS %s", stage)
	}
	lines, _, _ = strings.Cut(lines, "\nFROM ")
	config.ExposedPorts = map[string]struct{}{}
	config.Volumes = map[string]struct{}{}
	for line := range strings.SplitSeq(lines, "\n") {
		instruction, rest, _ := strings.Cut(line, " ")
		isOneWord := !strings.ContainsAny(rest, ` "'$\`)
		switch {
		case line == "" || line[0] == '#' || line == "COPY --from=files /images/"+stage+" /":
		case instruction == "USER" && isOneWord:
			config.User = rest
		case instruction == "WORKDIR" && isOneWord:
			config.WorkingDir = rest
		case instruction == "VOLUME" && isOneWord:
			config.Volumes[rest] = struct{}{}
		case instruction == "ENV" && isOneWord:
			config.Env = append(config.Env, rest)
		case instruction == "EXPOSE":
			for port := range strings.FieldsSeq(rest) {
				config.ExposedPorts[port] = struct{}{}
			}
		case instruction == "ENTRYPOINT" && json.Unmarshal([]byte(rest), &config.Entrypoint) == nil:
		default:
			return config, fmt.Errorf("the stage %s has %q, which only a Docker engine can carry out", stage, line)
		}
	}
	return config, nil
}
