package proxy

import (
	"io"
	"net/http"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/client-go/kubernetes/scheme"
)

var paths = request.RequestInfoFactory{APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api")}

// Request is what a client asks of the API server.
type Request struct {
	// Verb is as in RBAC. Resource includes any subresource, as in "pods/status".
	Verb, Resource string
	// Name is empty for a collection, and for the creation of anything but a pod.
	Namespace, Name string
	DryRun          bool
	Body            []byte
	// Pod is the pod to create, if that is what is asked.
	Pod *corev1.Pod
}

func readRequest(r *http.Request) (*Request, error) {
	info, err := paths.NewRequestInfo(r)
	if err != nil {
		return nil, err
	}
	read := &Request{
		Verb: info.Verb, Resource: path.Join(info.Resource, info.Subresource),
		Namespace: info.Namespace, Name: info.Name, DryRun: r.URL.Query().Has("dryRun"),
	}
	if read.Body, err = io.ReadAll(r.Body); err != nil || !read.Is("create", "pods") {
		return read, err
	}
	read.Pod = &corev1.Pod{}
	_, _, _ = scheme.Codecs.UniversalDeserializer().Decode(read.Body, nil, read.Pod) // A malformed pod is for the API server to refuse.
	read.Name = read.Pod.Name
	return read, nil
}

// Is reports whether the request does that to a resource in earnest.
func (r *Request) Is(verb, resource string) bool {
	return r.Verb == verb && r.Resource == resource && !r.DryRun
}

// Write reports whether the request would change an object, other than a Lease.
func (r *Request) Write() bool {
	return slices.Contains([]string{"create", "update", "patch", "delete", "deletecollection"}, r.Verb) && !r.DryRun &&
		!slices.Contains([]string{"leases", "tokenreviews", "subjectaccessreviews"}, r.Resource)
}

func (r *Request) String() string {
	return r.Verb + " " + r.Resource + " " + path.Join(r.Namespace, r.Name)
}

// Match picks requests.
type Match func(*Request) bool

// Writes matches every write.
func Writes(r *Request) bool { return r.Write() }

// Doing matches the requests that do one thing to one resource.
func Doing(verb, resource string) Match {
	return func(r *Request) bool { return r.Is(verb, resource) }
}

// After lets the first n matches go.
func (m Match) After(n int) Match {
	return func(r *Request) bool {
		if !m(r) {
			return false
		}
		n--
		return n < 0
	}
}

// Once matches only the first match.
func (m Match) Once() Match {
	done := false
	return func(r *Request) bool {
		if done || !m(r) {
			return false
		}
		done = true
		return true
	}
}
