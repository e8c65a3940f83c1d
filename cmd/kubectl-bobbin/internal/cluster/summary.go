package cluster

import (
	"context"
	"encoding/json"
	"io"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// summary is the part of an Application that is shown. Templates, managed fields
// and kubectl's copy of the manifest are most of the bytes, and are passed over.
type summary struct {
	Metadata struct {
		Namespace, Name   string
		UID               types.UID
		CreationTimestamp metav1.Time
	}
	Spec struct {
		Queue    string
		Priority *int32
	}
	Status v1alpha1.ApplicationStatus
}

// listApplications decodes summaries while the server is still writing the list.
func (c *Client) listApplications(ctx context.Context, namespace string, options metav1.ListOptions) (*v1alpha1.ApplicationList, error) {
	body, err := c.bobbin.Get().NamespaceIfScoped(namespace, namespace != "").Resource("applications").
		VersionedParams(&options, metav1.ParameterCodec).Stream(ctx)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return decodeSummaries(body)
}

func decodeSummaries(body io.Reader) (*v1alpha1.ApplicationList, error) {
	list, decoder := &v1alpha1.ApplicationList{}, json.NewDecoder(body)
	item := func() error {
		var s summary
		err := decoder.Decode(&s)
		list.Items = append(list.Items, v1alpha1.Application{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: s.Metadata.Namespace, Name: s.Metadata.Name, UID: s.Metadata.UID, CreationTimestamp: s.Metadata.CreationTimestamp,
			},
			Spec:   v1alpha1.ApplicationSpec{Queue: s.Spec.Queue, Priority: s.Spec.Priority},
			Status: s.Status,
		})
		return err
	}
	return list, eachMember(decoder, func() error {
		key, err := decoder.Token()
		switch {
		case err != nil:
			return err
		case key == "items":
			return eachMember(decoder, item)
		case key == "metadata":
			return decoder.Decode(&list.ListMeta)
		}
		return decoder.Decode(&json.RawMessage{})
	})
}

// eachMember reads a JSON object or array, with one call for each of its members.
func eachMember(decoder *json.Decoder, read func() error) error {
	if opening, err := decoder.Token(); err != nil || opening == nil {
		return err
	}
	for decoder.More() {
		if err := read(); err != nil {
			return err
		}
	}
	_, err := decoder.Token()
	return err
}
