package scaffold

import (
	"bytes"
	"errors"
	"fmt"

	"hyfa.dev/hyfa"
)

const module = "hyfa.dev/hyfa"

func (p Project) addGo(f files) error {
	err := errors.Join(
		f.copyTree(hyfa.GoSDK, ".", "sdk"),
		f.addExample(p, templateFiles, "templates/"+string(p.Kind)+"/main.go"),
		f.expand(p, "main_test.go"),
	)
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
