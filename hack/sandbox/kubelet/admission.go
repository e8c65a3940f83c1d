package kubelet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/component-helpers/node/util/sysctl"
	"k8s.io/component-helpers/nodedeclaredfeatures"
	resourcehelper "k8s.io/component-helpers/resource"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
	"k8s.io/utils/ptr"
)

// failure is why the node itself failed a pod. The zero value is no failure.
type failure struct{ reason, message string }

// admit gives a pod that is new to the node a worker, which runs or refuses it.
func (n *Node) admit(pod *corev1.Pod) {
	f := n.fleet
	object, err := f.cachedNodes.Get(n.Name)
	if err == nil && n.tryAdmit(pod, object, false) {
		return
	}
	// Whoever placed the pod may have seen a newer Node than the cache has.
	if live, err := f.client.CoreV1().Nodes().Get(f.lifetime, n.Name, metav1.GetOptions{}); err == nil {
		object = live
	}
	n.tryAdmit(pod, cmp.Or(object, n.spec.object()), true)
}

// tryAdmit returns false if the pod does not fit and the verdict is not final.
func (n *Node) tryAdmit(pod *corev1.Pod, object *corev1.Node, final bool) bool {
	n.fleet.mu.Lock()
	defer n.fleet.mu.Unlock()
	var refusal failure
	switch {
	case n.silent:
		return true
	case pod.DeletionTimestamp != nil: // It needs no room, only its end confirmed.
	case n.ignoring:
		return true
	case len(n.refusals) > 0:
		refusal = failure{n.refusals[0], "the node was told to refuse it"}
		n.refusals = n.refusals[1:]
	default:
		if refusal = n.spec.judge(pod, object, n.activePods()); refusal.reason != "" && !final {
			return false
		}
	}
	n.startWorker(pod, refusal)
	return true
}

func (n *Node) activePods() []*corev1.Pod {
	var pods []*corev1.Pod
	for w := range n.workers {
		if !w.finished && w.latest != nil {
			pods = append(pods, w.latest)
		}
	}
	return pods
}

// judge repeats the checks that a kubelet makes, in its order, and returns the first that fails.
func (s NodeSpec) judge(pod *corev1.Pod, node *corev1.Node, others []*corev1.Pod) failure {
	return cmp.Or(
		checkSysctls(pod, s.AllowedUnsafeSysctls),
		checkOperatingSystem(pod),
		checkSupplementalGroups(pod, node),
		checkFit(pod, node, others),
		checkAppArmor(pod, s.AppArmor),
		checkDeclaredFeatures(pod, node),
	)
}

// checkFit repeats the scheduler's basic filters. Like a kubelet, it overlooks
// cordons, NoSchedule taints and extended resources that the node does not list.
func checkFit(pod *corev1.Pod, node *corev1.Node, others []*corev1.Pod) failure {
	requests, used := demand(pod), demand(others...)
	for _, name := range slices.Sorted(maps.Keys(requests)) {
		allocatable, listed := node.Status.Allocatable[name]
		request, taken := requests[name], used[name]
		if request.IsZero() || !listed && strings.Contains(string(name), "/") {
			continue
		}
		total := taken.DeepCopy()
		total.Add(request)
		if total.Cmp(allocatable) > 0 {
			unit := resource.Scale(0)
			if name == corev1.ResourceCPU {
				unit = resource.Milli
			}
			return failure{"OutOf" + string(name), fmt.Sprintf("Node didn't have enough resource: %s, requested: %d, used: %d, capacity: %d",
				name, request.ScaledValue(unit), taken.ScaledValue(unit), allocatable.ScaledValue(unit))}
		}
	}
	if matches, _ := nodeaffinity.GetRequiredNodeAffinity(pod).Match(node); !matches {
		return failedPredicate("NodeAffinity", "node(s) didn't match Pod's node affinity/selector")
	}
	for _, port := range hostPorts(pod) {
		if slices.ContainsFunc(hostPorts(others...), func(taken corev1.ContainerPort) bool { return collide(port, taken) }) {
			return failedPredicate("NodePorts", "node(s) didn't have free ports for the requested pod ports")
		}
	}
	evicts := func(taint *corev1.Taint) bool { return taint.Effect == corev1.TaintEffectNoExecute }
	if _, found := schedulinghelper.FindMatchingUntoleratedTaint(klog.Background(), node.Spec.Taints, pod.Spec.Tolerations, evicts, true); found {
		return failedPredicate("TaintToleration", "node(s) had taints that the pod didn't tolerate")
	}
	return failure{}
}

