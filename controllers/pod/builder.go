package pod

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// Builder makes the pod of a grant.
type Builder struct {
	plans.Grant
	Application *v1alpha1.Application
	// Allocation is set for a worker.
	Allocation   *v1alpha1.ContainerAllocation
	NamespaceUID types.UID
	// Template has no Admitted part while the pod of a dry run is built.
	Template AdmittedTemplate
}

// Name is the name of the pod. It follows from the container alone, so a create
// that is repeated, even by another leader, cannot make a second pod.
func (b *Builder) Name() string {
	stem, number := b.Application.Name+"-"+string(b.Role), AskNumber(b.Container.Ask)
	if b.Allocation != nil {
		stem, number = b.Allocation.Name, b.Container.Index
	}
	return label(stem, fmt.Sprintf("%d-%s", number, hash(formatContainer(b.Container, 0))))
}

// Manifest returns the pod. A delegated one goes to the scheduler named delegate.
func (b *Builder) Manifest(delegate string) (Manifest, error) {
	app := b.Application
	pod := b.Template.pod(app.Namespace)
	pod.Name = b.Name()
	labelPod(pod, app, b.Role)
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, v1alpha1.AnnotationContainer, formatContainer(b.Container, b.Failures))
	if pod.OwnerReferences = Owner(app); b.Role == v1alpha1.RoleCleanup {
		pod.OwnerReferences = cleanupOwners(app, b.NamespaceUID)
	}
	if b.Role != v1alpha1.RoleWorker {
		pod.Finalizers = append(pod.Finalizers, v1alpha1.Finalizer)
	}
	b.markForAutoscalers(pod)
	if b.inGang() {
		pod.Spec.Hostname, pod.Spec.Subdomain = b.hostname(b.Container.Index), ServiceName(app)
		pod.Labels[v1alpha1.LabelGang] = string(app.UID)
	}
	b.Template.pad(pod, b.Padding)
	b.override(&pod.Spec.Containers[0])
	b.injectEnv(pod)
	b.route(&pod.Spec, delegate)
	return b.Template.manifest(pod)
}

// Owner returns the owner references of an object that belongs to an application.
func Owner(app *v1alpha1.Application) []metav1.OwnerReference {
	return []metav1.OwnerReference{{
		APIVersion: v1alpha1.GroupVersion.String(), Kind: "Application", Name: app.Name, UID: app.UID, Controller: ptr.To(true),
	}}
}

// cleanupOwners returns the owner references of a pod that must outlast its application's deletion. Policies
// and kubectl drain want a pod to have a controller, and deleting the application in the foreground would
// collect a pod that only it owned. The garbage collector keeps one that has another owner.
func cleanupOwners(app *v1alpha1.Application, namespace types.UID) []metav1.OwnerReference {
	if namespace == "" {
		return nil
	}
	owners := Owner(app)
	owners[0].Controller = nil
	return append(owners, metav1.OwnerReference{APIVersion: "v1", Kind: "Namespace", Name: app.Namespace, UID: namespace, Controller: ptr.To(true)})
}

func labelPod(pod *corev1.Pod, app *v1alpha1.Application, role v1alpha1.Role) {
	pod.Labels = labels.Merge(pod.Labels, map[string]string{
		v1alpha1.LabelApplication:    app.Name,
		v1alpha1.LabelApplicationUID: string(app.UID),
		v1alpha1.LabelRole:           string(role),
	})
}

// request returns the request of a worker, and otherwise nil.
func (b *Builder) request() *v1alpha1.Request {
	if b.Allocation == nil {
		return nil
	}
	return b.Application.Spec.Request(b.Allocation.Spec.Request)
}

func (b *Builder) inGang() bool { return b.Allocation != nil && b.request().IsGang() }

// hostname is a gang member's name within the application's Service. It is the same in every try and attempt.
func (b *Builder) hostname(index int32) string {
	stem := strings.TrimPrefix(b.Allocation.Name, v1alpha1.AllocationName(b.Application.Name, ""))
	return label(stem, strconv.Itoa(int(index)))
}

// override applies the allocation's args and env, and then the index's own.
func (b *Builder) override(container *corev1.Container) {
	if b.Allocation == nil {
		return
	}
	apply := func(overrides *v1alpha1.Overrides) {
		if overrides.Args != nil {
			container.Args = overrides.Args
		}
		for _, given := range overrides.Env {
			variable := corev1.EnvVar{Name: given.Name, Value: given.Value}
			if i := indexOfVariable(container.Env, given.Name); i >= 0 {
				container.Env[i] = variable
			} else {
				container.Env = append(container.Env, variable)
			}
		}
	}
	spec := &b.Allocation.Spec
	apply(&spec.Overrides)
	if i := slices.IndexFunc(spec.Items, func(item v1alpha1.Item) bool { return item.Index == b.Container.Index }); i >= 0 {
		apply(&spec.Items[i].Overrides)
	}
}

