package proxy

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/bobbin-dev/bobbin/hack/sandbox"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// start puts a proxy before a server that accepts any pod, and whose watches say nothing.
func start(t *testing.T) (*Proxy, corev1client.PodInterface, chan Delivery) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch {
		case r.Header.Get("Authorization") != "Bearer token":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Query().Has("watch"):
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		default:
			fmt.Fprint(w, `{"apiVersion": "v1", "kind": "Pod"}`)
		}
	}))
	t.Cleanup(server.Close)
	path := filepath.Join(t.TempDir(), "kubeconfig")
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	if err := clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"x": {Server: server.URL, CertificateAuthorityData: authority}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"x": {Token: "token"}},
		Contexts:       map[string]*clientcmdapi.Context{"x": {Cluster: "x", AuthInfo: "x"}},
		CurrentContext: "x",
	}, path); err != nil {
		t.Fatal(err)
	}
	delivered := make(chan Delivery, 1)
	p := must(Start(sandbox.Identity{Config: must(clientcmd.BuildConfigFromFlags("", path)), Kubeconfig: path}, func(d Delivery) { delivered <- d }))
	t.Cleanup(p.Close)
	return p, must(kubernetes.NewForConfig(must(clientcmd.BuildConfigFromFlags("", p.Kubeconfig)))).CoreV1().Pods("ns"), delivered
}

func TestFaultsSeparateWhatLandsFromWhatIsHeard(t *testing.T) {
	for name, c := range map[string]struct {
		fault        Fault
		heard, lands bool
	}{
		"fail":       {Fail, false, false},
		"lose reply": {LoseReply, false, true},
		"throttle":   {Throttle, true, true}, // The client tries again by itself.
	} {
		t.Run(name, func(t *testing.T) {
			p, pods, delivered := start(t)
			injection := p.Inject(Doing("create", "pods").Once(), c.fault)
			_, err := pods.Create(t.Context(), &corev1.Pod{}, metav1.CreateOptions{})
			if (err == nil) != c.heard || (len(delivered) == 1) != c.lands || injection.Hits() != 1 {
				t.Errorf("got error %v, %d deliveries and %d hits", err, len(delivered), injection.Hits())
			}
		})
	}
}

func TestLateWriteLandsAfterItsTimeout(t *testing.T) {
	p, pods, delivered := start(t)
	land := make(chan struct{})
	p.Inject(Writes, Late(land))
	_, err := pods.Create(t.Context(), &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "late"}}, metav1.CreateOptions{})
	if !apierrors.IsTimeout(err) || len(delivered) > 0 {
		t.Fatalf("got error %v and %d deliveries", err, len(delivered))
	}
	close(land)
	if d := <-delivered; d.String() != "create pods ns/late" || !d.Stored() {
		t.Errorf("delivered %s with code %d", d, d.Code)
	}
}

func TestDroppedWatchCannotResume(t *testing.T) {
	p, pods, _ := start(t)
	events := must(pods.Watch(t.Context(), metav1.ListOptions{})).ResultChan()
	p.DropWatches("pods")
	for range events {
		continue
	}
	if _, err := pods.Watch(t.Context(), metav1.ListOptions{ResourceVersion: "1"}); !apierrors.IsResourceExpired(err) {
		t.Errorf("resuming gave %v", err)
	}
}
