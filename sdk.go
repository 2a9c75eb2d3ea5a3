// Package hyfa holds the source of the plugin SDKs, so that the binary can hand it to new projects.
// The framework itself starts at package core, and a plugin at package plugins.
package hyfa

import "embed"

// GoSDK is the part of this module that a plugin imports.
//
//go:embed go.mod go.sum LICENSE
//go:embed core/kernel/*.go core/kernel/*.s core/risk core/factor core/session
//go:embed plugins/*.go plugins/internal plugins/proto/hyfa plugins/conformance plugins/plugintest
//go:embed internal/floatbytes internal/heap/*.go internal/near
var GoSDK embed.FS

// PythonSDK is the Python package, and the examples from which its projects start.
//
//go:embed plugins/python/hyfa/*.py plugins/python/hyfa/py.typed plugins/python/hyfa/_wire/*.py
//go:embed plugins/python/hyfa/_wire/*.pyi plugins/python/examples/*.py
var PythonSDK embed.FS
