package node_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

func TestCheckNamesTheCause(t *testing.T) {
	const noSchedule = corev1.TaintEffectNoSchedule
	restartsAll := func(p *corev1.Pod) {
		p.Spec.Containers[0].RestartPolicyRules = []corev1.ContainerRestartRule{{Action: corev1.ContainerRestartRuleActionRestartAllContainers}}
	}
	declares := func(n *corev1.Node) { n.Status.DeclaredFeatures = []string{"RestartAllContainersOnContainerExits"} }
	windows := func(p *corev1.Pod) { p.Spec.OS = &corev1.PodOS{Name: corev1.Windows} }
	for name, c := range map[string]struct {
		node     nodeOption
		resident *corev1.Pod
		pod      *corev1.Pod
		want     string
		ever     bool
	}{
		"an exact fit":               {pod: pod(asks(resource.CPU, "4")), want: "node fits", ever: true},
		"too large":                  {pod: pod(asks(resource.CPU, "4001m")), want: "node is too small in cpu"},
		"room taken":                 {resident: pod(asks(resource.CPU, "3500m")), pod: pod(), want: "node lacks cpu", ever: true},
		"no pod slot":                {node: has(resource.Pods, "1"), resident: pod(), pod: pod(), want: "node lacks pods", ever: true},
		"overdrawn in another":       {resident: pod(asks(resource.Memory, "20Gi")), pod: pod(), want: "node fits", ever: true},
		"device not listed":          {pod: pod(asks(gpu, "1")), want: "node has no example.com/gpu"},
		"selector":                   {pod: pod(selects("zone", "a")), want: "node does not match the node selector or affinity"},
		"pinned elsewhere":           {pod: pod(func(p *corev1.Pod) { p.Spec.NodeName = "b" }), want: "node does not match the node selector or affinity"},
		"taint":                      {node: tainted("spot", noSchedule), pod: pod(), want: "node has the taint spot"},
		"taint tolerated":            {node: tainted("spot", noSchedule), pod: pod(toleratesAll), want: "node fits", ever: true},
		"pressure passes":            {node: tainted(corev1.TaintNodeDiskPressure, noSchedule), pod: pod(), want: "node has the taint node.kubernetes.io/disk-pressure", ever: true},
		"cordon despite toleration":  {node: cordoned, pod: pod(toleratesAll), want: "node is draining", ever: true},
		"cluster autoscaler's taint": {node: tainted("ToBeDeletedByClusterAutoscaler", noSchedule), pod: pod(toleratesAll), want: "node is draining", ever: true},
		"karpenter's taint":          {node: tainted("karpenter.sh/disrupted", noSchedule), pod: pod(), want: "node is draining", ever: true},
		"not ready":                  {node: tainted(corev1.TaintNodeNotReady, noSchedule), pod: pod(toleratesAll), want: "node is not ready", ever: true},
		"operating system":           {node: labelled(corev1.LabelOSStable, "linux"), pod: pod(windows), want: "node runs another operating system"},
		"feature not declared":       {pod: pod(restartsAll), want: "node lacks a feature that the pod uses"},
		"feature declared":           {node: declares, pod: pod(restartsAll), want: "node fits", ever: true},
		"host port":                  {resident: pod(listens), pod: pod(listens), want: "node has the host port in use", ever: true},
		"anti-affinity":              {resident: pod(repels(corev1.LabelHostname, nil)), pod: pod(), want: "node is closed by another pod's anti-affinity", ever: true},
		"anti-affinity, no domain":   {resident: pod(repels("zone", nil)), pod: pod(), want: "node fits", ever: true},
		"namespace not yet seen": {
			resident: pod(repels(corev1.LabelHostname, &metav1.LabelSelector{MatchLabels: map[string]string{"team": "a"}})),
			pod:      pod(), want: "node is closed by another pod's anti-affinity", ever: true},
	} {
		t.Run(name, func(t *testing.T) {
			object := machine("a")
			if c.node != nil {
				c.node(object)
			}
			cluster, request := clusterOf(object), requestOf(c.pod)
			if c.resident != nil {
				run(cluster, "a", c.resident)
			}
			misfit := cluster.Check(cluster.Node("a"), request)
			if misfit.String() != c.want {
				t.Errorf("Check = %q, want %q", misfit, c.want)
			}
			if picked := cluster.Pick(request, nil); (picked != nil) != misfit.OK() {
				t.Errorf("Pick = %q, though %v", nameOf(picked), misfit)
			}
			if empty := cluster.CheckEmpty(cluster.Node("a"), request); empty.OK() != (misfit.OK() || misfit.Curable()) {
				t.Errorf("CheckEmpty = %q, though %v", empty, misfit)
			}
			if got := cluster.CouldHold(request); got != c.ever {
				t.Errorf("CouldHold = %v, want %v", got, c.ever)
			}
		})
	}
}