// injectEnv gives every container Bobbin's environment variables. They go first, so that $(...) expands in the template's own.
func (b *Builder) injectEnv(pod *corev1.Pod) {
	app := b.Application
	number := func(name string, value int32) corev1.EnvVar {
		return corev1.EnvVar{Name: name, Value: strconv.Itoa(int(value))}
	}
	env := []corev1.EnvVar{{Name: v1alpha1.EnvApplication, Value: app.Name}, number(v1alpha1.EnvAttempt, max(app.Status.Attempt, 1))}
	if b.Allocation != nil {
		env = append(env,
			corev1.EnvVar{Name: v1alpha1.EnvRequest, Value: b.Allocation.Spec.Request},
			number(v1alpha1.EnvIndex, b.Container.Index), number(v1alpha1.EnvCount, b.Allocation.Spec.Count))
	} else {
		env = append(env,
			corev1.EnvVar{Name: v1alpha1.EnvNamespace, Value: app.Namespace},
			corev1.EnvVar{Name: v1alpha1.EnvApplicationUID, Value: string(app.UID)})
	}
	if b.inGang() {
		env = append(env, corev1.EnvVar{Name: v1alpha1.EnvLeaderHost, Value: b.hostname(0) + "." + pod.Spec.Subdomain})
	}
	if b.Role == v1alpha1.RoleCleanup {
		env = append(env, corev1.EnvVar{Name: v1alpha1.EnvOutcome, Value: string(app.Status.Outcome)})
	}
	for container := range containers(pod) {
		own := slices.DeleteFunc(container.Env, func(v corev1.EnvVar) bool { return indexOfVariable(env, v.Name) >= 0 })
		container.Env = slices.Concat(env, own)
	}
}

// route says who places the pod. One that has no node yet says where it may run, for autoscalers to see.
func (b *Builder) route(spec *corev1.PodSpec, delegate string) {
	if b.NamesNode() {
		spec.NodeName = b.Node
		return
	}
	Narrow(spec, b.Affinity)
	if b.Route != plans.Delegated {
		return
	}
	spec.SchedulerName = delegate
	if b.Unbound {
		spec.SchedulingGates = append(spec.SchedulingGates, corev1.PodSchedulingGate{Name: v1alpha1.GateQuota})
	}
	if b.Node != "" {
		Narrow(spec, node.Only(b.Node).NodeSelectorTerms)
	}
}

// NamesNode reports whether the pod is to be created with its nodeName.
func (b *Builder) NamesNode() bool { return b.Pod == nil && b.Route == plans.Direct && !b.Unbound }

// Overridden reports whether the pod has args or variables from its allocation, which no dry run has validated.
func (b *Builder) Overridden() bool {
	return b.Allocation != nil && (b.Allocation.Spec.Args != nil || len(b.Allocation.Spec.Env)+len(b.Allocation.Spec.Items) > 0)
}

func indexOfVariable(env []corev1.EnvVar, name string) int {
	return slices.IndexFunc(env, func(v corev1.EnvVar) bool { return v.Name == name })
}

// containers yields a pod's init containers and then its regular ones.
func containers(pod *corev1.Pod) iter.Seq[*corev1.Container] {
	return func(yield func(*corev1.Container) bool) {
		for _, list := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
			for i := range list {
				if !yield(&list[i]) {
					return
				}
			}
		}
	}
}

const (
	safeToEvict             = "cluster-autoscaler.kubernetes.io/safe-to-evict"
	safeToEvictLocalVolumes = "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes"
)

// pinning keeps cluster-autoscaler and Karpenter from evicting a pod to consolidate its node.
var pinning = map[string]string{safeToEvict: "false", "karpenter.sh/do-not-disrupt": "true"}

// retryable reports whether a request's worker can be lost and run again at no cost to the others.
func retryable(request *v1alpha1.Request) bool {
	return !request.IsGang() && request.OnFailure != v1alpha1.RestartApplication
}

// markForAutoscalers says whether the pod may be evicted to remove its node. The template's own annotations win.
func (b *Builder) markForAutoscalers(pod *corev1.Pod) {
	switch request := b.request(); {
	case request == nil || !retryable(request):
		pod.Annotations = labels.Merge(pinning, pod.Annotations)
	case b.Template.Admitted != nil && b.Template.evictable:
		// cluster-autoscaler takes a pod whose controller it does not know for one that nothing would replace.
		pod.Annotations[safeToEvict] = "true"
	}
}

// evictableInJob reports whether cluster-autoscaler would by default evict an admitted pod if a Job owned it,
// and the pod does not say so itself. The annotation overrides every other check, so it is set only then.
func evictableInJob(pod *corev1.Pod) bool {
	disposable := strings.Split(pod.Annotations[safeToEvictLocalVolumes], ",")
	keepsData := func(v corev1.Volume) bool {
		local := v.HostPath != nil || v.EmptyDir != nil && v.EmptyDir.Medium != corev1.StorageMediumMemory
		return local && !slices.Contains(disposable, v.Name)
	}
	return !metav1.HasAnnotation(pod.ObjectMeta, safeToEvict) && pod.Namespace != metav1.NamespaceSystem && !slices.ContainsFunc(pod.Spec.Volumes, keepsData)
}

// Placeholder returns a gated pod of the size and priority of this clean-up template. Once it
// is nominated to a node, the cluster's own scheduler counts it as if it were there.
func (t *Template) Placeholder(app *v1alpha1.Application, namespace types.UID) *corev1.Pod {
	pod := t.pod(app.Namespace)
	pod.Name = label(app.Name+"-"+string(v1alpha1.RolePlaceholder), hash(string(app.UID)))
	pod.Finalizers, pod.OwnerReferences = nil, cleanupOwners(app, namespace)
	labelPod(pod, app, v1alpha1.RolePlaceholder)

	spec := &pod.Spec
	spec.SchedulerName = corev1.DefaultSchedulerName
	spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: v1alpha1.GatePlaceholder}}
	// It must not provision or pin storage and devices, nor repel the pod that it stands in for.
	spec.Volumes, spec.ResourceClaims, spec.Affinity, spec.TopologySpreadConstraints = nil, nil, nil, nil
	for container := range containers(pod) {
		container.VolumeMounts, container.VolumeDevices, container.Resources.Claims, container.Env = nil, nil, nil, nil
	}
	return pod
}
