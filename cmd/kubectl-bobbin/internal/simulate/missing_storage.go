package simulate

import (
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	volumehelpers "k8s.io/component-helpers/storage/volume"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/simulation"
)

// assumedClass is the class of the claims that the manifests do not hold.
const assumedClass = "simulated"

// assumeMissingStorage stands in for the claims, volumes and classes that the manifests name and do not hold, with storage that
// every node can reach. Manifests of work seldom come with those. What a snapshot's own objects lack is truly missing.
func (s *scenario) assumeMissingStorage(warn func(string)) {
	assume := func(kind, name string) {
		warn(fmt.Sprintf("%s %s is not in the input, so its storage is taken to be ready on every node", kind, name))
	}
	ensureClass := func(claim *corev1.PersistentVolumeClaim) {
		name, named := volumehelpers.GetPersistentVolumeClaimClass(claim), volumehelpers.PersistentVolumeClaimHasClass(claim)
		switch {
		case !named && !s.hasDefaultClass():
			assume("The default", "StorageClass")
			s.addClass(assumedClass+"-default", map[string]string{simulation.AnnotationDefaultClass: "true"})
		case name != "" && !s.storageClasses.has("", name) && !s.hasVolumeOf(name):
			assume("StorageClass", name)
			s.addClass(name, nil)
		}
	}
	for _, e := range s.volumeClaims.inOrder() {
		switch name := e.object.Spec.VolumeName; {
		case e.live:
		case name == "":
			ensureClass(e.object)
		case !s.volumes.has("", name):
			assume("PersistentVolume", name)
			s.volumes.put(&corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: name}}, false)
		}
	}
	s.eachVolume(func(namespace string, v *corev1.Volume) {
		if v.Ephemeral != nil && v.Ephemeral.VolumeClaimTemplate != nil {
			template := v.Ephemeral.VolumeClaimTemplate
			ensureClass(&corev1.PersistentVolumeClaim{ObjectMeta: template.ObjectMeta, Spec: template.Spec})
		}
		if source := v.PersistentVolumeClaim; source != nil && !s.volumeClaims.has(namespace, source.ClaimName) {
			assume("PersistentVolumeClaim", namespace+"/"+source.ClaimName)
			s.addClass(assumedClass, nil)
			s.volumeClaims.put(&corev1.PersistentVolumeClaim{
				ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: source.ClaimName},
				Spec:       corev1.PersistentVolumeClaimSpec{StorageClassName: new(assumedClass)},
			}, false)
		}
	})
}

func (o objects[P]) has(namespace, name string) bool {
	_, found := o[types.NamespacedName{Namespace: namespace, Name: name}]
	return found
}

func (c claims) addClass(name string, annotations map[string]string) {
	c.storageClasses.put(&storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: annotations}, Provisioner: assumedClass}, false)
}

func (c claims) hasDefaultClass() bool {
	for _, e := range c.storageClasses {
		if e.object.Annotations[simulation.AnnotationDefaultClass] == "true" {
			return true
		}
	}
	return false
}

// hasVolumeOf reports whether a class names volumes that were made by hand, which needs no StorageClass.
func (c claims) hasVolumeOf(class string) bool {
	for _, e := range c.volumes {
		if e.object.Spec.StorageClassName == class {
			return true
		}
	}
	return false
}

// eachVolume visits the volumes of the manifests' pods and templates. A template that cannot be read fails its application during the run.
func (s *scenario) eachVolume(visit func(namespace string, v *corev1.Volume)) {
	visitSpec := func(namespace string, spec *corev1.PodSpec) {
		for i := range spec.Volumes {
			visit(namespace, &spec.Volumes[i])
		}
	}
	for _, e := range s.pods.inOrder() {
		if !e.live {
			visitSpec(e.object.Namespace, &e.object.Spec)
		}
	}
	for _, e := range s.applications.inOrder() {
		spec := &e.object.Spec
		templates := []*v1alpha1.PodTemplate{spec.MasterTemplate()}
		for i := range spec.Requests {
			templates = append(templates, &spec.Requests[i].Template)
		}
		if spec.Cleanup != nil {
			templates = append(templates, &spec.Cleanup.Template)
		}
		for _, template := range templates {
			var typed corev1.PodTemplateSpec
			if !e.live && template != nil && json.Unmarshal(template.Raw, &typed) == nil {
				visitSpec(e.object.Namespace, &typed.Spec)
			}
		}
	}
}
