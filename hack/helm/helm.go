// Package helm runs the release of Helm that hack/tools pins, so that Go alone
// is enough to render, package and install the chart.
package helm

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Helm is the path of the program.
type Helm string

// Build compiles Helm into Go's cache, unless it is there.
func Build(ctx context.Context, checkout string) (Helm, error) {
	cmd := exec.CommandContext(ctx, "go", "tool", "-n", "helm")
	cmd.Dir = filepath.Join(checkout, "hack", "tools")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off")
	path, err := output(cmd)
	return Helm(strings.TrimSpace(path)), err
}

// Run returns a command's standard output. An error quotes all that it printed.
func (h Helm) Run(ctx context.Context, args ...string) (string, error) {
	return output(exec.CommandContext(ctx, string(h), args...))
}

func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %q: %w\n%s%s", filepath.Base(cmd.Path), cmd.Args[1:], err, out, &stderr)
	}
	return string(out), nil
}
