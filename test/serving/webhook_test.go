package serving_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/certs"
	"github.com/bobbin-dev/bobbin/test/harness"
	"github.com/bobbin-dev/bobbin/test/serving"
)

func TestInvalidTemplatesAreRefusedAtApply(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "4")
	manifest := func(fields string) string {
		return "{apiVersion: bobbin.dev/v1alpha1, kind: Application, metadata: {name: etl}, spec: {" + fields + "}}"
	}
	const container = "containers: [{name: main, image: busybox}]"
	for fields, saying := range map[string]string{
		"master: {template: {spec: {containers: [{name: main, image: busybox, comand: [x]}]}}}":     `unknown field "spec.containers[0].comand"`,
		"requests: [{name: w, template: {spec: {containers: [{name: Main, image: busybox}]}}}]":     "spec.requests[0].template: Pod",
		"master: {external: {}}, cleanup: {template: {spec: {nodeName: a, " + container + "}}}":     "spec.cleanup.template: spec.nodeName",
		"master: {template: {spec: {priorityClassName: system-node-critical, " + container + "}}}":  "priorityClassName",
		"master: {template: {metadata: {labels: {bobbin.dev/role: x}}, spec: {" + container + "}}}": "bobbin.dev/role",
		"requests: [{name: w}]": "spec.requests[0].template: Required",
	} {
		w.refused(w.Apply(manifest(fields)), saying)
	}

	// What may yet be put right is only a warning.
	apply := w.KubectlCommand(w.Ctx, w.Identity, "apply", "--namespace", w.Namespace, "--filename", "-")
	apply.Stdin = strings.NewReader(manifest("requests: [{name: w, template: {spec: {serviceAccountName: later, " + container + "}}}]"))
	output, err := apply.CombinedOutput()
	if err != nil || !bytes.Contains(output, []byte("Warning: spec.requests[0].template")) {
		t.Fatalf("want a warning about the service account, got: %s (%v)", output, err)
	}
	w.Create(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: "later"}})
	w.AwaitRunning("etl", worker, 1)
}

func TestAnOutageStopsNobodyElseAndLetsNothingThrough(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "8")
	w.declare("root.small", "{resources: {cpu: {maxCapacity: 1}}}")
	alice := w.tenant("alice")
	killed, deleted := oneWorker("killed").Build(), oneWorker("deleted").Queue("root.missing").Build()
	gated := adopted("gated", apart(spec("1", forever)), v1alpha1.LabelQueue, "root.missing")
	forged := annotated(adopted("forged", spec("1", forever), v1alpha1.LabelQueue, "root.small"), v1alpha1.AnnotationUser, "bob")
	job := harness.Job(forged.DeepCopy(), 2)
	job.Spec.Suspend = new(true)
	for _, object := range []client.Object{killed, deleted, gated, job} {
		w.Must(alice.Create(w.Ctx, object))
	}
	w.Crash()

	w.Must(alice.Create(w.Ctx, harness.Pod("unrelated", corev1.DefaultSchedulerName, spec("1", forever))))
	w.awaitPod("unrelated", "Running")
	w.refused(alice.Create(w.Ctx, forged), "failed calling webhook")
	w.refused(alice.Create(w.Ctx, oneWorker("late").Build()), "failed calling webhook")
	w.Must(w.patch(alice, job, `{"spec":{"suspend":false}}`))

	w.Must(w.patch(alice, killed, kill))
	w.Must(alice.Delete(w.Ctx, deleted))
	w.refused(w.patch(alice, deleted, `{"metadata":{"finalizers":null}}`), "finalizer")
	w.Must(w.patch(w.Client, deleted, `{"metadata":{"finalizers":null}}`))
	w.AwaitGone(deleted)
	w.Must(w.patch(w.Client, gated, `{"spec":{"schedulingGates":null}}`))
	w.Must(alice.Delete(w.Ctx, gated))

	w.start()
	w.AwaitState("killed", v1alpha1.ApplicationKilled)
	w.awaitPods(census{"Running": 2, string(v1alpha1.ReasonQueueLimit): 1})
	w.awaitUsers("root.small", "alice=1")
}

func TestANewAuthorityIsTakenUpWithoutARestart(t *testing.T) {
	w := newWorld(t)
	file := filepath.Join(installation.CertDir(), "ca.crt")
	before, err := os.ReadFile(file)
	w.Must(err)

	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: serving.Namespace, Name: certs.SecretName}}
	w.Must(w.patch(w.Client, secret, `{"data":null}`))
	w.Eventually(func() error {
		now, err := os.ReadFile(file)
		if err != nil || bytes.Equal(now, before) {
			return errors.Join(err, errors.New("the authority has not changed"))
		}
		bundles, err := w.Kubectl(w.Ctx, "get", "mutatingwebhookconfigurations,validatingwebhookconfigurations",
			"--output", "go-template={{range .items}}{{range .webhooks}}{{base64decode .clientConfig.caBundle}}{{end}}{{end}}")
		if err != nil || bundles != strings.Repeat(string(now), 8) {
			return fmt.Errorf("the webhook configurations lack the new authority: %w", err)
		}
		_, err = w.callExtender("filter", fitsNothing)
		return err
	})
	w.Must(installation.AwaitWebhook(w.Ctx))
	if _, err := os.Stat(filepath.Join(installation.CertDir(), "ca.key")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the authority's key was written to disk: %v", err)
	}
}

func TestANamespaceWithRuledApplicationsCanBeDeleted(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "4")
	w.declare("root.ruled", "{access: {administer: {users: [olga]}}}")
	submitted := oneWorker("etl").Queue("root.ruled").Master(spec("1", forever)).Cleanup(spec("1", "true")).Build()
	w.Must(w.tenant("alice").Create(w.Ctx, submitted))
	w.AwaitRunning("etl", worker, 1)

	// The sandbox's controllers may do anything, so the test makes their calls under a real cluster's name for them.
	controller := w.account(metav1.NamespaceSystem, "namespace-controller")
	w.Must(w.Client.Delete(w.Ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.Namespace}}))
	for _, kind := range []client.Object{&v1alpha1.ContainerAllocation{}, &v1alpha1.Application{}, &corev1.Pod{}} {
		w.Must(controller.DeleteAllOf(w.Ctx, kind))
	}
	w.AwaitGone(submitted)
	w.AwaitUsed("root.ruled", "0")
}

func TestThePoliciesTypeCheck(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"bobbin-metadata", "bobbin-pods", "bobbin-submitter", "bobbin-require-queue"} {
		policy := harness.Await(w.World, client.ObjectKey{Name: name}, "checked", func(p *admissionregistrationv1.ValidatingAdmissionPolicy) bool {
			return p.Status.TypeChecking != nil
		})
		for _, warning := range policy.Status.TypeChecking.ExpressionWarnings {
			t.Errorf("%s: %s: %s", name, warning.FieldRef, warning.Warning)
		}
	}
}
