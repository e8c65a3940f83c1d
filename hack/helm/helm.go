// Package helm runs the release of Helm that hack/tools pins, so that Go alone
// is enough to render, package and install the chart.
package helm

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
)

// Helm is the path of the program.
type Helm string

// Build compiles Helm into Go's cache, unless it is there.
func Build(ctx context.Context, checkout string) (Helm, error) {
	cmd := exec.CommandContext(ctx, "go", "tool", "-n", "helm")
	cmd.Dir = filepath.Join(checkout, "hack", "tools")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off")
	path, err := process.Output(cmd)
	return Helm(strings.TrimSpace(path)), err
}

// Run returns a command's standard output. An error quotes all that it printed.
func (h Helm) Run(ctx context.Context, args ...string) (string, error) {
	return process.Output(exec.CommandContext(ctx, string(h), args...))
}
