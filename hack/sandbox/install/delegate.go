package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	schedulerconfig "k8s.io/kube-scheduler/config/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
)

// StartDelegate starts the delegate scheduler under its shipped service account.
func (i *Installation) StartDelegate(ctx context.Context) (*process.Process, error) {
	account, err := i.cluster.ServiceAccount(ctx, Namespace, i.delegatePod.ServiceAccountName)
	if err != nil {
		return nil, err
	}
	return i.StartScheduler(ctx, func(config *schedulerconfig.KubeSchedulerConfiguration) {
		config.ClientConnection.Kubeconfig = account.Kubeconfig
	})
}

// StartScheduler starts a kube-scheduler that has every right and calls this installation's extender.
// It is the delegate unless edit changes it. It first waits for an operator to issue its certificate.
func (i *Installation) StartScheduler(ctx context.Context, edit func(*schedulerconfig.KubeSchedulerConfiguration)) (*process.Process, error) {
	root, err := i.mountSecrets(ctx)
	if err != nil {
		return nil, fmt.Errorf("give the delegate its certificate: %w", err)
	}
	return StartScheduler(ctx, i.cluster, func(config *schedulerconfig.KubeSchedulerConfiguration) {
		link := &config.Extenders[0]
		link.TLSConfig.ServerName, link.URLPrefix = strings.TrimPrefix(link.URLPrefix, "https://"), "https://"+i.ExtenderAddress
		for _, file := range []*string{&link.TLSConfig.CAFile, &link.TLSConfig.CertFile, &link.TLSConfig.KeyFile} {
			*file = filepath.Join(root, *file)
		}
		if edit != nil {
			edit(config)
		}
	})
}

// mountSecrets copies the Secrets that the delegate's pod mounts into a directory, which stands for its root.
func (i *Installation) mountSecrets(ctx context.Context) (root string, err error) {
	if root, err = os.MkdirTemp(i.cluster.Dir, "delegate-"); err != nil {
		return "", err
	}
	for _, mount := range i.delegatePod.Containers[0].VolumeMounts {
		for _, volume := range i.delegatePod.Volumes {
			if volume.Name == mount.Name && volume.Secret != nil {
				err = errors.Join(err, i.copySecret(ctx, volume.Secret, filepath.Join(root, mount.MountPath)))
			}
		}
	}
	return root, err
}

// copySecret waits, as a kubelet would, until the Secret has the volume's items, and writes them to dir.
func (i *Installation) copySecret(ctx context.Context, volume *corev1.SecretVolumeSource, dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return wait.PollUntilContextTimeout(ctx, pollInterval, startTimeout, true, func(ctx context.Context) (bool, error) {
		var secret corev1.Secret
		if err := i.cluster.Client.Get(ctx, client.ObjectKey{Namespace: Namespace, Name: volume.SecretName}, &secret); err != nil {
			return false, err
		}
		for _, item := range volume.Items {
			data, issued := secret.Data[item.Key]
			if !issued {
				return false, nil
			}
			if err := os.WriteFile(filepath.Join(dir, item.Path), data, 0o600); err != nil {
				return false, err
			}
		}
		return true, nil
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
	return cluster.StartScheduler(ctx, &config)
}
