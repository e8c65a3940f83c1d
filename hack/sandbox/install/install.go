// Package install puts Bobbin into a sandbox as its chart installs it, for the sandbox command,
// tests and the benchmark. Objects and flags come from config/operator, which a test holds equal
// to the chart. Only addresses and paths change: the operator and the delegate scheduler are
// processes on loopback, and the operator issues its own certificates as it would in a pod.
package install

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
)

const (
	// Namespace is the operator's.
	Namespace = "bobbin-system"
	// OperatorName is the name of the operator's Deployment and of its Lease.
	OperatorName = "bobbin"

	extenderFlag = "--extender-bind-address"
	pollInterval = 20 * time.Millisecond
	startTimeout = 3 * time.Minute
)

// Installation is Bobbin in one sandbox.
type Installation struct {
	// Operator is the service account that the operator runs as.
	Operator sandbox.Identity
	// Addresses maps flags of the operator, such as "--webhook-bind-address", to the
	// host:port where the API server or the delegate will call it.
	Addresses map[string]string
	// ExtenderAddress is the one of them that serves the extender.
	ExtenderAddress string

	cluster                  *sandbox.Cluster
	operatorPod, delegatePod corev1.PodSpec
}

// Apply stores the shipped objects. Nothing of Bobbin's is admitted until an operator runs with Options.
func Apply(ctx context.Context, cluster *sandbox.Cluster) (*Installation, error) {
	m, err := readManifests(ctx, cluster)
	if err != nil {
		return nil, err
	}
	operator, operatorErr := find[*appsv1.Deployment](m, OperatorName)
	delegate, delegateErr := find[*appsv1.Deployment](m, v1alpha1.DelegateSchedulerName)
	if err := errors.Join(operatorErr, delegateErr, cluster.CreateNamespace(ctx, Namespace)); err != nil {
		return nil, err
	}
	i := &Installation{
		Addresses: map[string]string{}, cluster: cluster,
		operatorPod: operator.Spec.Template.Spec, delegatePod: delegate.Spec.Template.Spec,
	}
	if i.ExtenderAddress, err = i.reserve(extenderFlag); err != nil {
		return nil, err
	}
	if err := i.redirectWebhooks(m); err != nil {
		return nil, err
	}
	if err := m.apply(ctx, cluster); err != nil {
		return nil, err
	}
	i.Operator, err = cluster.ServiceAccount(ctx, Namespace, i.operatorPod.ServiceAccountName)
	return i, err
}

// reserve returns the address for one of the operator's flags, choosing it on first use.
func (i *Installation) reserve(flag string) (address string, err error) {
	if i.Addresses[flag] == "" {
		i.Addresses[flag], err = sandbox.FreeAddress()
	}
	return i.Addresses[flag], err
}

// parseListener reads an argument such as --webhook-bind-address=:9443.
func parseListener(arg string) (flag, port string, listens bool) {
	flag, address, _ := strings.Cut(arg, "=")
	_, port, hasPort := strings.Cut(address, ":")
	return flag, port, hasPort && strings.HasSuffix(flag, "-bind-address")
}

// ShippedOptions returns those of an operator with the Deployment's flags and service account, followed by args.
func (i *Installation) ShippedOptions(args ...string) sandbox.OperatorOptions {
	var shipped []string
	for _, arg := range i.operatorPod.Containers[0].Args {
		switch flag, _, listens := parseListener(arg); {
		case i.Addresses[flag] != "":
			shipped = append(shipped, flag+"="+i.Addresses[flag])
		case listens:
			shipped = append(shipped, flag+"=127.0.0.1:0")
		case flag == "--cert-dir":
			shipped = append(shipped, flag+"="+i.CertDir())
		case strings.Contains(arg, "$(POD_IP)"): // It is for an EndpointSlice, which may not hold a loopback address.
		default:
			shipped = append(shipped, strings.ReplaceAll(arg, "$(POD_NAMESPACE)", Namespace))
		}
	}
	return sandbox.OperatorOptions{Kubeconfig: i.Operator.Kubeconfig, Args: slices.Concat(shipped, args)}
}

// Options is ShippedOptions without leader election, for tests that kill the operator and cannot wait for its Lease to expire.
func (i *Installation) Options(args ...string) sandbox.OperatorOptions {
	return i.ShippedOptions(append([]string{"--leader-elect=false"}, args...)...)
}

// StartOperator starts an operator with ShippedOptions, and waits until it schedules and its webhook answers.
func (i *Installation) StartOperator(ctx context.Context, args ...string) (*process.Process, error) {
	operator, err := i.cluster.StartOperator(ctx, i.ShippedOptions(args...))
	if err != nil {
		return nil, err
	}
	if err := process.Guard(ctx, i.AwaitWebhook, operator); err != nil {
		operator.Kill()
		return nil, err
	}
	return operator, nil
}

// CertDir is where the operator keeps tls.crt, tls.key and ca.crt.
func (i *Installation) CertDir() string { return filepath.Join(i.cluster.Dir, "bobbin-certs") }

// shippedBase holds all that the chart installs by default, except the CRDs, which every sandbox has.
const shippedBase = "config/operator"

// manifests are the shipped objects.
type manifests []client.Object

func readManifests(ctx context.Context, cluster *sandbox.Cluster) (manifests, error) {
	text, err := cluster.Kubectl(ctx, "kustomize", shippedBase)
	if err != nil {
		return nil, err
	}
	var objects manifests
	for document := range strings.SplitSeq(text, "\n---\n") {
		object, err := runtime.Decode(scheme.Codecs.UniversalDeserializer(), []byte(document))
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", shippedBase, err)
		}
		objects = append(objects, object.(client.Object))
	}
	return objects, nil
}

// find returns the shipped object of that type and name.
func find[T client.Object](m manifests, name string) (found T, err error) {
	for _, object := range m {
		if typed, matches := object.(T); matches && object.GetName() == name {
			return typed, nil
		}
	}
	return found, fmt.Errorf("%s has no %T named %s", shippedBase, found, name)
}

// apply stores everything but the Deployments, whose programs run as processes instead.
func (m manifests) apply(ctx context.Context, cluster *sandbox.Cluster) error {
	var stream bytes.Buffer
	for _, object := range m {
		if _, isDeployment := object.(*appsv1.Deployment); isDeployment {
			continue
		}
		if err := json.NewEncoder(&stream).Encode(object); err != nil {
			return err
		}
	}
	apply := cluster.KubectlCommand(ctx, cluster.Identity, "apply", "--server-side", "--filename=-")
	apply.Stdin = &stream
	_, err := process.Output(apply)
	return err
}
