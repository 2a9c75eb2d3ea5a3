// Command typecheck type-checks the module, its tests and its dependencies for the GOOS and GOARCH in the environment.
// It finds what a cross build would, short of linking, in a fraction of the time, since it compiles nothing.
package main

import (
	"log"
	"os"

	"golang.org/x/tools/go/packages"
)

func main() {
	loaded, err := packages.Load(&packages.Config{
		Mode:  packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedTypes,
		Tests: true,
	}, "./...")
	if err != nil {
		log.Fatal(err)
	}
	if packages.PrintErrors(loaded) > 0 {
		os.Exit(1)
	}
}