func failedPredicate(name, why string) failure {
	return failure{name, fmt.Sprintf("Predicate %s failed: %s", name, why)}
}

// demand sums the pods' effective requests, with the pods themselves as a resource.
func demand(pods ...*corev1.Pod) corev1.ResourceList {
	total := corev1.ResourceList{corev1.ResourcePods: *resource.NewQuantity(int64(len(pods)), resource.DecimalSI)}
	for _, pod := range pods {
		for name, quantity := range resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{}) {
			sum := total[name]
			sum.Add(quantity)
			total[name] = sum
		}
	}
	return total
}

func hostPorts(pods ...*corev1.Pod) []corev1.ContainerPort {
	var ports []corev1.ContainerPort
	for _, pod := range pods {
		for _, c := range containersOf(pod) {
			if c.kind != initial {
				ports = append(ports, c.spec.Ports...)
			}
		}
	}
	return slices.DeleteFunc(ports, func(port corev1.ContainerPort) bool { return port.HostPort == 0 })
}

func collide(a, b corev1.ContainerPort) bool {
	everywhere := func(ip string) bool { return ip == "" || ip == "0.0.0.0" }
	return a.HostPort == b.HostPort && a.Protocol == b.Protocol &&
		(a.HostIP == b.HostIP || everywhere(a.HostIP) || everywhere(b.HostIP))
}

// The checks from here on refuse a pod for asking what the node does not
// support, however much room it has. Reasons and messages are a kubelet's.

const operatingSystem = "linux"

// safeSysctls are those that a kubelet on a recent kernel always allows.
var safeSysctls = []string{
	"kernel.shm_rmid_forced",
	"net.ipv4.ip_local_port_range", "net.ipv4.ip_local_reserved_ports", "net.ipv4.ip_unprivileged_port_start",
	"net.ipv4.ping_group_range", "net.ipv4.tcp_fin_timeout", "net.ipv4.tcp_keepalive_intvl",
	"net.ipv4.tcp_keepalive_probes", "net.ipv4.tcp_keepalive_time", "net.ipv4.tcp_notsent_lowat",
	"net.ipv4.tcp_rmem", "net.ipv4.tcp_slow_start_after_idle", "net.ipv4.tcp_syncookies", "net.ipv4.tcp_wmem",
}

var kubeletVersion = version.MajorMinor(1, 37)

func checkSysctls(pod *corev1.Pod, allowedUnsafe []string) failure {
	sharedWithHost := map[sysctl.Namespace]bool{
		sysctl.NetNamespace:  pod.Spec.HostNetwork,
		sysctl.IPCNamespace:  pod.Spec.HostIPC,
		sysctl.UserNamespace: ptr.Deref(pod.Spec.HostUsers, true),
	}
	for _, setting := range podSecurity(pod).Sysctls {
		namespace, name, _ := sysctl.GetNamespace(setting.Name)
		allowed := slices.ContainsFunc(slices.Concat(safeSysctls, allowedUnsafe), func(pattern string) bool {
			_, stem, wildcard := sysctl.GetNamespace(pattern)
			return name == stem || wildcard && strings.HasPrefix(name, stem)
		})
		switch {
		case !allowed:
			return failure{"SysctlForbidden", fmt.Sprintf("forbidden sysctl: %q not allowlisted", name)}
		case sharedWithHost[namespace]:
			return failure{"SysctlForbidden", fmt.Sprintf("forbidden sysctl: %q not allowed with host %s enabled", name, namespace)}
		}
	}
	return failure{}
}

