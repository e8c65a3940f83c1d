package install

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
)

// awaitCRDDeletion waits until the API server would allow a CRD to be deleted, or until it would not.
func (c installed) awaitCRDDeletion(t *testing.T, allowed bool) {
	t.Helper()
	if err := wait.PollUntilContextTimeout(t.Context(), 100*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		_, err := c.Kubectl(ctx, "delete", "--dry-run=server", "crd", "applications.bobbin.dev")
		return ctx.Err() == nil && (err == nil) == allowed, nil
	}); err != nil {
		t.Fatalf("whether the CRDs may be deleted never became %t", allowed)
	}
}

// testRemoval deletes the manifests from under the application that testMonitoring left running.
func (c installed) testRemoval(t *testing.T) {
	address, addressErr := sandbox.FreeAddress()
	account, accountErr := c.ServiceAccount(t.Context(), "bobbin-system", "bobbin")
	oneFile := filepath.Join(t.TempDir(), "bobbin.yaml")
	must(t, errors.Join(addressErr, accountErr, os.WriteFile(oneFile, []byte(render(t)), 0o600)))
	operator, err := c.StartOperator(t.Context(), sandbox.OperatorOptions{Kubeconfig: account.Kubeconfig, Args: []string{
		"--webhook-bind-address=" + address, "--cert-dir=" + t.TempDir(), "--service-namespace=bobbin-system",
	}})
	must(t, err)
	defer operator.Kill()
	c.awaitCRDDeletion(t, false)
	operator.Kill()

	// The second command finds all that the first could delete gone, as a repeated one would.
	for _, manifests := range []string{"--kustomize=config/default", "--filename=" + oneFile} {
		_, err := c.Kubectl(t.Context(), "delete", manifests, "--wait=false", "--ignore-not-found")
		if err == nil || strings.Count(err.Error(), "kubectl bobbin uninstall") != 3 {
			t.Errorf("kubectl delete %s: want the three CRDs refused, got: %v", manifests, err)
		}
	}
	if deleted := c.kubectl(t, "get", "bapp/running", "crd/applications.bobbin.dev", "--output=jsonpath={..deletionTimestamp}"); deleted != "" {
		t.Errorf("the application or its CRD is being deleted since %s", deleted)
	}

	c.kubectl(t, "delete", "validatingadmissionpolicybinding", v1alpha1.CRDPolicy)
	c.awaitCRDDeletion(t, true)
}

// releasedPodWebhook is where version 0.1.0 had its webhook for pods.
const releasedPodWebhook = `
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: bobbin}
webhooks:
- name: submit.pods.bobbin.dev
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: bobbin-system, name: bobbin-webhook, port: 443, path: /submit-pod}
  sideEffects: None
`

// testPodWebhookMoves upgrades by server-side apply, which must drop the old entry though the operator owns its caBundle.
func (c installed) testPodWebhookMoves(t *testing.T) {
	released := filepath.Join(t.TempDir(), "released.yaml")
	must(t, os.WriteFile(released, []byte(releasedPodWebhook), 0o600))
	c.kubectl(t, "apply", "--server-side", "--filename="+released)
	c.kubectl(t, "patch", "mutatingwebhookconfiguration/bobbin", "--field-manager=bobbin", "--type=json",
		`--patch=[{"op":"add","path":"/webhooks/0/clientConfig/caBundle","value":"Y2E="}]`)

	c.kubectl(t, "apply", "--server-side", "--kustomize=config/webhook")
	got := c.kubectl(t, "get", "mutatingwebhookconfigurations", "--output=jsonpath={range .items[*]}{.metadata.name}={.webhooks[*].name} {end}")
	if want := "bobbin=submit.applications.bobbin.dev zzzz-bobbin-pods=submit.pods.bobbin.dev submit.workloads.bobbin.dev change.workloads.bobbin.dev "; got != want {
		t.Errorf("the mutating webhooks are %q, want %q", got, want)
	}
}
