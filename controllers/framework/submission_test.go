package framework

import (
	"os"
	"slices"
	"testing"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"
)

// Anyone could write the submitter of a kind that is believed and that the webhook never sees.
func TestTheWebhookSeesEveryKindWhoseSubmitterIsBelieved(t *testing.T) {
	believed := sets.New[schema.GroupResource]()
	for group, kinds := range SubmittedKinds {
		for _, kind := range kinds {
			resource, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Group: group, Kind: kind})
			believed.Insert(resource.GroupResource())
		}
	}
	manifest, err := os.ReadFile("../../config/webhook/pods.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var config admissionregistrationv1.MutatingWebhookConfiguration
	if err := yaml.Unmarshal(manifest, &config); err != nil {
		t.Fatal(err)
	}
	at := slices.IndexFunc(config.Webhooks, func(w admissionregistrationv1.MutatingWebhook) bool { return w.Name == "submit.workloads.bobbin.dev" })
	seen := sets.New[schema.GroupResource]()
	for _, rule := range config.Webhooks[at].Rules {
		for _, resource := range rule.Resources {
			seen.Insert(schema.GroupResource{Group: rule.APIGroups[0], Resource: resource})
		}
	}
	if differing := seen.SymmetricDifference(believed); differing.Len() > 0 {
		t.Errorf("only one of the two lists has %v", differing.UnsortedList())
	}
}
