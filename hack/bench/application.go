package main

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
)

const (
	namespace   = metav1.NamespaceDefault
	cohortLabel = "cohort"
	mainCohort  = "main"
)

// application is a set of like pods, in whatever form a contestant takes it.
type application struct {
	name string
	// cohort labels the pods, which are counted by it.
	cohort string
	pods   int
	// queue is empty for the default one.
	queue       string
	resources   corev1.ResourceRequirements
	selector    map[string]string
	tolerations []corev1.Toleration
	// spread, if set, leaves the pods to a kube-scheduler.
	spread []corev1.TopologySpreadConstraint
	// lifetime, if set, is how long each pod runs. The application is deleted when all have.
	lifetime time.Duration
}

// single returns an application whose pods are counted apart from all others,
// and ask for one slot each.
func single(name string, pods int) application {
	return application{name: name, cohort: name, pods: pods, resources: corev1.ResourceRequirements{Requests: kubelet.Resources("1", "1Gi")}}
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: namespace, Name: name} }

func (a application) template() corev1.PodTemplateSpec {
	container := corev1.Container{Name: "main", Image: "example.com/work", Resources: a.resources}
	if a.lifetime > 0 {
		container.Command = []string{"sleep", fmt.Sprint(a.lifetime.Seconds())}
	}
	template := corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{cohortLabel: a.cohort}},
		Spec: corev1.PodSpec{
			RestartPolicy:                 corev1.RestartPolicyNever,
			TerminationGracePeriodSeconds: new(int64(0)), // A bare node never finishes a deletion.
			NodeSelector:                  a.selector,
			Tolerations:                   a.tolerations,
			TopologySpreadConstraints:     a.spread,
			Containers:                    []corev1.Container{container},
		},
	}
	return *template.DeepCopy() // A client decodes its answer into what it sent.
}

func (a application) podName(index int) string { return fmt.Sprintf("%s-%d", a.name, index) }

// pod returns one of the application's pods, labelled as a Spark executor.
func (a application) pod(index int) *corev1.Pod {
	template := a.template()
	pod := &corev1.Pod{ObjectMeta: named(a.podName(index)), Spec: template.Spec}
	pod.Labels = template.Labels
	pod.Labels["spark-app-selector"], pod.Labels["spark-role"] = a.name, "executor"
	return pod
}

// ttl is the application's ttlSecondsAfterFinished.
func (a application) ttl() *int32 {
	if a.lifetime == 0 {
		return nil
	}
	return new(int32(0))
}
