package pod

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// Submitter is who the webhook says made an object. It may be trusted only while the webhook is on.
type Submitter struct {
	User   string   `json:"user"`
	Groups []string `json:"groups,omitempty"`
	// Master is set if an Application's master made the object for that application.
	Master *v1alpha1.ApplicationReference `json:"master,omitempty"`
}

// NamespaceSubmitter is the submitter of a namespace's work when no person is known to be behind it. It is in no group.
func NamespaceSubmitter(namespace string) Submitter {
	return Submitter{User: v1alpha1.NamespaceUser(namespace)}
}

// personOf returns the person or service account that an object's stamp names, if it names one.
func personOf(object metav1.Object) (user string, known bool) {
	user = object.GetAnnotations()[v1alpha1.AnnotationUser]
	return user, user != "" && !v1alpha1.IsNamespaceUser(user)
}

// SubmitterOf reads the webhook's stamp on a pod or an Application. An object whose stamp names
// no person belongs to its own namespace, whichever namespace and groups the stamp may claim.
func SubmitterOf(object metav1.Object) Submitter {
	annotations := object.GetAnnotations()
	user, known := personOf(object)
	submitter := Submitter{User: user}
	if !known {
		submitter = NamespaceSubmitter(object.GetNamespace())
	} else if groups := annotations[v1alpha1.AnnotationGroups]; groups != "" && json.Unmarshal([]byte(groups), &submitter.Groups) != nil {
		submitter.Groups = nil
	}
	if uid, attempt, created := parseMaster(annotations[v1alpha1.AnnotationMaster]); created {
		submitter.Master = &v1alpha1.ApplicationReference{Name: object.GetLabels()[v1alpha1.LabelApplication], UID: uid, Attempt: attempt}
	}
	return submitter
}

// Stamp records the submitter on a pod or an Application, in place of whatever it says.
func (s Submitter) Stamp(object *metav1.ObjectMeta) {
	metav1.SetMetaDataAnnotation(object, v1alpha1.AnnotationUser, s.User)
	if delete(object.Annotations, v1alpha1.AnnotationMaster); s.Master != nil {
		object.Annotations[v1alpha1.AnnotationMaster] = fmt.Sprintf("%s/%d", s.Master.UID, s.Master.Attempt)
		metav1.SetMetaDataLabel(object, v1alpha1.LabelApplication, s.Master.Name)
	}
	if v1alpha1.IsNamespaceUser(s.User) {
		delete(object.Annotations, v1alpha1.AnnotationGroups)
		return
	}
	// A true list stays as it was written, or applying its manifest again would be a change.
	if slices.Equal(SubmitterOf(object).Groups, s.Groups) {
		return
	}
	delete(object.Annotations, v1alpha1.AnnotationGroups)
	if len(s.Groups) > 0 {
		groups, _ := json.Marshal(s.Groups) // Strings always encode.
		object.Annotations[v1alpha1.AnnotationGroups] = string(groups)
	}
}

// parseMaster reads the value of AnnotationMaster.
func parseMaster(text string) (application types.UID, attempt int32, ok bool) {
	uid, number, given := strings.Cut(text, "/")
	if !given {
		return "", 0, false
	}
	parsed, err := strconv.ParseInt(number, 10, 32)
	return types.UID(uid), int32(parsed), err == nil && parsed > 0
}

// String returns the value of AnnotationSubmitter.
func (s Submitter) String() string {
	text, _ := json.Marshal(s) // It always encodes.
	return string(text)
}

// ParseSubmitter reads that value, from an object in a namespace. What does not parse is the namespace's.
func ParseSubmitter(namespace, text string) (submitter Submitter, recorded bool) {
	if json.Unmarshal([]byte(text), &submitter) != nil || submitter.User == "" {
		return NamespaceSubmitter(namespace), false
	}
	if v1alpha1.IsNamespaceUser(submitter.User) {
		submitter.User, submitter.Groups = v1alpha1.NamespaceUser(namespace), nil
	}
	return submitter, true
}
