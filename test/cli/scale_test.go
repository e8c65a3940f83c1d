package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
)

const (
	manyApplications = 10_000
	manyQueues       = 1_000
	leavesPerParent  = 49
)

// BenchmarkLargeCluster times whole runs of the plugin, from its start to its last byte. No operator
// runs: the objects are given the statuses of running applications and busy queues.
func BenchmarkLargeCluster(b *testing.B) {
	empty(b)
	populate(b)
	for _, listing := range []struct {
		command string
		lines   int
	}{{"queues", manyQueues + 2}, {"apps -A", manyApplications + 1}, {"apps -A -o json", manyApplications}, {"top", 50}, {"why app-0", 5}} {
		b.Run(listing.command, func(b *testing.B) {
			for b.Loop() {
				c := prepare(b, cluster.Identity, strings.Fields(listing.command)...)
				if err := c.cmd.Run(); err != nil || strings.Count(c.stdout.String(), "\n") < listing.lines {
					b.Fatalf("%v: %s", err, c)
				}
			}
		})
	}
	firstView := func(b *testing.B, address string) {
		if !strings.Contains(get(b, address), "See all 10,000") {
			b.Fatal("the first view lacks applications")
		}
	}
	b.Run("ui from its start to the first view", func(b *testing.B) {
		for b.Loop() {
			server, address := serve(b, cluster.Identity)
			firstView(b, address)
			must(b, server.interrupt().cmd.Wait())
		}
	})
	_, address := serve(b, cluster.Identity)
	b.Run("ui first view", func(b *testing.B) {
		for b.Loop() {
			firstView(b, address)
		}
	})
	b.Run("ui search", func(b *testing.B) {
		for b.Loop() {
			get(b, address+"/applications?q=app-99")
		}
	})
}

func populate(b *testing.B) {
	var writes errgroup.Group
	writes.SetLimit(32)
	write := func(object client.Object, setStatus func()) {
		writes.Go(func() error {
			if err := cluster.Client.Create(b.Context(), object); err != nil {
				return err
			}
			setStatus()
			return cluster.Client.Status().Update(b.Context(), object)
		})
	}
	condition := func(kind string, reason v1alpha1.Reason, message string) []metav1.Condition {
		return []metav1.Condition{{Type: kind, Status: metav1.ConditionTrue, Reason: string(reason), Message: message, LastTransitionTime: metav1.Now()}}
	}
	var leaves []string
	for i := range manyQueues {
		q := &v1alpha1.Queue{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("root.org-", i/(leavesPerParent+1))}}
		if leaf := i % (leavesPerParent + 1); leaf > 0 {
			q.Name += fmt.Sprint(".team-", leaf)
			leaves = append(leaves, q.Name)
		}
		write(q, func() {
			q.Status = v1alpha1.QueueStatus{
				State: v1alpha1.QueueRunning, RunningApplications: 10, Conditions: condition(v1alpha1.ConditionValid, v1alpha1.ReasonApplied, ""),
				QueueUsage: v1alpha1.QueueUsage{
					Guaranteed: kubelet.Resources("40", "160Gi"), Limit: kubelet.Resources("100", "400Gi"),
					Used: kubelet.Resources(fmt.Sprint(i%100), "100Gi"), Pending: kubelet.Resources("20", "80Gi"),
				},
			}
		})
	}
	var model v1alpha1.Application
	must(b, yaml.Unmarshal([]byte(application("model", master(forever), workers(10, forever))), &model))
	for i := range manyApplications {
		app := model.DeepCopy()
		app.Name, app.Spec.Queue, app.Finalizers = fmt.Sprint("app-", i), leaves[i%len(leaves)], []string{v1alpha1.Finalizer}
		write(app, func() {
			app.Status = v1alpha1.ApplicationStatus{
				State: v1alpha1.ApplicationRunning, Queue: app.Spec.Queue, Partition: v1alpha1.DefaultPartition, User: fmt.Sprint("user-", i%300),
				Attempt: 1, Attempts: []v1alpha1.Attempt{{Number: 1, State: v1alpha1.AttemptRunning, Pod: app.Name + "-master", Node: "node"}},
				Containers: v1alpha1.ContainerCounts{Pending: 2, Running: 5, Succeeded: 3}, Used: kubelet.Resources("6", "6Gi"), StartTime: new(metav1.Now()),
				Conditions: condition(v1alpha1.ConditionWaiting, v1alpha1.ReasonQueueLimit, strings.Repeat("The queue is at its limit. ", 8)),
			}
		})
	}
	must(b, writes.Wait())
}
