package cluster

import (
	"os/exec"
	"strings"
	"testing"

	"go.temporal.io/sdk/contrib/envconfig"

	rt "hyfa.dev/hyfa/internal/risktest"
)

// The settings are only read here: nothing is dialled.
func TestAPIKeyNeverLeavesTheMachineInPlainText(t *testing.T) {
	const key, noTLS = "api_key = 'k'\n", "tls.disabled = true\n"
	for _, c := range []struct {
		address, profile string
		tls, refused     bool
	}{
		{address: "temporal.test:7233"},
		{address: "temporal.test:7233", profile: key, tls: true},
		{address: "temporal.test:7233", profile: key + noTLS, refused: true},
		{address: "temporal.test:7233", profile: "grpc_meta.Authorization = 'Bearer k'", refused: true},
		{address: "localhost.test:7233", profile: key + noTLS, refused: true},
		{address: "localhost:7233", profile: key + noTLS},
		{address: "[::1]:7233", profile: key + noTLS},
	} {
		options, err := Config{Address: c.address}.options(envconfig.LoadClientConfigProfileOptions{
			ConfigFileData: []byte("[profile.p]\n" + c.profile), ConfigFileProfile: "p", DisableEnv: true,
		})
		rt.Equal(t, c.address+" with "+c.profile, []bool{options.ConnectionOptions.TLS != nil, err != nil},
			[]bool{c.tls, c.refused})
	}
}

func TestOnlyTheProgramDependsOnTemporalAndStores(t *testing.T) {
	listed, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "hyfa.dev/hyfa/...").Output()
	rt.Check(t, err)
	var dependants []string
	for line := range strings.Lines(string(listed)) {
		if strings.Contains(line, " go.temporal.io/") || strings.Contains(line, " gocloud.dev/") ||
			strings.Contains(line, " github.com/aws/") {
			dependants = append(dependants, strings.Fields(line)[0])
		}
	}
	rt.Equal(t, "the packages", dependants, []string{"hyfa.dev/hyfa/cmd/hyfa", "hyfa.dev/hyfa/core/cluster"})
}
