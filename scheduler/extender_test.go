package scheduler

import (
	"slices"
	"testing"
)

func TestAPodThatKeepsFailingIsOfferedOtherNodes(t *testing.T) {
	w := newWorld(t)
	names := []string{"n1", "n2", "n3"}
	for _, name := range names {
		w.run("node " + name + " cpu=4")
	}
	w.run("ask a.w delegated")
	w.settle()

	pod := snapshot(sorted(w.pods)[0])
	if offered := w.scheduler.FilterNodes(pod, names); len(offered) != 1 {
		t.Errorf("at first it was offered %v", offered)
	}
	pod.WaitingReason = "SchedulerError: binding volumes: provisioning failed"
	if offered := w.scheduler.FilterNodes(pod, names); !slices.Equal(offered, names) {
		t.Errorf("after an error it was offered %v", offered)
	}
}
