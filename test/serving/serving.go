// Package serving installs the shipped RBAC, webhook configurations, policies and delegate
// scheduler in a sandbox, for tests and the benchmark. It changes only where they point:
// the operator is a process on loopback, which issues its own certificates as it would in a pod.
package serving

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	schedulerconfig "k8s.io/kube-scheduler/config/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/certs"
	"github.com/bobbin-dev/bobbin/controllers/webhook"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
	"github.com/bobbin-dev/bobbin/scheduler/extender"
)

const (
	// Namespace is the operator's.
	Namespace = "bobbin-system"
	// ExtenderHost is the name in the extender's certificate.
	ExtenderHost = extender.ServiceName + "." + Namespace + ".svc"

	pollInterval = 20 * time.Millisecond
)

// Installation is Bobbin's admission and extender in one sandbox.
type Installation struct {
	// ExtenderAddress is the host:port that the operator serves the extender on.
	ExtenderAddress string

	cluster        *sandbox.Cluster
	operator       sandbox.Identity
	webhookAddress string
}

// Install applies the manifests. Nothing of Bobbin's is admitted until an operator runs with Options.
func Install(ctx context.Context, cluster *sandbox.Cluster) (*Installation, error) {
	i := &Installation{cluster: cluster}
	var webhookErr, extenderErr error
	i.webhookAddress, webhookErr = sandbox.FreeAddress()
	i.ExtenderAddress, extenderErr = sandbox.FreeAddress()
	if err := errors.Join(webhookErr, extenderErr, cluster.CreateNamespace(ctx, Namespace)); err != nil {
		return nil, err
	}
	manifests, err := i.manifests(ctx)
	if err != nil {
		return nil, err
	}
	apply := cluster.KubectlCommand(ctx, cluster.Identity, "apply", "--server-side", "--filename=-")
	apply.Stdin = strings.NewReader(manifests)
	if output, err := apply.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("apply manifests: %w: %s", err, output)
	}
	i.operator, err = cluster.ServiceAccount(ctx, Namespace, "bobbin")
	return i, err
}

// The API server dials an ExternalName Service itself, and still expects the Service's name in the certificate.
const standIns = `
apiVersion: v1
kind: Service
metadata: {namespace: ` + Namespace + `, name: ` + webhook.ServiceName + `}
spec: {type: ExternalName, externalName: localhost}
---
apiVersion: v1
kind: Secret
metadata: {namespace: ` + Namespace + `, name: ` + certs.SecretName + `}
`

func (i *Installation) manifests(ctx context.Context) (string, error) {
	parts := []string{standIns}
	for _, base := range []string{"config/rbac", "config/policy", "config/webhook"} {
		text, err := i.cluster.Kubectl(ctx, "kustomize", base)
		if err != nil {
			return "", err
		}
		parts = append(parts, text)
	}
	_, port, err := net.SplitHostPort(i.webhookAddress)
	return strings.ReplaceAll(strings.Join(parts, "---\n"), "port: 443\n", "port: "+port+"\n"), err
}

// Options returns those of an operator that serves both, under the shipped RBAC.
func (i *Installation) Options(args ...string) sandbox.OperatorOptions {
	return sandbox.OperatorOptions{Kubeconfig: i.operator.Kubeconfig, Args: append([]string{
		"--webhook-bind-address=" + i.webhookAddress,
		"--extender-bind-address=" + i.ExtenderAddress,
		"--cert-dir=" + i.CertDir(),
		"--service-namespace=" + Namespace,
	}, args...)}
}

// CertDir is where the operator keeps tls.crt, tls.key and ca.crt.
func (i *Installation) CertDir() string { return filepath.Join(i.cluster.Dir, "bobbin-certs") }

// AwaitWebhook waits until the API server has a pod stamped by the webhook.
func (i *Installation) AwaitWebhook(ctx context.Context) error {
	var last error
	err := wait.PollUntilContextCancel(ctx, pollInterval, true, func(ctx context.Context) (bool, error) {
		probe := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: Namespace, Name: "probe"},
			Spec:       corev1.PodSpec{SchedulerName: v1alpha1.SchedulerName, Containers: []corev1.Container{{Name: "main", Image: "probe"}}},
		}
		if err := i.cluster.Client.Create(ctx, probe, client.DryRunAll); ctx.Err() == nil {
			last = err
		}
		return metav1.HasAnnotation(probe.ObjectMeta, v1alpha1.AnnotationUser), nil
	})
	if err != nil {
		return fmt.Errorf("wait for the webhook: %w", errors.Join(err, last))
	}
	return nil
}

// StartScheduler starts a kube-scheduler that calls this installation's extender, and is the
// delegate unless edit changes it. The operator must have issued its certificate.
func (i *Installation) StartScheduler(ctx context.Context, edit func(*schedulerconfig.KubeSchedulerConfiguration)) (*process.Process, error) {
	return StartScheduler(ctx, i.cluster, func(config *schedulerconfig.KubeSchedulerConfiguration) {
		link := &config.Extenders[0]
		link.TLSConfig.ServerName, link.URLPrefix = strings.TrimPrefix(link.URLPrefix, "https://"), "https://"+i.ExtenderAddress
		for _, file := range []*string{&link.TLSConfig.CAFile, &link.TLSConfig.CertFile, &link.TLSConfig.KeyFile} {
			*file = filepath.Join(i.CertDir(), filepath.Base(*file))
		}
		if edit != nil {
			edit(config)
		}
	})
}

// StartScheduler starts a kube-scheduler with the delegate's shipped configuration, as edit leaves it.
func StartScheduler(ctx context.Context, cluster *sandbox.Cluster, edit func(*schedulerconfig.KubeSchedulerConfiguration)) (*process.Process, error) {
	shipped, err := os.ReadFile(filepath.Join(cluster.Checkout, "config", "delegate", "scheduler-config.yaml"))
	if err != nil {
		return nil, err
	}
	var config schedulerconfig.KubeSchedulerConfiguration
	if err := yaml.UnmarshalStrict(shipped, &config); err != nil {
		return nil, fmt.Errorf("read the delegate's configuration: %w", err)
	}
	edit(&config)
	text, err := yaml.Marshal(config)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(cluster.Dir, "delegate.yaml")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		return nil, err
	}
	return cluster.StartScheduler(ctx, sandbox.SchedulerOptions{ConfigFile: path})
}