// checkOperatingSystem reads the pod's own label, not its node selector, as a kubelet does.
func checkOperatingSystem(pod *corev1.Pod) failure {
	if label, labelled := pod.Labels[corev1.LabelOSStable]; labelled && label != operatingSystem {
		return failure{"PodOSSelectorNodeLabelDoesNotMatch", "Failed to admit pod as the `kubernetes.io/os` label doesn't match node label"}
	}
	if pod.Spec.OS != nil && pod.Spec.OS.Name != operatingSystem {
		return failure{"PodOSNotSupported", "Failed to admit pod as the OS field doesn't match node OS"}
	}
	return failure{}
}

func checkSupplementalGroups(pod *corev1.Pod, node *corev1.Node) failure {
	strict := ptr.Deref(podSecurity(pod).SupplementalGroupsPolicy, "") == corev1.SupplementalGroupsPolicyStrict
	if features := node.Status.Features; strict && (features == nil || !ptr.Deref(features.SupplementalGroupsPolicy, false)) {
		return failure{"SupplementalGroupsPolicyNotSupported", "SupplementalGroupsPolicy=Strict is not supported in this node"}
	}
	return failure{}
}

// checkAppArmor reads only fields, since the API server copies the older annotations into them.
func checkAppArmor(pod *corev1.Pod, enabled bool) failure {
	profiles := []*corev1.AppArmorProfile{podSecurity(pod).AppArmorProfile}
	for _, c := range containersOf(pod) {
		profiles = append(profiles, containerSecurity(c.spec).AppArmorProfile)
	}
	confines := func(profile *corev1.AppArmorProfile) bool {
		return profile != nil && profile.Type != corev1.AppArmorProfileTypeUnconfined
	}
	if !enabled && slices.ContainsFunc(profiles, confines) {
		return failure{"AppArmor", "Cannot enforce AppArmor: AppArmor is not enabled on the host"}
	}
	return failure{}
}

// checkDeclaredFeatures refuses a pod that needs a feature which the Node's status does not declare.
func checkDeclaredFeatures(pod *corev1.Pod, node *corev1.Node) failure {
	const reason = "PodFeatureUnsupported"
	framework := nodedeclaredfeatures.DefaultFramework
	needed, err := framework.InferForPodScheduling(&nodedeclaredfeatures.PodInfo{Spec: &pod.Spec, Status: &pod.Status}, kubeletVersion)
	if err != nil {
		return failure{reason, err.Error()}
	}
	result, err := framework.MatchNode(needed, node)
	switch {
	case err != nil:
		return failure{reason, err.Error()}
	case !result.IsMatch:
		return failure{reason, "Pod requires node features that are not available: " + strings.Join(result.UnsatisfiedRequirements, ", ")}
	default:
		return failure{}
	}
}

// checkNonRoot is not part of admission: its error keeps one container of an admitted pod waiting.
func checkNonRoot(pod *corev1.Pod, spec *corev1.Container) error {
	own, inherited := containerSecurity(spec), podSecurity(pod)
	nonRoot, user := cmp.Or(own.RunAsNonRoot, inherited.RunAsNonRoot), cmp.Or(own.RunAsUser, inherited.RunAsUser)
	if ptr.Deref(nonRoot, false) && user != nil && *user == 0 {
		return fmt.Errorf(`container's runAsUser breaks non-root policy (pod: "%s_%s(%s)", container: %s)`, pod.Name, pod.Namespace, pod.UID, spec.Name)
	}
	return nil
}

func podSecurity(pod *corev1.Pod) *corev1.PodSecurityContext {
	return cmp.Or(pod.Spec.SecurityContext, &corev1.PodSecurityContext{})
}

func containerSecurity(spec *corev1.Container) *corev1.SecurityContext {
	return cmp.Or(spec.SecurityContext, &corev1.SecurityContext{})
}
