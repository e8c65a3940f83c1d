package sandbox

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"path"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// Restore writes objects straight into etcd, as restoring a snapshot does. Unlike a create, that keeps
// their UIDs, times and statuses, and passes no admission.
func (c *Cluster) Restore(ctx context.Context, objects []unstructured.Unstructured) error {
	for i := range objects {
		if err := c.put(ctx, &objects[i]); err != nil {
			return fmt.Errorf("restore %s %s: %w", objects[i].GetKind(), objects[i].GetName(), err)
		}
	}
	return nil
}

// storageKey returns the key under which the API server keeps an object.
func (c *Cluster) storageKey(object *unstructured.Unstructured) (string, error) {
	kind := object.GroupVersionKind()
	mapping, err := c.Client.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return "", err
	}
	prefix := mapping.Resource.Resource
	switch {
	case kind.Group == v1alpha1.GroupVersion.Group:
		prefix = path.Join(kind.Group, prefix)
	case prefix == "services":
		prefix = "services/specs"
	case prefix == "nodes":
		prefix = "minions"
	}
	return path.Join("/registry", prefix, object.GetNamespace(), object.GetName()), nil
}

// put stores an object as JSON, which the API server reads for every kind, through etcd's HTTP gateway.
func (c *Cluster) put(ctx context.Context, object *unstructured.Unstructured) error {
	key, err := c.storageKey(object)
	if err != nil {
		return err
	}
	value, err := object.MarshalJSON()
	if err != nil {
		return err
	}
	body, err := json.Marshal(struct {
		Key   []byte `json:"key"`
		Value []byte `json:"value"`
	}{[]byte(key), value})
	if err != nil {
		return err
	}
	etcd := rest.NewRequestWithClient(&c.etcdURL, "/v3", rest.ClientContentConfig{}, http.DefaultClient)
	if answer, err := etcd.Verb(http.MethodPost).Suffix("kv/put").Body(body).DoRaw(ctx); err != nil {
		return fmt.Errorf("write to etcd: %w: %s", err, answer)
	}
	return nil
}
