// Package v1alpha1 is Bobbin's API: Queue, Application and ContainerAllocation,
// and the labels, annotations and reasons that Bobbin puts on other objects.
// It imports nothing else of Bobbin's.
//
// +kubebuilder:object:generate=true
// +groupName=bobbin.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var (
	// GroupVersion names this API.
	GroupVersion = schema.GroupVersion{Group: "bobbin.dev", Version: "v1alpha1"}

	schemeBuilder = runtime.NewSchemeBuilder(func(s *runtime.Scheme) error {
		s.AddKnownTypes(GroupVersion,
			&Application{}, &ApplicationList{},
			&ContainerAllocation{}, &ContainerAllocationList{},
			&Queue{}, &QueueList{},
		)
		metav1.AddToGroupVersion(s, GroupVersion)
		return nil
	})

	// AddToScheme registers this API's kinds.
	AddToScheme = schemeBuilder.AddToScheme
)
