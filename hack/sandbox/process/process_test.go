package process_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
)

const envParent = "PROCESS_TEST_PARENT"

func TestMain(m *testing.M) {
	if os.Getenv(envParent) == "" {
		m.Run()
	} else if err := actAsParent(); err != nil {
		fmt.Println(err)
	}
}

// actAsParent starts a grandchild that holds file 3 open, and waits to be killed.
func actAsParent() error {
	family, err := process.NewFamily()
	if err != nil {
		return err
	}
	cmd := exec.Command("sh", "-c", "sleep 600 & echo forked; wait")
	cmd.ExtraFiles = []*os.File{os.NewFile(3, "lifeline")}
	child, err := family.Start(cmd, filepath.Join(family.Dir, "log"))
	if err != nil {
		return err
	}
	if err := child.WaitForLog(context.Background(), "forked"); err != nil {
		return err
	}
	fmt.Println(family.Dir)
	<-child.Done()
	return family.Close()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestNothingOutlivesAKilledParent(t *testing.T) {
	lifeline, held, err := os.Pipe()
	check(t, err)
	parent := exec.Command(os.Args[0])
	parent.Env, parent.ExtraFiles = append(os.Environ(), envParent+"=1"), []*os.File{held}
	stdout, err := parent.StdoutPipe()
	check(t, err)
	check(t, parent.Start())
	check(t, held.Close())
	line, err := bufio.NewReader(stdout).ReadString('\n')
	check(t, err)
	dir := strings.TrimSpace(line)
	_, err = os.Stat(dir)
	check(t, err)

	check(t, parent.Process.Kill())
	_ = parent.Wait()
	check(t, lifeline.SetReadDeadline(time.Now().Add(time.Minute)))
	if _, err := io.ReadAll(lifeline); err != nil {
		t.Errorf("a descendant is still alive: %v", err)
	}
	check(t, wait.PollUntilContextTimeout(t.Context(), 10*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		_, err := os.Stat(dir)
		return os.IsNotExist(err), nil
	}))
}

func TestProcessIsMeasuredStoppedAndQuoted(t *testing.T) {
	family, err := process.NewFamily()
	check(t, err)
	t.Cleanup(func() { check(t, family.Close()) })
	child, err := family.Start(exec.Command("sh", "-c", "echo last words; exec sleep 600"), filepath.Join(family.Dir, "log"))
	check(t, err)
	check(t, child.WaitForLog(t.Context(), "words"))
	check(t, child.WaitFor(t.Context(), func() bool {
		usage, err := child.Usage()
		return err == nil && usage.RSS > 0
	}))

	child.Pause()
	guarded := process.Guard(t.Context(), func(ctx context.Context) error {
		check(t, child.Stop(t.Context()))
		<-ctx.Done()
		return nil
	}, child)
	for _, err := range []error{guarded, child.WaitForLog(t.Context(), "ready")} {
		if err == nil || !strings.Contains(err.Error(), "code 143") || !strings.Contains(err.Error(), "last words") {
			t.Errorf("relying on a stopped process gave %v, want its exit code and log", err)
		}
	}
}