func TestOrderOfChoice(t *testing.T) {
	two := has(resource.CPU, "2")
	for name, c := range map[string]struct {
		choice v1alpha1.NodeChoice
		nodes  []*corev1.Node
		pod    *corev1.Pod
		want   []string
	}{
		"pack fills one node first": {v1alpha1.NodeChoicePack, []*corev1.Node{machine("a", two), machine("b", two)}, pod(), []string{"a", "a", "b", "b"}},
		"spread alternates":         {v1alpha1.NodeChoiceSpread, []*corev1.Node{machine("a", two), machine("b", two)}, pod(), []string{"b", "a", "b", "a"}},
		"GPU nodes come last":       {v1alpha1.NodeChoicePack, []*corev1.Node{machine("a", two, has(gpu, "1")), machine("b", two)}, pod(), []string{"b", "b", "a", "a"}},
		"GPUs are packed before CPU": {v1alpha1.NodeChoicePack, []*corev1.Node{machine("a", two, has(gpu, "2")), machine("b", has(gpu, "1"))},
			pod(asks(gpu, "1")), []string{"b", "a", "a"}},
		"a discouraging taint only discourages": {v1alpha1.NodeChoicePack, []*corev1.Node{machine("a", two, tainted("old", corev1.TaintEffectPreferNoSchedule)), machine("b", two)},
			pod(), []string{"b", "b", "a", "a"}},
	} {
		t.Run(name, func(t *testing.T) {
			cluster := choosing(clusterOf(c.nodes...), c.choice)
			var got []string
			for n := cluster.Pick(requestOf(c.pod), nil); n != nil; n = cluster.Pick(requestOf(c.pod), nil) {
				got = append(got, n.Name())
				run(cluster, n.Name(), c.pod)
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("picked %v, want %v", got, c.want)
			}
		})
	}
}

func TestScoreFollowsTheChoiceAndSparesDevices(t *testing.T) {
	cluster := clusterOf(machine("busy"), machine("idle"), machine("gpu", has(gpu, "1")))
	run(cluster, "busy", pod(asks(resource.CPU, "3")))
	for choice, want := range map[v1alpha1.NodeChoice][]int64{v1alpha1.NodeChoicePack: {10, 6, 4, 0}, v1alpha1.NodeChoiceSpread: {5, 9, 6, 0}} {
		var got []int64
		for _, name := range []string{"busy", "idle", "gpu", "unknown"} {
			got = append(got, choosing(cluster, choice).Score(cluster.Node(name), requestOf(pod())))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s scores %v, want %v", choice, got, want)
		}
	}
}

func TestChargesOutliveTheirNode(t *testing.T) {
	cluster, large := node.NewCluster(), pod(asks(resource.CPU, "5"))
	run(cluster, "a", large)
	for range 2 {
		if n := cluster.Node("a"); n.Present() || !cluster.Capacity(v1alpha1.DefaultPartition).IsZero() {
			t.Fatal("a node that is known only by a charge counts as present")
		}
		cluster.Set(machine("a"))
		if free := cluster.Free(v1alpha1.DefaultPartition).String(); free != "cpu=-1 memory=16Gi pods=109" {
			t.Fatalf("free = %s", free)
		}
		cluster.Remove("a")
	}
	cluster.Uncharge("a", sizeOf(large), nil)
	if cluster.Node("a") != nil {
		t.Error("a node that is neither present nor charged is remembered")
	}
}

