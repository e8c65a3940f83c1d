package framework

import (
	"cmp"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// +kubebuilder:rbac:groups=batch,resources=cronjobs,verbs=get
// +kubebuilder:rbac:groups=apps,resources=deployments;replicasets;statefulsets,verbs=get
// +kubebuilder:rbac:groups=ray.io,resources=rayservices,verbs=get
// +kubebuilder:rbac:groups=sparkoperator.k8s.io,resources=sparkapplications;scheduledsparkapplications,verbs=get
// +kubebuilder:rbac:groups=spark.apache.org,resources=sparkapplications,verbs=get

const sparkOperatorGroup = "sparkoperator.k8s.io"

// SubmittedKinds are the kinds on which the webhook records who created them, by API group. config/webhook lists the same.
var SubmittedKinds = map[string][]string{
	"batch":                   {"CronJob", "Job"},
	"apps":                    {"Deployment", "ReplicaSet", "StatefulSet"},
	jobSetKind.Group:          {jobSetKind.Kind},
	leaderWorkerSetKind.Group: {leaderWorkerSetKind.Kind},
	kubeflowGroup:             {"JAXJob", "MPIJob", "PaddleJob", "PyTorchJob", "TFJob", "XGBoostJob"},
	trainJobKind.Group:        {trainJobKind.Kind},
	rayClusterKind.Group:      {"RayCluster", "RayJob", "RayService"},
	sparkOperatorGroup:        {"ScheduledSparkApplication", "SparkApplication"},
	"spark.apache.org":        {"SparkApplication"},
}

// CreatedFor returns the object of one of those kinds that a pod or another object says it is created for, or nil. Its UID may be unknown.
func CreatedFor(object metav1.Object) *v1alpha1.WorkloadController {
	if owner := metav1.GetControllerOfNoCopy(object); owner != nil {
		if slices.Contains(SubmittedKinds[schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).Group], owner.Kind) {
			return &v1alpha1.WorkloadController{APIVersion: owner.APIVersion, Kind: owner.Kind, Name: owner.Name, UID: owner.UID}
		}
	}
	// The StatefulSet of a group's workers belongs to its leader pod, and a driver need not have its SparkApplication as controller.
	if name := object.GetLabels()[lwsPrefix+"name"]; name != "" {
		return new(leaderWorkerSetKind.controller(name, ""))
	}
	if name := object.GetLabels()[sparkOperatorGroup+"/app-name"]; name != "" {
		return &v1alpha1.WorkloadController{APIVersion: sparkOperatorGroup + "/v1beta2", Kind: "SparkApplication", Name: name}
	}
	return nil
}

// Submitted is an object of any of those kinds, or a part of one, with only the fields that lead to its pod templates.
type Submitted struct {
	Metadata      metav1.ObjectMeta `json:"metadata"`
	SchedulerName string            `json:"schedulerName"`
	Spec          *Submitted        `json:"spec"`

	Template                    *Submitted  `json:"template"`
	JobTemplate                 *Submitted  `json:"jobTemplate"`
	ReplicatedJobs              []Submitted `json:"replicatedJobs"`
	LeaderWorkerTemplate        *Submitted  `json:"leaderWorkerTemplate"`
	LeaderTemplate              *Submitted  `json:"leaderTemplate"`
	WorkerTemplate              *Submitted  `json:"workerTemplate"`
	RayClusterSpec              *Submitted  `json:"rayClusterSpec"`
	RayClusterConfig            *Submitted  `json:"rayClusterConfig"`
	HeadGroupSpec               *Submitted  `json:"headGroupSpec"`
	WorkerGroupSpecs            []Submitted `json:"workerGroupSpecs"`
	DriverSpec                  *Submitted  `json:"driverSpec"`
	PodTemplateSpec             *Submitted  `json:"podTemplateSpec"`
	TrainingReplicas[Submitted] `json:",inline"`

	Driver    *sparkDriverSpec `json:"driver"`
	SparkConf struct {
		SchedulerName string `json:"spark.kubernetes.scheduler.name"`
		Queue         string `json:"spark.kubernetes.driver.label.bobbin.dev/queue"`
	} `json:"sparkConf"`
}

type sparkDriverSpec struct {
	Labels        map[string]string `json:"labels"`
	Annotations   map[string]string `json:"annotations"`
	SchedulerName string            `json:"schedulerName"`
	Template      *Submitted        `json:"template"`
}

// Templates returns the metadata of the pod templates that name Bobbin, a master's first. The receiver may be nil.
func (s *Submitted) Templates() (templates []metav1.ObjectMeta) {
	switch {
	case s == nil:
		return nil
	case s.Spec != nil && s.Spec.SchedulerName == v1alpha1.SchedulerName:
		return []metav1.ObjectMeta{s.Metadata}
	}
	driver := cmp.Or(s.Driver, &sparkDriverSpec{})
	if templates = driver.Template.Templates(); driver.SchedulerName == v1alpha1.SchedulerName || s.SparkConf.SchedulerName == v1alpha1.SchedulerName {
		template := cmp.Or(driver.Template, cmp.Or(s.DriverSpec, &Submitted{}).PodTemplateSpec, &Submitted{}).Metadata
		template.Labels, template.Annotations = labels.Merge(template.Labels, driver.Labels), labels.Merge(template.Annotations, driver.Annotations)
		if s.SparkConf.Queue != "" {
			template.Labels[v1alpha1.LabelQueue] = s.SparkConf.Queue
		}
		return []metav1.ObjectMeta{template}
	}
	for _, part := range []*Submitted{
		s.Spec, s.Template, s.JobTemplate, s.LeaderWorkerTemplate, s.LeaderTemplate, s.WorkerTemplate,
		s.RayClusterSpec, s.RayClusterConfig, s.HeadGroupSpec, s.DriverSpec, s.PodTemplateSpec,
	} {
		templates = append(templates, part.Templates()...)
	}
	replicas := s.all()
	parts := slices.Concat(s.ReplicatedJobs, s.WorkerGroupSpecs)
	for _, name := range slices.Sorted(maps.Keys(replicas)) {
		parts = append(parts, replicas[name])
	}
	for i := range parts {
		templates = append(templates, parts[i].Templates()...)
	}
	return templates
}
