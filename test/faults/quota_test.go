package faults

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/proxy"
	"github.com/bobbin-dev/bobbin/test/harness"
)

// setQuota gives the ResourceQuota named team one limit, and waits until its controller has taken that in.
func (s *stage) setQuota(name corev1.ResourceName, hard string, scopes ...corev1.ResourceQuotaScope) {
	s.T.Helper()
	limit := corev1.ResourceList{name: resource.MustParse(hard)}
	quota := &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "team"}, Spec: corev1.ResourceQuotaSpec{Hard: limit, Scopes: scopes}}
	s.Must(client.IgnoreAlreadyExists(s.Client.Create(s.Ctx, quota)))
	s.Edit(quota, func() { quota.Spec.Hard = limit })
	harness.Await(s.World, s.Key("team"), "counted", func(q *corev1.ResourceQuota) bool {
		return len(q.Status.Used) > 0 && limit[name].Equal(q.Status.Hard[name])
	})
}

func TestGangWaitsWholeForItsResourceQuota(t *testing.T) {
	terminating := spec("1", "true")
	terminating.ActiveDeadlineSeconds = new(int64(3600))
	for name, c := range map[string]struct {
		limited corev1.ResourceName
		scopes  []corev1.ResourceQuotaScope
		pod     corev1.PodSpec
	}{
		"pods":      {corev1.ResourcePods, nil, spec("1", "true")},
		"scoped":    {corev1.ResourceCPU, []corev1.ResourceQuotaScope{corev1.ResourceQuotaScopeTerminating}, terminating},
		"delegated": {corev1.ResourceRequestsCPU, nil, harness.Delegated(spec("1", "true"))},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t)
			s.Node("node", "8")
			s.setQuota(c.limited, "6", c.scopes...)
			s.Submit(app("gang").Gang(8, c.pod))
			s.awaitRefused("gang", "ResourceQuota team has room for 6")
			s.Restart()

			// This needs all of the quota and most of the node.
			s.Submit(app("other").Gang(6, c.pod))
			s.ranOnce("other", 6)
			if len(c.scopes) > 0 {
				s.Submit(app("out-of-scope").Gang(8, spec("1", "true")))
				s.ranOnce("out-of-scope", 8)
			}
			harness.Equal(s.World, "creates while the quota has no room", len(s.deliveries(creating("gang"))), 0)

			s.setQuota(c.limited, "8", c.scopes...)
			s.ranOnce("gang", 8)
		})
	}
}

func TestGangsThatRaceForAQuotaStartOneAfterTheOther(t *testing.T) {
	for name, pod := range map[string]corev1.PodSpec{"direct": spec("1", forever), "delegated": harness.Delegated(spec("1", forever))} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t)
			s.setQuota(corev1.ResourcePods, "6")
			gangs := []string{"a", "b"}
			for _, gang := range gangs {
				s.Submit(app(gang).Gang(4, pod))
				s.AwaitWaiting(gang, 0)
			}
			s.Node("node", "8")
			s.until("one has started", func() bool { return s.starts("a", worker)+s.starts("b", worker) >= 4 })
			if s.starts("a", worker) == 0 {
				slices.Reverse(gangs)
			}
			first := s.AwaitRunning(gangs[0], worker, 4)
			s.awaitRefused(gangs[1], "ResourceQuota team has room for 2")
			harness.Equal(s.World, "starts of the second", s.starts(gangs[1], worker), 0)
			for _, member := range first {
				s.Exit(member, 0)
			}
			s.AwaitRunning(gangs[1], worker, 4)
		})
	}
}

// The operator's view of the quota is stale, so only the API server's refusal shows that it has no room.
func TestGangThatAQuotaRefusesInPartStartsNoMember(t *testing.T) {
	for name, pod := range map[string]corev1.PodSpec{"direct": spec("1", "true"), "delegated": harness.Delegated(spec("1", "true"))} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t)
			s.Node("node", "8")
			s.setQuota(corev1.ResourcePods, "8")
			s.Restart()
			release := s.HoldWatches("resourcequotas")
			s.setQuota(corev1.ResourcePods, "6")
			s.Submit(app("gang").Gang(8, pod))
			s.awaitRefused("gang", "exceeded quota: team")
			release()
			s.awaitRefused("gang", "ResourceQuota team has room for 6")
			harness.Equal(s.World, "pods", len(s.Pods("gang", worker)), 0)
			harness.Equal(s.World, "starts", s.starts("gang", worker), 0)
			s.setQuota(corev1.ResourcePods, "8")
			s.ranOnce("gang", 8)
		})
	}
}

func TestGangUnderAQuotaIsCompletedAfterACrash(t *testing.T) {
	for name, c := range map[string]struct {
		pod   corev1.PodSpec
		write proxy.Match
	}{
		"while creating":       {spec("1", forever), creating("gang")},
		"while creating gated": {harness.Delegated(spec("1", forever)), creating("gang")},
		"while binding":        {spec("1", forever), proxy.Doing("create", "pods/binding")},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t)
			s.Node("node", "8")
			s.setQuota(corev1.ResourcePods, "8")
			s.Restart()
			rest := s.Inject(c.write.After(3), proxy.Fail)
			s.Submit(app("gang").Gang(8, c.pod))
			s.until("three writes have landed, and the rest fail", func() bool { return len(s.deliveries(c.write)) == 3 && rest.Hits() > 10 })
			s.Crash()
			if pods := s.Pods("gang", worker); len(pods) < 8 && slices.ContainsFunc(pods, func(p corev1.Pod) bool { return p.Spec.NodeName != "" }) {
				t.Errorf("a member was bound while only %d existed", len(pods))
			}
			rest.Stop()
			s.Restart()
			s.AwaitRunning("gang", worker, 8)
			harness.Equal(s.World, "starts", s.starts("gang", worker), 8)
		})
	}
}

func TestAdoptedGangNamesTheQuotaThatKeepsItIncomplete(t *testing.T) {
	s := newStage(t)
	s.Node("node", "8")
	s.setQuota(corev1.ResourcePods, "6")
	member := harness.Pod("", v1alpha1.SchedulerName, spec("1", forever))
	s.Create(&batchv1.Job{ObjectMeta: metav1.ObjectMeta{Name: "job"}, Spec: batchv1.JobSpec{
		Parallelism: new(int32(8)), Completions: new(int32(8)),
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{v1alpha1.AnnotationMinCount: "8"}}, Spec: member.Spec},
	}})
	s.Eventually(func() error {
		var pods corev1.PodList
		s.Must(s.Client.List(s.Ctx, &pods, client.InNamespace(s.Namespace)))
		explained := slices.DeleteFunc(pods.Items, func(p corev1.Pod) bool {
			return p.Spec.NodeName != "" || len(p.Status.Conditions) == 0 || !strings.Contains(p.Status.Conditions[0].Message, "ResourceQuota team")
		})
		if len(explained) != 6 {
			return fmt.Errorf("%d pods wait and name the quota", len(explained))
		}
		return nil
	})
}
