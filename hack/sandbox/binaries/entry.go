package binaries

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockRetry        = 100 * time.Millisecond
	progressInterval = 15 * time.Second
	quotedLines      = 30
)

// ensure returns an entry's bin directory. If the entry is missing, it first
// runs the command that fills a prefix with it.
func (c *Cache) ensure(ctx context.Context, entry, cost string, fill func(prefix string) *exec.Cmd) (string, error) {
	final := filepath.Join(c.dir, entry)
	bin := filepath.Join(final, "bin")
	unlock, err := c.lock(ctx, entry)
	if err != nil {
		return "", err
	}
	defer unlock()
	if _, err := os.Stat(bin); err == nil {
		return bin, nil
	}

	fmt.Fprintf(c.progress, "Preparing %s in %s. This is done once: %s.\n", entry, c.dir, cost)
	partial := final + ".partial"
	if err := os.RemoveAll(partial); err != nil {
		return "", err
	}
	if err := c.run(fill(partial), entry); err != nil {
		return "", err
	}
	return bin, os.Rename(partial, final)
}

func (c *Cache) lock(ctx context.Context, entry string) (unlock func(), err error) {
	lock := flock.New(filepath.Join(c.dir, entry+".lock"))
	defer c.reportEvery(entry, func() string { return "waiting for another process to prepare it" })()
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	return func() { _ = lock.Close() }, nil // Exiting releases it too.
}

// run runs a slow command, showing its latest line of output now and then.
func (c *Cache) run(cmd *exec.Cmd, what string) error {
	var output transcript
	cmd.Stdout, cmd.Stderr = &output, &output
	cmd.WaitDelay = time.Second // After a cancellation, orphaned compilers hold the pipe open.
	defer c.reportEvery(what, func() string { return output.last(1) })()
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("prepare %s: %w\n%s", what, err, output.last(quotedLines))
	}
	return nil
}

func (c *Cache) reportEvery(what string, state func() string) (stop func()) {
	began, done := time.Now(), make(chan struct{})
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for {
			select {
			case <-time.After(progressInterval):
				fmt.Fprintf(c.progress, "  %s, %s: %s\n", what, time.Since(began).Round(time.Second), state())
			case <-done:
				return
			}
		}
	})
	return func() {
		close(done)
		reporter.Wait()
	}
}

// transcript is a command's output, readable while it is being written.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) last(n int) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := strings.Split(strings.TrimSpace(t.text.String()), "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}
