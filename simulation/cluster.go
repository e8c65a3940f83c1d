// Package simulation runs Bobbin's real engine and reconcilers in a virtual cluster on a virtual clock. It owns only the
// stand-ins: an API server in memory, kubelets, a kube-scheduler, the controllers of volumes and devices, and an
// executor that runs one task at a time.
// Nothing in it is concurrent or random, so equal calls give equal histories.
//
// Run plays the cluster with no delay and no fault. Deliver, Plan, Work and Crash take one step
// each, for a caller that chooses the order and the faults itself.
package simulation

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// Config describes a cluster.
type Config struct {
	Start      time.Time
	Scheduling scheduler.Options
	// Script says what a pod does, once it is on a node.
	Script func(*corev1.Pod) Script
	// FakePod, if set, spares plain workers their pod objects, which is much faster and cannot outlast a crash.
	// Given one pod of an ask, it says how long each index runs before it succeeds. The end of an
	// application's last live worker is then acted on at once, so that long status delays change no result.
	FakePod func(*corev1.Pod) func(index int32) time.Duration
	// LaunchConcurrency bounds how many grants may be on their way at once, as the operator's flag does.
	LaunchConcurrency int
	// OutcomeDelay, ProgressDelay and ResyncDelay are the delays of package statusrate's classes. A zero ResyncDelay turns resyncs off.
	OutcomeDelay, ProgressDelay, ResyncDelay time.Duration
	// GuardCleanupRoom makes placeholder pods.
	GuardCleanupRoom bool
	// Provision, if set, says how the provisioner answers a claim.
	Provision func(*corev1.PersistentVolumeClaim) Provisioning
	// ControllerDelay is how long Kubernetes' controllers of volumes and ResourceClaims take to act.
	ControllerDelay time.Duration
	Hooks
}

// Hooks tell the caller what the operator does. Each may be nil.
type Hooks struct {
	// Planned may change a plan before it is dispatched.
	Planned func(*plans.Plan)
	// Assumed follows the extender's choice of a node for a delegated pod, before the binding is sent.
	Assumed func(p *corev1.Pod, node string)
	// Seen follows every pod that the operator's watch delivers.
	Seen func(o *pod.Observation, gone bool)
	// Deleting comes just before the operator's deletion of a pod lands.
	Deleting func(*corev1.Pod, plans.Release)
}

// Cluster is a virtual cluster.
type Cluster struct {
	clock
	Namespaces   *Store[corev1.Namespace, *corev1.Namespace]
	Nodes        *Store[corev1.Node, *corev1.Node]
	Pods         *Store[corev1.Pod, *corev1.Pod]
	Queues       *Store[v1alpha1.Queue, *v1alpha1.Queue]
	Applications *Store[v1alpha1.Application, *v1alpha1.Application]
	Allocations  *Store[v1alpha1.ContainerAllocation, *v1alpha1.ContainerAllocation]
	Kubelets     *Kubelets
	// PodTemplates are the clean-ups that adopted pods name. Nothing watches them.
	PodTemplates map[types.NamespacedName]*corev1.PodTemplate

	VolumeClaims           *Store[corev1.PersistentVolumeClaim, *corev1.PersistentVolumeClaim]
	Volumes                *Store[corev1.PersistentVolume, *corev1.PersistentVolume]
	StorageClasses         *Store[storagev1.StorageClass, *storagev1.StorageClass]
	CSINodes               *Store[storagev1.CSINode, *storagev1.CSINode]
	ResourceClaims         *Store[resourcev1.ResourceClaim, *resourcev1.ResourceClaim]
	ResourceClaimTemplates *Store[resourcev1.ResourceClaimTemplate, *resourcev1.ResourceClaimTemplate]
	ResourceSlices         *Store[resourcev1.ResourceSlice, *resourcev1.ResourceSlice]
	DeviceClasses          *Store[resourcev1.DeviceClass, *resourcev1.DeviceClass]

	config   Config
	revision int64
	requests int
	watches  [Kinds]*watch
	operator *operator
	landing  Landing
}

// New returns an empty cluster, whose operator has yet to be started.
func New(config Config) *Cluster {
	c := &Cluster{clock: newClock(config.Start), config: config, PodTemplates: map[types.NamespacedName]*corev1.PodTemplate{}}
	c.Namespaces = newStore[corev1.Namespace](c, KindNamespace, "namespaces")
	c.Nodes = newStore[corev1.Node](c, KindNode, "nodes")
	c.Pods = newStore[corev1.Pod](c, KindPod, "pods")
	c.Queues = newStore[v1alpha1.Queue](c, KindQueue, "queues")
	c.Applications = newStore[v1alpha1.Application](c, KindApplication, "applications")
	c.Allocations = newStore[v1alpha1.ContainerAllocation](c, KindAllocation, "containerallocations")
	c.VolumeClaims = newStore[corev1.PersistentVolumeClaim](c, KindVolumeClaim, "persistentvolumeclaims")
	c.Volumes = newStore[corev1.PersistentVolume](c, KindVolume, "persistentvolumes")
	c.StorageClasses = newStore[storagev1.StorageClass](c, KindStorageClass, "storageclasses")
	c.CSINodes = newStore[storagev1.CSINode](c, KindCSINode, "csinodes")
	c.ResourceClaims = newStore[resourcev1.ResourceClaim](c, KindResourceClaim, "resourceclaims")
	c.ResourceClaimTemplates = newStore[resourcev1.ResourceClaimTemplate](c, KindResourceClaimTemplate, "resourceclaimtemplates")
	c.ResourceSlices = newStore[resourcev1.ResourceSlice](c, KindResourceSlice, "resourceslices")
	c.DeviceClasses = newStore[resourcev1.DeviceClass](c, KindDeviceClass, "deviceclasses")
	c.Pods.admit, c.Pods.grace = pod.DefaultRequests, gracePeriod
	c.Kubelets = newKubelets(c)
	volumeControllers{c}.start()
	claimController{c}.start()
	return c
}

// Model returns the operator's model, or nil while the operator is down.
func (c *Cluster) Model() *model.Model {
	if c.operator == nil {
		return nil
	}
	c.operator.model.SetTime(c.now)
	return c.operator.model
}

// Requests counts the calls that operators have made to the API server.
func (c *Cluster) Requests() int { return c.requests }

// Settle does all that the operator can do without time passing.
func (c *Cluster) Settle() {
	for o := c.operator; o != nil; {
		c.AdvanceTo(c.now)
		for kind := range Kinds {
			c.Merge(kind)
			for c.Deliver(kind) {
			}
		}
		if c.Plan(); len(o.tasks) == 0 && !o.planLoop.wanted && !c.dueBy(c.now) {
			return
		}
		o.finishTasks()
	}
}

// Run plays the cluster until done reports true, nothing more can happen, or the deadline comes.
func (c *Cluster) Run(deadline time.Time, done func() bool) {
	for c.Settle(); !done(); c.Settle() {
		next, set := c.NextTimer()
		if !set {
			return
		}
		if next.After(deadline) {
			c.AdvanceTo(deadline)
			return
		}
		c.AdvanceTo(next)
	}
}

// gracePeriod is how many seconds a deleted pod has to stop in.
func gracePeriod(p *corev1.Pod) int64 {
	if p.Spec.NodeName == "" || Stopped(p) {
		return 0
	}
	return ptr.Deref(p.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
}

// Stopped reports whether a pod's phase is final.
func Stopped(p *corev1.Pod) bool {
	return p.Status.Phase == corev1.PodSucceeded || p.Status.Phase == corev1.PodFailed
}
