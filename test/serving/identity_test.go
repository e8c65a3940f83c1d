package serving_test

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/test/harness"
)

func TestANamespaceHasNoRightsOfAPersonWithItsName(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "8")
	namesake, own := w.Namespace, v1alpha1.NamespaceUser(w.Namespace)
	w.declare("root.admitted", fmt.Sprintf("{access: {submit: {users: [%s]}}}", namesake))
	w.declare("root.administered", fmt.Sprintf("{access: {submit: {users: [olga]}, administer: {users: [%s]}}}", namesake))
	w.declare("root.jobs", fmt.Sprintf("{access: {submit: {users: [%q]}}}", own))
	// Bobbin cannot tell whom an operator of an unknown kind works for.
	operator := w.account(w.Namespace, "operator")
	submit := func(name string) error {
		pod := adopted(name, spec("1", forever), v1alpha1.LabelQueue, "root."+name)
		pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: "example.com/v1", Kind: "Run", Name: name, UID: "1", Controller: new(true)}}
		return operator.Create(w.Ctx, pod)
	}

	for _, name := range []string{"admitted", "administered"} {
		w.refused(submit(name), fmt.Sprintf("queue root.%s does not admit user %q", name, own))
	}
	w.Must(submit("jobs"))
	w.awaitUsers("root.jobs", own+"=1")
	w.Must(w.tenant(namesake).Create(w.Ctx, adopted("personal", spec("1", forever), v1alpha1.LabelQueue, "root.admitted")))
	w.awaitUsers("root.admitted", namesake+"=1")
}

func TestNobodyCanClaimAnotherNamespaceAsUser(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "8")
	w.declare("root", "{cluster: {trustedSubmitters: {users: [airflow]}}}")
	w.declare("root.bi", "{access: {submit: {groups: [analysts]}}}")
	own, other := v1alpha1.NamespaceUser(w.Namespace), v1alpha1.NamespaceUser("other")
	airflow, impostor := w.tenant("airflow"), w.tenant(other)
	podFor := func(user string, labels ...string) *corev1.Pod {
		return annotated(adopted("pod", spec("1", forever), labels...), v1alpha1.AnnotationUser, user)
	}

	const saying = "stands for another namespace"
	w.refused(airflow.Create(w.Ctx, podFor(other)), saying)
	w.refused(airflow.Create(w.Ctx, oneWorker("etl").With(func(s *v1alpha1.ApplicationSpec) { s.User = other }).Build()), saying)
	w.refused(impostor.Create(w.Ctx, adopted("pod", spec("1", forever))), saying)
	w.refused(impostor.Create(w.Ctx, oneWorker("etl").Build()), saying)
	w.refused(w.tenant("alice").Create(w.Ctx, podFor(own)), "trustedSubmitters")
	w.refused(airflow.Create(w.Ctx, annotated(podFor(own, v1alpha1.LabelQueue, "root.bi"), v1alpha1.AnnotationGroups, `["analysts"]`)), "does not admit")

	w.Must(airflow.Create(w.Ctx, podFor(own)))
	harness.Equal(w.World, "user", w.awaitPod("pod", "Running").Annotations[v1alpha1.AnnotationUser], own)
}
