package upgrade

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	volumehelper "k8s.io/component-helpers/storage/volume"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/test/harness"
)

// apart returns a pod that shares its node with no other such pod. They all avoid each other, since
// kube-scheduler 1.34 takes minutes to try a pod again that only another pod's anti-affinity kept out.
func apart() corev1.PodSpec {
	spec := on("general")
	spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{
		TopologyKey: corev1.LabelHostname, LabelSelector: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
			{Key: v1alpha1.LabelApplication, Operator: metav1.LabelSelectorOpIn, Values: []string{"apart", "waiting-apart", "gated-apart"}},
		}},
	}}}}
	return spec
}

// runConstrainedWork has pods with anti-affinity, devices and claims that bind on first use. Some run, some wait for
// their queue, and some for a node or a volume. From here on no volume is provisioned until the upgrade is over.
func (w *world) runConstrainedWork(user client.Client) {
	w.GPUClass("")
	w.GPUTemplate("gpu", 1)
	w.FirstUseClass("first-use", corev1.LabelHostname)
	withGPU, withScratch := harness.WithDeviceTemplate("gpu", on("general")), harness.WithEphemeral("first-use", on("general"))

	w.submit(user, harness.App("apart").Queue("root.ml").Workers(2, apart()))
	w.AwaitRunning("apart", worker, 1)
	w.submit(user, harness.App("devices").Queue("root.ml").Workers(3, harness.WithEphemeral("first-use", withGPU)))
	w.AwaitRunning("devices", worker, 2)

	w.Provisioner.Hold(true)
	w.ClaimOf("late", "first-use", corev1.ReadWriteOnce)
	w.submit(user, harness.App("provisioning").Queue("root.ml").Workers(1, harness.Mounting("late", on("general"))))
	for name, spec := range map[string]corev1.PodSpec{"apart": apart(), "gpu": withGPU, "volume": withScratch} {
		for _, pod := range []*corev1.Pod{adopted("waiting-"+name, "root.ml", spec), adopted("gated-"+name, "root.capped", spec)} {
			pod.Labels[v1alpha1.LabelApplication] = pod.Name
			w.Must(user.Create(w.Ctx, pod))
		}
	}
	gang := adopted("gated-gang", "root.capped", withScratch)
	gang.Annotations = map[string]string{v1alpha1.AnnotationMinCount: "2"}
	gang.Spec.Containers = harness.Spec("500m", harness.Forever).Containers
	w.Must(user.Create(w.Ctx, harness.Job(gang, 2)))
	for _, claim := range []string{"late", "waiting-volume-scratch"} {
		harness.Await(w.World, w.Key(claim), "given a node", func(c *corev1.PersistentVolumeClaim) bool {
			return c.Annotations[volumehelper.AnnSelectedNode] != ""
		})
	}
}