func TestOnlyRealChangesAreReported(t *testing.T) {
	since := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	cluster := clusterOf(machine("a"))
	if cluster.Set(machine("a", func(n *corev1.Node) { n.Status.Conditions[0].LastHeartbeatTime.Time = since })) {
		t.Error("a heartbeat counts as a change")
	}
	silent := machine("a", func(n *corev1.Node) {
		n.Status.Conditions[0].Status, n.Status.Conditions[0].LastTransitionTime.Time = corev1.ConditionUnknown, since
	})
	if n := cluster.Node("a"); !cluster.Set(silent) || n.Usable() || !n.UnreachableSince().Equal(since) {
		t.Errorf("a silent node is usable: %v, unreachable since %v", n.Usable(), n.UnreachableSince())
	}
	back := machine("a", func(n *corev1.Node) {
		n.Spec.Taints = []corev1.Taint{{Key: corev1.TaintNodeUnreachable, TimeAdded: &metav1.Time{Time: since}}}
	})
	if !cluster.Set(back) || !cluster.Node("a").UnreachableSince().IsZero() {
		t.Error("a node that reports again is still unreachable")
	}
}

func TestDomainFollowsLabels(t *testing.T) {
	cluster := clusterOf(machine("c", labelled("rack", "1")), machine("b", labelled("rack", "1")), machine("a", labelled("rack", "2")))
	cluster.Set(machine("a", labelled("rack", "1")))
	cluster.Remove("b")
	if got := namesOf(cluster.Domain(node.Label{Key: "rack", Value: "1"})); !slices.Equal(got, []string{"a", "c"}) {
		t.Errorf("rack 1 = %v", got)
	}
	if got := namesOf(cluster.Domain(node.Label{Key: "rack", Value: "2"})); got != nil {
		t.Errorf("rack 2 = %v", got)
	}
}

func TestExplain(t *testing.T) {
	cluster, request := node.NewCluster(), requestOf(pod(asks(resource.CPU, "4")))
	expect := func(want string) {
		t.Helper()
		if got := cluster.Explain(request); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	expect("there are no nodes")
	cluster.Set(machine("a"))
	cluster.Set(machine("b"))
	cluster.Set(machine("small", has(resource.CPU, "500m")))
	expect("2 of 3 nodes fit: 1 is too small in cpu (largest: 500m of the 4 needed)")
	run(cluster, "a", pod(asks(resource.CPU, "2")))
	run(cluster, "b", pod(asks(resource.CPU, "3")))
	cluster.Set(machine("small", cordoned))
	expect("0 of 3 nodes fit: 2 lack cpu (most free: 2 of the 4 needed), 1 is draining")
	for i := range 100 {
		cluster.Set(machine(strconv.Itoa(i), tainted(fmt.Sprintf("t%02d", i), corev1.TaintEffectNoSchedule)))
	}
	expect("0 of 103 nodes fit: 2 lack cpu (most free: 2 of the 4 needed), 1 is draining, " +
		"1 has the taint t00, 1 has the taint t01, 1 has the taint t02, and 97 more for other reasons")
	request.Partition = "spot"
	expect("there are no nodes in partition spot")
}

func TestAnswersSurviveAFullCache(t *testing.T) {
	cluster, plain := clusterOf(machine("a", has(resource.CPU, "1")), machine("b")), requestOf(pod())
	for i := range 20_000 {
		elsewhere := plain
		elsewhere.Within = node.Label{Key: "rack", Value: strconv.Itoa(i)}
		first := nameOf(cluster.Pick(plain, nil))
		cluster.Charge("a", plain.Size, nil)
		if got := []string{first, nameOf(cluster.Pick(elsewhere, nil)), nameOf(cluster.Pick(plain, nil))}; !slices.Equal(got, []string{"a", "", "b"}) {
			t.Fatalf("after %d classes picked %q", i, got)
		}
		cluster.Uncharge("a", plain.Size, nil)
	}
}

// A tier whose nodes are all full finds the shared tree crowded with others, and turns to its own.
func TestNarrowClassAmongFreeNodes(t *testing.T) {
	cluster := node.NewCluster()
	for i := range 300 {
		cluster.Set(machine(fmt.Sprintf("n%03d", i), labelled("pool", strconv.FormatBool(i >= 297))))
	}
	whole := pod(asks(resource.CPU, "4"), selects("pool", "true"))
	for range 3 {
		for _, want := range []string{"n297", "n298", "n299"} {
			if got := nameOf(cluster.Pick(requestOf(whole), nil)); got != want {
				t.Fatalf("Pick = %q, want %q", got, want)
			}
			run(cluster, want, whole)
		}
		if got := cluster.Pick(requestOf(whole), nil); got != nil {
			t.Fatalf("Pick = %q from a full pool", got.Name())
		}
		for n := range cluster.Suitable(requestOf(whole)) {
			cluster.Uncharge(n.Name(), sizeOf(whole), nil)
		}
	}
}
