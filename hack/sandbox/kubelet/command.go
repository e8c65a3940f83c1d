package kubelet

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// environment maps variables' names to their values.
type environment map[string]string

// command is a container's command line and environment, fully resolved.
type command struct {
	argv []string
	env  environment
}

var reference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// expand follows Kubernetes: $(NAME) is replaced if NAME is defined, and $$ is a dollar.
func (e environment) expand(text string) string {
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$$" {
			return "$"
		}
		if value, defined := e[match[2:len(match)-1]]; defined {
			return value
		}
		return match
	})
}

func (w *worker) resolve(ctx context.Context, spec *corev1.Container) (command, error) {
	env := environment{}
	for _, source := range spec.EnvFrom {
		values, err := w.readSource(ctx, source)
		if err != nil {
			return command{}, err
		}
		for name, value := range values {
			env[source.Prefix+name] = value
		}
	}
	for _, variable := range spec.Env {
		if variable.ValueFrom == nil {
			env[variable.Name] = env.expand(variable.Value)
			continue
		}
		value, defined, err := w.lookUp(ctx, variable.ValueFrom)
		if err != nil {
			return command{}, fmt.Errorf("resolve variable %s: %w", variable.Name, err)
		}
		if defined {
			env[variable.Name] = value
		}
	}
	argv := slices.Concat(spec.Command, spec.Args)
	for i, arg := range argv {
		argv[i] = env.expand(arg)
	}
	if w.node.spec.Runtime == Played {
		return command{argv, env}, nil
	}
	base, err := w.baseEnvironment(ctx)
	if err != nil {
		return command{}, err
	}
	maps.Copy(base, env)
	return command{argv, base}, nil
}

func (w *worker) lookUp(ctx context.Context, from *corev1.EnvVarSource) (value string, defined bool, err error) {
	var source corev1.EnvFromSource
	var key string
	var optional *bool
	switch {
	case from.FieldRef != nil:
		value, err = podField(w.pod, from.FieldRef.FieldPath)
		return value, true, err
	case from.ConfigMapKeyRef != nil:
		key, optional = from.ConfigMapKeyRef.Key, from.ConfigMapKeyRef.Optional
		source.ConfigMapRef = &corev1.ConfigMapEnvSource{LocalObjectReference: from.ConfigMapKeyRef.LocalObjectReference, Optional: optional}
	case from.SecretKeyRef != nil:
		key, optional = from.SecretKeyRef.Key, from.SecretKeyRef.Optional
		source.SecretRef = &corev1.SecretEnvSource{LocalObjectReference: from.SecretKeyRef.LocalObjectReference, Optional: optional}
	default:
		return "", false, errors.New("sandbox nodes support only fieldRef, configMapKeyRef and secretKeyRef")
	}
	values, err := w.readSource(ctx, source)
	if value, defined = values[key]; err == nil && !defined && !ptr.Deref(optional, false) {
		err = fmt.Errorf("there is no key %q", key)
	}
	return value, defined, err
}

// readSource returns the contents of a ConfigMap or Secret.
func (w *worker) readSource(ctx context.Context, source corev1.EnvFromSource) (environment, error) {
	core := w.fleet.client.CoreV1()
	if ref := source.ConfigMapRef; ref != nil {
		configMap, err := core.ConfigMaps(w.pod.Namespace).Get(ctx, ref.Name, metav1.GetOptions{})
		if err != nil {
			return nil, unlessOptional(err, ref.Optional)
		}
		return configMap.Data, nil
	}
	secret, err := core.Secrets(w.pod.Namespace).Get(ctx, source.SecretRef.Name, metav1.GetOptions{})
	if err != nil {
		return nil, unlessOptional(err, source.SecretRef.Optional)
	}
	values := environment{}
	for key, value := range secret.Data {
		values[key] = string(value)
	}
	return values, nil
}

func unlessOptional(err error, optional *bool) error {
	if apierrors.IsNotFound(err) && ptr.Deref(optional, false) {
		return nil
	}
	return err
}

// podField is the downward API.
func podField(pod *corev1.Pod, path string) (string, error) {
	field, key, _ := strings.Cut(strings.TrimSuffix(path, "']"), "['")
	switch field {
	case "metadata.name":
		return pod.Name, nil
	case "metadata.namespace":
		return pod.Namespace, nil
	case "metadata.uid":
		return string(pod.UID), nil
	case "metadata.labels":
		return pod.Labels[key], nil
	case "metadata.annotations":
		return pod.Annotations[key], nil
	case "spec.nodeName":
		return pod.Spec.NodeName, nil
	case "spec.serviceAccountName":
		return pod.Spec.ServiceAccountName, nil
	case "status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs":
		return loopback, nil
	default:
		return "", fmt.Errorf("sandbox nodes do not know the field %s", path)
	}
}
