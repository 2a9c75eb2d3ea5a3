package scaffold

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"hyfa.dev/hyfa"
)

const module = "hyfa.dev/hyfa"

// sdkModules are those that the SDK's packages import, on any system.
var sdkModules = []string{
	"github.com/agext/levenshtein", "github.com/fatih/color", "github.com/golang/protobuf",
	"github.com/hashicorp/go-hclog", "github.com/hashicorp/go-plugin", "github.com/hashicorp/yamux",
	"github.com/mattn/go-colorable", "github.com/mattn/go-isatty", "github.com/oklog/run",
	"golang.org/x/net", "golang.org/x/sys", "golang.org/x/text", "gonum.org/v1/gonum",
	"google.golang.org/genproto/googleapis/rpc", "google.golang.org/grpc", "google.golang.org/protobuf",
}

// onlySDKModules drops the other requirements from a go.mod, lest a plugin's author download Temporal and the like.
func onlySDKModules(goMod []byte) (kept []byte) {
	for line := range bytes.Lines(goMod) {
		if line[0] != '\t' || slices.Contains(sdkModules, string(bytes.Fields(line)[0])) {
			kept = append(kept, line...)
		}
	}
	return kept
}

func (p Project) addGo(f files) error {
	err := errors.Join(
		f.copyTree(hyfa.GoSDK, ".", "sdk"),
		f.addExample(p, templateFiles, "templates/"+string(p.Kind)+"/main.go"),
		f.expand(p, "main_test.go"),
	)
	f["sdk/go.mod"] = onlySDKModules(f["sdk/go.mod"])
	// With the SDK's own requirements and checksums, the project builds without a go mod tidy.
	requirements := bytes.TrimPrefix(f["sdk/go.mod"], []byte("module "+module))
	f["go.mod"] = fmt.Appendf(nil, "module hyfa.plugin/%s%s\nrequire %s v0.0.0\n\nreplace %[3]s => ./sdk\n",
		p.Name, requirements, module)
	f["go.sum"] = f["sdk/go.sum"]
	return err
}

func (p Project) addPython(f files) error {
	return errors.Join(
		f.copyTree(hyfa.PythonSDK, "plugins/python/hyfa", "hyfa"),
		f.addExample(p, hyfa.PythonSDK, "plugins/python/examples/"+string(p.Kind)+".py"),
		f.expand(p, "test_plugin.py", "requirements.txt"),
	)
}
