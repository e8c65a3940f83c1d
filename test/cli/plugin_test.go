package cli_test

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"
	"sigs.k8s.io/yaml"

	"github.com/bobbin-dev/bobbin/hack/sandbox"
)

// The plugin's exit codes.
const (
	fault       = 1
	usage       = 2
	failed      = 3
	killed      = 4
	timedOut    = 5
	interrupted = 130
)

// transcript is output that may be read while it is written.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (s *transcript) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(data)
}

func (s *transcript) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// call is one run of the plugin.
type call struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr transcript
	copying        sync.WaitGroup
}

func pluginPath() string { return filepath.Join(cluster.Path()[0], "kubectl-bobbin") }

func prepare(t testing.TB, as sandbox.Identity, args ...string) *call {
	ctx, cancel := context.WithTimeout(t.Context(), 3*patience)
	t.Cleanup(cancel)
	c := &call{t: t, cmd: exec.CommandContext(ctx, pluginPath(), args...)}
	c.cmd.Env = []string{"KUBECONFIG=" + as.Kubeconfig, "KUBECACHEDIR=" + filepath.Join(cluster.Dir, "kubectl"), "TERM=xterm"}
	c.cmd.Stdout, c.cmd.Stderr = &c.stdout, &c.stderr
	return c
}

func (c *call) start() *call {
	c.t.Helper()
	must(c.t, c.cmd.Start())
	c.t.Cleanup(func() {
		// It has ended already, unless the test left it running.
		_, _ = c.cmd.Process.Kill(), c.cmd.Wait()
	})
	return c
}

// bobbin starts the plugin as the administrator.
func bobbin(t testing.TB, args ...string) *call {
	t.Helper()
	return prepare(t, cluster.Identity, args...).start()
}

// answering starts the plugin with a line for its question.
func answering(t *testing.T, answer string, args ...string) *call {
	t.Helper()
	c := prepare(t, cluster.Identity, args...)
	c.cmd.Stdin = strings.NewReader(answer + "\n")
	return c.start()
}

// onTerminal starts the plugin with a terminal for its standard output.
func onTerminal(t *testing.T, args ...string) *call {
	t.Helper()
	screen, device, err := pty.Open()
	must(t, err)
	defer device.Close()
	must(t, pty.Setsize(screen, &pty.Winsize{Rows: 40, Cols: 160}))
	c := prepare(t, cluster.Identity, args...)
	c.cmd.Stdout = device
	c.copying.Go(func() {
		defer screen.Close()
		_, _ = io.Copy(&c.stdout, screen) // A terminal ends with an error.
	})
	return c.start()
}

func (c *call) String() string {
	return "bobbin " + strings.Join(c.cmd.Args[1:], " ") + "\n--- stdout\n" + c.stdout.String() + "--- stderr\n" + c.stderr.String()
}

// exits waits for the end, which must come with a certain code.
func (c *call) exits(code int) *call {
	c.t.Helper()
	_ = c.cmd.Wait() // The code says it all.
	c.copying.Wait()
	if got := c.cmd.ProcessState.ExitCode(); got != code {
		c.t.Fatalf("exit code %d, want %d: %s", got, code, c)
	}
	c.t.Log(c)
	return c
}

func (c *call) succeeds() *call {
	c.t.Helper()
	return c.exits(0)
}

func (c *call) interrupt() *call {
	c.t.Helper()
	must(c.t, c.cmd.Process.Signal(os.Interrupt))
	return c
}

// matches treats ^ and $ as the ends of a line, and a space as any number of them.
func matches(text, pattern string) bool {
	return regexp.MustCompile("(?m)" + strings.ReplaceAll(pattern, " ", " +")).MatchString(text)
}

func (c *call) check(stream *transcript, want bool, patterns []string) *call {
	c.t.Helper()
	for _, pattern := range patterns {
		if matches(stream.String(), pattern) != want {
			c.t.Errorf("a match for %q should be %t: %s", pattern, want, c)
		}
	}
	return c
}

// prints checks the standard output.
func (c *call) prints(patterns ...string) *call {
	c.t.Helper()
	return c.check(&c.stdout, true, patterns)
}

func (c *call) omits(patterns ...string) *call {
	c.t.Helper()
	return c.check(&c.stdout, false, patterns)
}

// says checks the standard error.
func (c *call) says(patterns ...string) *call {
	c.t.Helper()
	return c.check(&c.stderr, true, patterns)
}

// reaches waits until a running plugin has written something, on either stream.
func (c *call) reaches(pattern string) *call {
	c.t.Helper()
	reached := false
	defer func() {
		if !reached {
			c.t.Log(c)
		}
	}()
	eventually(c.t, pattern, func() bool { return matches(c.stdout.String(), pattern) || matches(c.stderr.String(), pattern) })
	reached = true
	return c
}

// settles runs a command until it prints every pattern, since a status may lag.
func settles(t *testing.T, args []string, patterns ...string) *call {
	t.Helper()
	var last *call
	defer func() { t.Log(last) }()
	eventually(t, strings.Join(patterns, " and "), func() bool {
		last = prepare(t, cluster.Identity, args...)
		return last.cmd.Run() == nil && !slices.ContainsFunc(patterns, func(pattern string) bool { return !matches(last.stdout.String(), pattern) })
	})
	return last
}

// decoded reads a call's JSON or YAML.
func decoded[T any](c *call) (value T) {
	c.t.Helper()
	must(c.t, yaml.Unmarshal([]byte(c.stdout.String()), &value))
	return value
}
