package main

import (
	"context"
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	volumehelper "k8s.io/component-helpers/storage/volume"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/hack/sandbox/storage"
)

// This file has the shapes whose pods have volumes, devices, or rules about one another.

const (
	// applicationLabel tells an application's pods from all others, so that rules can select them.
	applicationLabel = "app"
	firstUseClass    = "zonal"
	gpuTemplate      = "one-gpu"
)

func inThreeZones(i int, node *kubelet.NodeSpec) {
	node.Labels = map[string]string{corev1.LabelTopologyZone: strconv.Itoa(i % 3)}
}

func withEightDevices(_ int, node *kubelet.NodeSpec) { node.Devices = 8 }

// podEdit adds to the spec of an application's pods.
type podEdit func(app application, spec *corev1.PodSpec)

// podsWith gives each application's pods a label of their own, and the edits.
func podsWith(edits ...podEdit) func(int, *application) {
	return func(_ int, app *application) {
		app.labels, app.edits = map[string]string{applicationLabel: app.name}, edits
	}
}

func mount(volume corev1.Volume, spec *corev1.PodSpec) {
	spec.Volumes = []corev1.Volume{volume}
	spec.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: volume.Name, MountPath: "/data"}}
}

func boundClaim(app application, spec *corev1.PodSpec) { mount(storage.Claimed(app.name), spec) }

func ephemeralVolume(_ application, spec *corev1.PodSpec) {
	mount(storage.Ephemeral(firstUseClass), spec)
}

func claimedGPU(_ application, spec *corev1.PodSpec) {
	spec.ResourceClaims = []corev1.PodResourceClaim{{Name: "gpu", ResourceClaimTemplateName: new(gpuTemplate)}}
	spec.Containers[0].Resources.Claims = []corev1.ResourceClaim{{Name: "gpu"}}
}

func zoneSpread(app application, spec *corev1.PodSpec) {
	spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{
		MaxSkew: 1, TopologyKey: corev1.LabelTopologyZone, WhenUnsatisfiable: corev1.DoNotSchedule,
		LabelSelector: &metav1.LabelSelector{MatchLabels: app.labels},
	}}
}

func (a application) onOneNode() corev1.PodAffinityTerm {
	return corev1.PodAffinityTerm{TopologyKey: corev1.LabelHostname, LabelSelector: &metav1.LabelSelector{MatchLabels: a.labels}}
}

func requiredApart(app application, spec *corev1.PodSpec) {
	spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{app.onOneNode()},
	}}
}

// preferredApart suits a cluster that must end exactly full, where a requirement could leave the last pods without a node.
func preferredApart(app application, spec *corev1.PodSpec) {
	spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
		PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{{Weight: 100, PodAffinityTerm: app.onOneNode()}},
	}}
}

// bindClaims gives each application, and the warm-up, a claim of its name that all its pods can mount.
func bindClaims(ctx context.Context, t *trial) error {
	if err := t.bindClaim(ctx, warmUpName); err != nil {
		return err
	}
	return t.submitters.each(ctx, t.shape.applications, func(ctx context.Context, i int) error {
		return t.bindClaim(ctx, t.shape.application(i).name)
	})
}

// bindClaim writes a claim and its volume as kube-controller-manager leaves them, since it may not be running.
func (t *trial) bindClaim(ctx context.Context, name string) error {
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: named(name), Spec: storage.ClaimSpec("", corev1.ReadWriteMany)}
	volume := &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: corev1.PersistentVolumeSpec{
		Capacity: claim.Spec.Resources.Requests, AccessModes: claim.Spec.AccessModes,
		ClaimRef:               &corev1.ObjectReference{APIVersion: "v1", Kind: "PersistentVolumeClaim", Namespace: namespace, Name: name},
		PersistentVolumeSource: corev1.PersistentVolumeSource{CSI: &corev1.CSIPersistentVolumeSource{Driver: storage.Driver, VolumeHandle: name}},
	}}
	if err := t.Client.Create(ctx, claim); err != nil {
		return err
	}
	volume.Spec.ClaimRef.UID = claim.UID
	if err := t.Client.Create(ctx, volume); err != nil {
		return err
	}
	binding := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:"yes"}},"spec":{"volumeName":%q}}`, volumehelper.AnnBindCompleted, name)
	if err := t.Client.Patch(ctx, claim, client.RawPatch(types.MergePatchType, binding)); err != nil {
		return err
	}
	bound := client.RawPatch(types.MergePatchType, []byte(`{"status":{"phase":"Bound"}}`))
	if err := t.Client.Status().Patch(ctx, volume, bound); err != nil {
		return err
	}
	return t.Client.Status().Patch(ctx, claim, bound)
}

func createFirstUseClass(ctx context.Context, t *trial) error {
	return t.Client.Create(ctx, storage.FirstUseClass(firstUseClass, corev1.LabelTopologyZone))
}

// createGPUTemplate names an extended resource in the class, so that Bobbin must also count the devices against queues.
func createGPUTemplate(ctx context.Context, t *trial) error {
	if err := t.Client.Create(ctx, kubelet.GPUClass(gpu)); err != nil {
		return err
	}
	return t.Client.Create(ctx, &resourcev1.ResourceClaimTemplate{
		ObjectMeta: named(gpuTemplate), Spec: resourcev1.ResourceClaimTemplateSpec{Spec: kubelet.GPUClaimSpec(1)},
	})
}

// warmUpAlike is warmUp with a pod like the workload's, which proves the controllers and the provisioner ready too.
func warmUpAlike(ctx context.Context, t *trial) error {
	app := single(warmUpName, 1)
	t.shape.varyApplication(0, &app)
	_, err := t.place(ctx, app)
	return err
}

// declareLevels tells Bobbin the levels of inBlocks. A peer's command must do so for it.
func declareLevels(ctx context.Context, t *trial) error {
	if t.installation == nil {
		return nil
	}
	return t.declare(ctx, v1alpha1.RootQueue, v1alpha1.QueueSpec{Cluster: &v1alpha1.ClusterPolicy{Topology: []v1alpha1.LabelKey{"block", rackLabel}}})
}
