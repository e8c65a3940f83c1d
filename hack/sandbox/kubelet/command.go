package kubelet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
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

func (f *Fleet) podDir(pod types.UID) string {
	return filepath.Join(f.config.Family.Dir, "pods", string(pod))
}

func (f *Fleet) logFile(pod types.UID, container string, run int32) string {
	return filepath.Join(f.podDir(pod), fmt.Sprintf("%s.%d.log", container, run))
}

func (w *worker) home() string { return filepath.Join(w.fleet.podDir(w.pod.UID), "home") }

// baseEnvironment stands in for an image and the token volume. Of the host's
// variables only PATH gets through.
func (w *worker) baseEnvironment(ctx context.Context) (environment, error) {
	config := w.fleet.config
	env := environment{
		"PATH":     strings.Join(append(slices.Clone(config.Path), os.Getenv("PATH")), string(os.PathListSeparator)),
		"HOSTNAME": cmp.Or(w.pod.Spec.Hostname, w.pod.Name),
		"HOME":     w.home(),
		"TMPDIR":   filepath.Join(config.Family.Dir, "tmp"),
	}
	err := errors.Join(os.MkdirAll(env["HOME"], 0o700), os.MkdirAll(env["TMPDIR"], 0o700))
	if err == nil && ptr.Deref(w.pod.Spec.AutomountServiceAccountToken, true) {
		env["KUBECONFIG"], err = config.Kubeconfig(ctx, w.pod)
	}
	return env, err
}

// execute starts a container's command as a local process.
func (w *worker) execute(c *container, command command) (task, error) {
	if len(c.spec.Command) == 0 {
		return nil, errors.New("sandbox nodes have no images, so a container needs a command")
	}
	program, err := findProgram(command.argv[0], command.env["PATH"])
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: program, Args: command.argv, Dir: cmp.Or(c.spec.WorkingDir, w.home())}
	for name, value := range command.env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	running, err := w.fleet.config.Family.Start(cmd, w.fleet.logFile(w.pod.UID, c.spec.Name, c.runs))
	if err != nil {
		return nil, err
	}
	return func(stopping, killing context.Context, exit <-chan int) int {
		defer context.AfterFunc(killing, running.Kill)()
		defer context.AfterFunc(stopping, func() {
			if killing.Err() == nil {
				running.Signal(syscall.SIGTERM)
			}
		})()
		select {
		case <-running.Done():
			return running.ExitCode()
		case code := <-exit:
			running.Kill()
			return code
		}
	}, nil
}

// findProgram searches the container's PATH, where exec.LookPath would search ours.
func findProgram(name, path string) (string, error) {
	if strings.Contains(name, "/") {
		return name, nil
	}
	for _, dir := range filepath.SplitList(path) {
		if program, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return program, nil
		}
	}
	return "", &exec.Error{Name: name, Err: exec.ErrNotFound}
}
