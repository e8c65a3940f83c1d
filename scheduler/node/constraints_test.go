package node_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/node"
)

func TestDelegated(t *testing.T) {
	volume := func(source corev1.VolumeSource) podOption {
		return func(p *corev1.Pod) { p.Spec.Volumes = []corev1.Volume{{Name: "data", VolumeSource: source}} }
	}
	gate := func(name string) podOption {
		return func(p *corev1.Pod) { p.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: name}} }
	}
	const disk = `its volume "data" is an in-tree disk`
	for name, c := range map[string]struct {
		option podOption
		want   string
	}{
		"node affinity":   {avoids("zone", "a"), ""},
		"host port":       {listens, ""},
		"local volume":    {volume(corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}), ""},
		"our gate":        {gate(v1alpha1.GateQuota), ""},
		"empty affinity":  {func(p *corev1.Pod) { p.Spec.Affinity = &corev1.Affinity{PodAffinity: &corev1.PodAffinity{}} }, ""},
		"foreign gate":    {gate("example.com/wait"), ""},
		"claim":           {volume(corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{}}), ""},
		"ephemeral claim": {volume(corev1.VolumeSource{Ephemeral: &corev1.EphemeralVolumeSource{}}), ""},
		"attached disk":   {volume(corev1.VolumeSource{ISCSI: &corev1.ISCSIVolumeSource{}}), disk},
		"anti-affinity":   {repels("zone", nil), ""},
		"device class":    {asks("deviceclass.resource.kubernetes.io/gpu", "1"), ""},
		"resource claim":  {func(p *corev1.Pod) { p.Spec.ResourceClaims = make([]corev1.PodResourceClaim, 1) }, ""},
		"spread":          {func(p *corev1.Pod) { p.Spec.TopologySpreadConstraints = make([]corev1.TopologySpreadConstraint, 1) }, ""},
		"group":           {func(p *corev1.Pod) { p.Spec.SchedulingGroup = &corev1.PodSchedulingGroup{} }, ""},
		"numeric":         {func(p *corev1.Pod) { p.Spec.Tolerations = []corev1.Toleration{{Operator: "Gt"}} }, ""},
	} {
		if got := node.ConstraintsOf(pod(c.option)).Delegated(); got != c.want {
			t.Errorf("%s: Delegated = %q, want %q", name, got, c.want)
		}
	}
}

func TestDelegateLeavesTheOriginal(t *testing.T) {
	needs := node.ConstraintsOf(pod())
	if copied := needs.Delegate("it is new"); copied.Delegated() != "it is new" || needs.Delegated() != "" {
		t.Errorf("the copy says %q and the original %q", copied.Delegated(), needs.Delegated())
	}
}

// A new release of the API must not bring a field that bears on placement unnoticed.
func TestEveryPodFieldHasBeenConsidered(t *testing.T) {
	considered := strings.Fields(`Volumes InitContainers Containers EphemeralContainers RestartPolicy
		TerminationGracePeriodSeconds ActiveDeadlineSeconds DNSPolicy NodeSelector ServiceAccountName
		DeprecatedServiceAccount AutomountServiceAccountToken NodeName HostNetwork HostPID HostIPC
		ShareProcessNamespace SecurityContext ImagePullSecrets Hostname Subdomain Affinity SchedulerName
		Tolerations HostAliases PriorityClassName Priority DNSConfig ReadinessGates RuntimeClassName
		EnableServiceLinks PreemptionPolicy Overhead TopologySpreadConstraints SetHostnameAsFQDN OS HostUsers
		SchedulingGates ResourceClaims Resources HostnameOverride SchedulingGroup EvictionResponders`)
	for field := range reflect.TypeFor[corev1.PodSpec]().Fields() {
		if !slices.Contains(considered, field.Name) {
			t.Errorf("decide whether NeedsOf must judge or delegate %s", field.Name)
		}
	}
}

func TestCombinedNeedsSuitBothPods(t *testing.T) {
	zone, ssd := labelled("zone", "a"), labelled("disk", "ssd")
	cluster := clusterOf(machine("a", zone), machine("b", ssd), machine("c", zone, ssd, tainted("spot", corev1.TaintEffectNoSchedule)),
		machine("d", zone, ssd), machine("e", zone, ssd), machine("f", zone, ssd))
	run(cluster, "d", pod(listens))
	run(cluster, "e", pod(repels(corev1.LabelHostname, nil)))

	master := requestOf(pod(selects("zone", "a"), toleratesAll, func(p *corev1.Pod) { p.Labels = nil }))
	both := master
	both.Constraints = master.Constraints.And(node.ConstraintsOf(pod(selects("disk", "ssd"), listens)))
	if got := nameOf(cluster.Pick(master, nil)); got != "d" {
		t.Errorf("the master alone goes to %q, want d", got)
	}
	if got := nameOf(cluster.Pick(both, nil)); got != "f" {
		t.Errorf("both go to %q, want f", got)
	}
	cluster.Charge("f", both.Size, both.Constraints.Footprint())
	if got := cluster.Check(cluster.Node("f"), requestOf(pod(listens))); got.Cause != node.PortInUse {
		t.Errorf("the second pod's port is not kept: %v", got)
	}
}

func TestKeyLeavesOutWhatDoesNotChooseNodes(t *testing.T) {
	plain := node.ConstraintsOf(pod()).Key()
	if other := node.ConstraintsOf(pod(func(p *corev1.Pod) { p.Namespace, p.Labels = "south", nil })).Key(); other != plain {
		t.Errorf("labels and namespace change the key from %s to %s", plain, other)
	}
	for _, option := range []podOption{listens, toleratesAll, selects("zone", "a"), avoids("zone", "a")} {
		if p := pod(option); node.ConstraintsOf(p).Key() == plain {
			t.Errorf("%v has the key of a plain pod", p.Spec)
		}
	}
}
