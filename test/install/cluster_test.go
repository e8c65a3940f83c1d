package install

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/hack/sandbox"
)

// installed is a sandbox. Its nodes run no images, so Bobbin's Deployments only exist there.
type installed struct{ *sandbox.Cluster }

func TestOnAnAPIServer(t *testing.T) {
	cluster, err := sandbox.Start(t.Context(), sandbox.Options{ControllerManager: true})
	must(t, err)
	defer func() { must(t, cluster.Stop()) }()
	c := installed{cluster}
	t.Run("chart and bases are the same", c.testSameObjects)
	c.kubectl(t, "apply", "--filename=config/operator/namespace.yaml")
	c.kubectl(t, "apply", "--kustomize=config/rbac")
	t.Run("monitoring uses only metrics that exist", c.testMonitoring)
	t.Run("an upgrade moves the webhook for pods", c.testPodWebhookMoves)
	c.kubectl(t, "apply", "--server-side", "--force-conflicts", "--kustomize=config/default")
	t.Run("pods meet the restricted level", c.testPodSecurity)
	t.Run("roles", c.testRoles)
	t.Run("deleting the manifests loses no work", c.testRemoval)
}

func (c installed) kubectl(t *testing.T, args ...string) string {
	t.Helper()
	out, err := c.Kubectl(t.Context(), args...)
	must(t, err)
	return out
}

func (c installed) testSameObjects(t *testing.T) {
	bases := parse(t, c.kubectl(t, "kustomize", "config/default")+"---\n"+c.kubectl(t, "kustomize", "config/prometheus"))
	delete(bases, "Namespace/bobbin-system")
	templates := parse(t, render(t, monitoring))
	// The chart marks what it copies from the bases.
	for _, object := range slices.Concat(slices.Collect(maps.Values(bases)), slices.Collect(maps.Values(templates))) {
		labels := object.GetLabels()
		delete(labels, "app.kubernetes.io/name")
		if object.SetLabels(labels); len(labels) == 0 {
			unstructured.RemoveNestedField(object.Object, "metadata", "labels")
		}
		if object.GetKind() == "CustomResourceDefinition" {
			object.SetLabels(nil)
			object.SetAnnotations(nil)
		}
	}
	// kustomize adds line breaks to folded text.
	sameWords := cmp.Comparer(func(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) })
	if diff := cmp.Diff(bases, templates, sameWords); diff != "" {
		t.Errorf("run make generate (-bases +chart):\n%s", diff)
	}
}

func (c installed) testPodSecurity(t *testing.T) {
	for _, name := range []string{"bobbin", "bobbin-delegate"} {
		var deployment appsv1.Deployment
		must(t, c.Client.Get(t.Context(), client.ObjectKey{Namespace: "bobbin-system", Name: name}, &deployment))
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: deployment.Namespace, Name: name}, Spec: deployment.Spec.Template.Spec}
		must(t, c.Client.Create(t.Context(), pod, client.DryRunAll))

		pod.Spec.SecurityContext = nil
		if err := c.Client.Create(t.Context(), pod, client.DryRunAll); err == nil || !strings.Contains(err.Error(), "restricted") {
			t.Errorf("the namespace does not enforce the restricted level: %v", err)
		}
	}
}

func (c installed) testRoles(t *testing.T) {
	for _, role := range []string{"view", "edit", "admin", "bobbin-queue-viewer", "bobbin-administrator"} {
		c.kubectl(t, "create", "clusterrolebinding", role, "--clusterrole="+role, "--user="+role)
	}
	may := func(user, request string) string {
		// A refusal is exit code 1, and any other error leaves the answer empty.
		answer, _ := c.Kubectl(t.Context(), append([]string{"auth", "can-i", "--as=" + user}, strings.Fields(request)...)...)
		return answer
	}
	must(t, wait.PollUntilContextTimeout(t.Context(), 100*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		return may("admin", "create bapp") == "yes\n" && may("view", "list bapp") == "yes\n", nil // The roles have been aggregated.
	}))
	const operator = "system:serviceaccount:bobbin-system:bobbin"
	for _, test := range []struct{ user, request, want string }{
		{"view", "list bapp", "yes"},
		{"view", "create bapp", "no"},
		{"edit", "create bapp", "yes"},
		{"edit", "update balloc --subresource=scale", "yes"},
		{"edit", "list bq", "yes"},
		{"edit", "update bq", "no"},
		{"admin", "administer bq", "no"},
		{"admin", "patch bapp --subresource=status", "no"},
		{"admin", "patch balloc --subresource=status", "no"},
		{"bobbin-queue-viewer", "watch bq", "yes"},
		{"bobbin-queue-viewer", "list bapp", "no"},
		{"bobbin-administrator", "administer bq", "yes"},
		{"bobbin-administrator", "patch bq --subresource=status", "no"},
		{operator, "create pods --subresource=binding", "yes"},
		{operator, "patch persistentvolumeclaims", "yes"},
		{operator, "delete persistentvolumeclaims", "no"},
		{operator, "delete persistentvolumes", "no"},
		{operator, "get secrets", "no"},
		{operator, "create pods --subresource=exec", "no"},
	} {
		if got := may(test.user, test.request); !strings.HasPrefix(got, test.want) {
			t.Errorf("may %s %s? got %q, want %s", test.user, test.request, got, test.want)
		}
	}
}
