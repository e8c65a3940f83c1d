package command

import (
	"encoding/json"
	"maps"
	"math"
	"strings"
	"time"

	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// maxRetries leaves maxAttempts within what the API takes.
const maxRetries = 31

// submission is an Application as run's flags describe it.
type submission struct {
	image, queue, partition, serviceAccount string
	cpu, memory, cleanup                    string
	resources, labels, nodeSelector         map[string]string
	env                                     []string
	count, minCount, retries, priority      int32
	deadline                                time.Duration
	flags                                   *pflag.FlagSet
}

func (s *submission) bind(flags *pflag.FlagSet) {
	s.flags = flags
	flags.StringVar(&s.image, "image", "", "The image to run")
	flags.StringVarP(&s.queue, "queue", "q", "", "The leaf queue; by default the placement rules choose")
	flags.StringVar(&s.partition, "partition", "", "The pool of nodes; by default the queue's")
	flags.Int32Var(&s.priority, "priority", 0, "The priority within the queue, higher first; by default the queue's")
	flags.Int32Var(&s.count, "count", 1, "How many containers to run; each finds its number in $"+v1alpha1.EnvIndex)
	flags.Int32Var(&s.minCount, "min-count", 0, "Make a gang: this many start together, and one's failure restarts all")
	flags.Int32Var(&s.retries, "retries", 0, "How many times a failed container, or gang, is run again")
	flags.StringVar(&s.cpu, "cpu", "1", "The CPU that each container requests")
	flags.StringVar(&s.memory, "memory", "1Gi", "The memory that each container requests")
	flags.StringToStringVar(&s.resources, "resource", nil, "Other resources of each container, such as nvidia.com/gpu=1")
	flags.StringArrayVarP(&s.env, "env", "e", nil, "An environment variable, as NAME=VALUE; may be repeated")
	flags.StringToStringVarP(&s.labels, "labels", "l", nil, "The application's labels")
	flags.StringToStringVar(&s.nodeSelector, "node-selector", nil, "Labels that the nodes must have")
	flags.StringVar(&s.serviceAccount, "service-account", "", "The pods' service account")
	flags.StringVar(&s.cleanup, "cleanup", "", "A shell command to run last, in the same image, however the application ends")
	flags.DurationVar(&s.deadline, "deadline", 0, "Kill the application this long after it is submitted")
}

func (s *submission) check() error {
	switch {
	case strings.TrimSpace(s.image) == "":
		return usagef("--image is required")
	case s.count < 1:
		return usagef("--count must be at least 1")
	case s.minCount < 0 || s.minCount > s.count:
		return usagef("--min-count must be from 1 to --count, which is %d", s.count)
	case s.retries < 0 || s.retries > maxRetries:
		return usagef("--retries must be from 0 to %d", maxRetries)
	case s.deadline != 0 && (s.deadline < time.Second || s.deadline.Seconds() > math.MaxInt32):
		return usagef("--deadline must be at least 1s and at most %dh", math.MaxInt32/3600)
	}
	return nil
}

// application builds the object. Without a name the API server chooses one.
func (s *submission) application(namespace, name string, argv []string) (*v1alpha1.Application, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	size, err := s.size()
	if err != nil {
		return nil, err
	}
	template, err := s.template(argv, size)
	if err != nil {
		return nil, err
	}
	app := &v1alpha1.Application{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: "Application"},
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: s.labels},
		Spec: v1alpha1.ApplicationSpec{
			Queue: s.queue, Partition: s.partition, MaxAttempts: 1, ActiveDeadlineSeconds: int32(s.deadline.Seconds()),
			Requests: []v1alpha1.Request{{Name: "workers", Count: s.count, MinCount: s.minCount, MaxAttempts: s.retries + 1, Template: template}},
		},
	}
	if name == "" {
		app.GenerateName = "run-"
	}
	if s.flags.Changed("priority") {
		app.Spec.Priority = &s.priority
	}
	if request := &app.Spec.Requests[0]; s.minCount > 0 {
		app.Spec.MaxAttempts, request.MaxAttempts, request.OnFailure = s.retries+1, 0, v1alpha1.RestartApplication
	}
	if s.cleanup != "" {
		// Clean-up has no use for the workers' devices, and should not wait for one.
		size.Limits = nil
		maps.DeleteFunc(size.Requests, func(name corev1.ResourceName, _ resource.Quantity) bool { return needsLimit(name) })
		app.Spec.Cleanup = &v1alpha1.Cleanup{}
		app.Spec.Cleanup.Template, err = s.template([]string{"sh", "-c", s.cleanup}, size)
	}
	return app, err
}

func (s *submission) size() (corev1.ResourceRequirements, error) {
	size := corev1.ResourceRequirements{Requests: corev1.ResourceList{}, Limits: corev1.ResourceList{}}
	amounts := map[string]string{string(corev1.ResourceCPU): s.cpu, string(corev1.ResourceMemory): s.memory}
	maps.Copy(amounts, s.resources)
	for text, amount := range amounts {
		quantity, err := resource.ParseQuantity(amount)
		if err != nil || quantity.Sign() < 0 {
			return size, usagef("%q is not an amount of %s, such as 2, 500m or 4Gi", amount, text)
		}
		name := corev1.ResourceName(text)
		if size.Requests[name] = quantity; needsLimit(name) {
			size.Limits[name] = quantity
		}
	}
	return size, nil
}

// needsLimit reports whether Kubernetes refuses a request for the resource without an equal limit.
func needsLimit(name corev1.ResourceName) bool {
	return name != corev1.ResourceCPU && name != corev1.ResourceMemory && name != corev1.ResourceEphemeralStorage
}

func (s *submission) template(argv []string, size corev1.ResourceRequirements) (v1alpha1.PodTemplate, error) {
	container := corev1.Container{Name: "main", Image: s.image, Resources: size}
	for _, argument := range argv {
		container.Command = append(container.Command, literal(argument))
	}
	for _, variable := range s.env {
		name, value, found := strings.Cut(variable, "=")
		if !found || name == "" {
			return v1alpha1.PodTemplate{}, usagef("--env takes NAME=VALUE, not %q", variable)
		}
		container.Env = append(container.Env, corev1.EnvVar{Name: name, Value: literal(value)})
	}
	var template v1alpha1.PodTemplate
	var err error
	template.Raw, err = json.Marshal(struct {
		Spec corev1.PodSpec `json:"spec"`
	}{corev1.PodSpec{Containers: []corev1.Container{container}, ServiceAccountName: s.serviceAccount, NodeSelector: s.nodeSelector}})
	return template, err
}

// literal keeps the kubelet from expanding $(NAME) and from halving $$.
func literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }
