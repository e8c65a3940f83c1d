package v1alpha1

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Percent is a share from 0% to 100%, such as "30%" or "12.5%".
// +kubebuilder:validation:MaxLength=12
// +kubebuilder:validation:Pattern=`^(100(\.0+)?|[0-9]{1,2}(\.[0-9]+)?)%$`
type Percent string

// Amount is a quantity of one resource, such as 8, "500m" or "16Gi".
// +kubebuilder:validation:Type=""
// +kubebuilder:validation:XIntOrString
// +kubebuilder:validation:Pattern=`^[0-9]{1,19}(\.[0-9]{1,9})?([KMGTPE]i|[mkMGTPE])?$`
type Amount string

// UnmarshalJSON accepts a bare number as well as a string.
func (a *Amount) UnmarshalJSON(data []byte) error { return unmarshalText(data, (*string)(a)) }

// Share is either a percentage, such as "30%", or a quantity, such as 8 or "16Gi".
// +kubebuilder:validation:Type=""
// +kubebuilder:validation:XIntOrString
// +kubebuilder:validation:Pattern=`^((100(\.0+)?|[0-9]{1,2}(\.[0-9]{1,8})?)%|[0-9]{1,19}(\.[0-9]{1,9})?([KMGTPE]i|[mkMGTPE])?)$`
type Share string

// UnmarshalJSON accepts a bare number as well as a string.
func (s *Share) UnmarshalJSON(data []byte) error { return unmarshalText(data, (*string)(s)) }

// unmarshalText keeps a number as it was written. It is parsed later, where a value
// that is out of range fails one object and not the watch that carried it.
func unmarshalText(data []byte, text *string) error {
	if len(data) > 0 && data[0] != '"' && data[0] != 'n' {
		*text = string(data)
		return nil
	}
	return json.Unmarshal(data, text)
}

// Amounts gives a quantity for each of some resources.
// +kubebuilder:validation:MaxProperties=32
type Amounts map[corev1.ResourceName]Amount

// Indexes is a set of container indexes, written as ranges, such as "3,7-9".
// +kubebuilder:validation:Type=""
// +kubebuilder:validation:XIntOrString
// +kubebuilder:validation:Pattern=`^( *[0-9]{1,8}( *- *[0-9]{1,8})? *(, *[0-9]{1,8}( *- *[0-9]{1,8})? *)*)?$`
type Indexes string

// UnmarshalJSON accepts a single bare index as well as a string.
func (i *Indexes) UnmarshalJSON(data []byte) error { return unmarshalText(data, (*string)(i)) }

// Name is the name of a user, a group, a namespace or a node.
// +kubebuilder:validation:MinLength=1
// +kubebuilder:validation:MaxLength=253
type Name string

// PodTemplate is a pod template exactly as a Job takes it: metadata and spec.
// It is stored as written, and the API server judges it by a dry run.
// +kubebuilder:validation:Type=object
// +kubebuilder:pruning:PreserveUnknownFields
type PodTemplate struct {
	runtime.RawExtension `json:",inline"`
}
