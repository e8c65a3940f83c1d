package sandbox_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/hack/sandbox/storage"
)

const creating = "Pending ContainerCreating"

func (f fixture) create(objects ...client.Object) {
	f.Helper()
	for _, object := range objects {
		object.SetNamespace("default")
		f.check(cluster.Client.Create(f.ctx, object))
	}
}

func (f fixture) add(spec kubelet.NodeSpec) {
	f.Helper()
	_, err := cluster.Nodes.Add(f.ctx, spec)
	f.check(err)
}

func (f fixture) kubectl(args string) func() string {
	return func() string {
		out, err := cluster.Kubectl(f.ctx, strings.Fields(args)...)
		f.check(err)
		return out
	}
}

func unbound(spec *corev1.PodSpec) { spec.NodeName = "" }

func mounting(volume corev1.Volume) func(*corev1.PodSpec) {
	return func(spec *corev1.PodSpec) { spec.Volumes = []corev1.Volume{volume} }
}

func TestPodWaitsUntilItsClaimIsBound(t *testing.T) {
	f := setUp(t, kubelet.Played)
	cluster.Provisioner.Hold(true)
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: "data"}, Spec: storage.ClaimSpec("shared", corev1.ReadWriteMany)}
	f.create(storage.ImmediateClass("shared"), claim)
	patient := f.await(f.run("patient", "true", mounting(storage.Claimed("data"))), creating)
	mistyped := f.await(f.run("mistyped", "true", mounting(storage.Claimed("date"))), creating)
	f.expect(patient, creating)

	cluster.Provisioner.Hold(false)
	f.await(patient, "Succeeded 0")
	f.check(cluster.Client.Delete(f.ctx, mistyped))
	f.await(mistyped, "Gone")
	f.expectJournal("Started patient", "Stopped patient 0")
}

func TestVolumeIsMadeInTheZoneOfItsFirstPodAndGoesWithIt(t *testing.T) {
	f := setUp(t, kubelet.Played)
	f.create(storage.FirstUseClass("zonal", corev1.LabelTopologyZone))
	f.add(kubelet.NodeSpec{Name: "broken", Labels: map[string]string{corev1.LabelTopologyZone: "a", "disks": "yes"}})
	cluster.Provisioner.FailOn(corev1.LabelTopologyZone, "a")
	pod := f.run("first", "serve", unbound, mounting(storage.Ephemeral("zonal")), func(spec *corev1.PodSpec) {
		spec.NodeSelector = map[string]string{"disks": "yes"}
	})
	f.eventually("true", func() string { return fmt.Sprint(len(cluster.Provisioner.Failures()) > 0) })
	f.add(kubelet.NodeSpec{Name: "sound", Labels: map[string]string{corev1.LabelTopologyZone: "b", "disks": "yes"}})
	if node := f.await(pod, "Running").Spec.NodeName; node != "sound" {
		t.Errorf("the pod is on node %s", node)
	}

	distant := f.await(f.run("distant", "true", mounting(storage.Claimed("first-scratch"))), creating)
	f.expect(distant, creating)
	f.check(cluster.Client.Delete(f.ctx, distant))
	f.check(cluster.Client.Delete(f.ctx, pod))
	f.eventually("", f.kubectl("get pvc,pv --output=name"))
}

func TestPodRunsOnlyWithDevicesThatAreReservedOnItsNode(t *testing.T) {
	f := setUp(t, kubelet.Played)
	f.add(kubelet.NodeSpec{Name: "gpus", Devices: 2})
	one := metav1.ObjectMeta{Name: "one"}
	f.create(kubelet.GPUClass(""), &resourcev1.ResourceClaim{ObjectMeta: one, Spec: kubelet.GPUClaimSpec(1)},
		&resourcev1.ResourceClaimTemplate{ObjectMeta: one, Spec: resourcev1.ResourceClaimTemplateSpec{Spec: kubelet.GPUClaimSpec(1)}})
	shared := func(spec *corev1.PodSpec) {
		spec.ResourceClaims = []corev1.PodResourceClaim{{Name: "gpu", ResourceClaimName: &one.Name}}
	}
	own := func(spec *corev1.PodSpec) {
		spec.ResourceClaims = []corev1.PodResourceClaim{{Name: "gpu", ResourceClaimTemplateName: &one.Name}}
	}
	unallocated := f.await(f.run("unallocated", "serve", own, func(spec *corev1.PodSpec) { spec.NodeName = "gpus" }), creating)
	f.await(f.run("own", "serve", unbound, own), "Running")
	f.await(f.run("sharing", "serve", unbound, shared), "Running")
	f.expect(f.await(f.run("distant", "serve", shared), creating), creating)
	f.expect(unallocated, creating)
}

func TestNodeOverlooksAnExtendedResourceThatItDoesNotList(t *testing.T) {
	f := setUp(t, kubelet.Played)
	f.await(f.run("a", "true", func(spec *corev1.PodSpec) {
		spec.Containers[0].Resources.Limits = corev1.ResourceList{"example.com/gpu": resource.MustParse("1")}
	}), "Succeeded 0")
}
