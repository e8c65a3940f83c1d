package serving_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	schedulerconfig "k8s.io/kube-scheduler/config/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/scheduler/extender"
	"github.com/bobbin-dev/bobbin/test/harness"
	"github.com/bobbin-dev/bobbin/test/serving"
)

const fitsNothing = `{"Pod":{"metadata":{"uid":"u"}},"NodeNames":[]}`

// credentials trusts the operator and presents a client certificate, if one is given.
func credentials(certFile, keyFile string) rest.TLSClientConfig {
	return rest.TLSClientConfig{
		ServerName: serving.ExtenderHost, CAFile: filepath.Join(installation.CertDir(), "ca.crt"), CertFile: certFile, KeyFile: keyFile,
	}
}

// issued takes the credentials from the Secret, since an operator that starts is still writing their files.
func (w *world) issued() rest.TLSClientConfig {
	var secret corev1.Secret
	w.Must(w.Client.Get(w.Ctx, certificateSecret, &secret))
	return rest.TLSClientConfig{
		ServerName: serving.ExtenderHost, CAData: secret.Data["ca.crt"], CertData: secret.Data[corev1.TLSCertKey], KeyData: secret.Data[corev1.TLSPrivateKeyKey],
	}
}

func (w *world) callExtender(verb, body string) (string, error) {
	return post(installation.ExtenderAddress, w.issued(), verb, body)
}

// post makes one call on a connection of its own, with the files as they are now.
func post(address string, credentials rest.TLSClientConfig, verb, body string) (string, error) {
	config, err := rest.TLSConfigFor(&rest.Config{TLSClientConfig: credentials})
	if err != nil {
		return "", err
	}
	caller := http.Client{Transport: &http.Transport{TLSClientConfig: config, DisableKeepAlives: true}}
	response, err := caller.Post("https://"+address+"/"+verb, "application/json", strings.NewReader(body))
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, answer)
	}
	return strings.TrimSpace(string(answer)), err
}

func TestExtenderAnswersOnlyItsOwnClients(t *testing.T) {
	w := newWorld(t)
	w.Eventually(func() error { _, err := w.callExtender("filter", fitsNothing); return err })
	_, err := w.callExtender("filter", "{")
	w.refused(err, "400 Bad Request: read call")

	clusterAdministrator, err := w.Certificate("admin", "system:masters")
	w.Must(err)
	for _, stranger := range []rest.TLSClientConfig{credentials("", ""), credentials(clusterAdministrator.CertFile, clusterAdministrator.KeyFile)} {
		// Under TLS 1.3 the client may notice the closed connection before the alert that explains it.
		if answer, err := post(installation.ExtenderAddress, stranger, "filter", fitsNothing); err == nil || answer != "" {
			t.Errorf("a caller with the certificate %q was answered: %s", stranger.CertFile, answer)
		}
	}
}

func TestExtenderBindChargesOnceAndCanBeRepeated(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "3")
	w.Node("b", "3")
	w.Create(adopted("witness", spec("0", forever)))
	w.awaitPod("witness", "Running")
	first, second := harness.Pod("first", "manual", spec("2", forever)), harness.Pod("second", "manual", spec("2", forever))
	waiting := adopted("waiting", apart(spec("1", forever)), v1alpha1.LabelQueue, "root.missing")
	w.Create(second, waiting, first)
	bind := func(pod *corev1.Pod, node string) error {
		answer, err := w.callExtender("bind", fmt.Sprintf(`{"PodNamespace":%q,"PodName":%q,"PodUID":%q,"Node":%q}`, pod.Namespace, pod.Name, pod.UID, node))
		if err == nil && answer != `{"Error":""}` {
			err = errors.New(answer)
		}
		return err
	}

	w.Eventually(func() error { return bind(first, "a") })
	w.Must(bind(first, "a"))
	w.refused(bind(first, "b"), "already")
	w.refused(bind(second, "a"), "node a: ")
	w.refused(bind(waiting, "b"), "node b: ")
	namesake := second.DeepCopy()
	namesake.UID = "another"
	w.refused(bind(namesake, "b"), "replaced")
	w.Must(bind(second, "b"))
	harness.Equal(w.World, "node", w.awaitPod("first", "Running").Spec.NodeName, "a")
}

// general stands for the cluster's own scheduler, with the extender wired in.
const general = "general"

func asGeneral(config *schedulerconfig.KubeSchedulerConfiguration) {
	config.Profiles = []schedulerconfig.KubeSchedulerProfile{{SchedulerName: new(general)}}
}

func TestExtenderKeepsForeignPodsOutOfRoomHeldForCleanup(t *testing.T) {
	w := newWorld(t, "--guard-cleanup-room=false")
	w.Node("a", "4")
	w.startScheduler(asGeneral)
	w.Submit(app("etl").Master(spec("1", forever)).Cleanup(spec("3", forever)))
	running := w.AwaitRunning("etl", master, 1)[0]

	w.Create(harness.Pod("small", general, spec("1", forever)))
	w.awaitPod("small", "Running")
	w.Create(harness.Pod("large", general, spec("2", forever)))
	w.awaitPod("large", corev1.PodReasonUnschedulable)

	w.Exit(running, 0)
	w.Exit(w.AwaitRunning("etl", v1alpha1.RoleCleanup, 1)[0], 0)
	w.awaitPod("large", "Running")
}

func TestExtenderScoresPackForeignPods(t *testing.T) {
	w := newWorld(t)
	w.nodes("8", "a", "b", "c")
	w.startScheduler(func(config *schedulerconfig.KubeSchedulerConfiguration) {
		asGeneral(config) // By itself it would take the emptiest node.
		config.Extenders[0].PrioritizeVerb, config.Extenders[0].Weight = "prioritize", 10
	})
	w.Create(adopted("first", spec("5", forever)))
	first := w.awaitPod("first", "Running")
	w.Create(harness.Pod("foreign", general, spec("1", forever)))
	harness.Equal(w.World, "node", w.awaitPod("foreign", "Running").Spec.NodeName, first.Spec.NodeName)
}

func TestExtenderWakesAPodWhenAHoldEnds(t *testing.T) {
	w := newWorld(t, "--max-surfaced=0")
	w.Node("a", "4")
	w.startScheduler(asGeneral)
	w.Submit(app("small").Workers(1, spec("1", forever)))
	w.AwaitRunning("small", worker, 1)
	large := w.Submit(app("large").Workers(1, spec("4", forever)))
	w.AwaitReason("large", v1alpha1.ReasonNoRoom)
	overtaker := w.Submit(oneWorker("overtaker"))
	w.AwaitApp("large", "holding a node", func(s *v1alpha1.ApplicationStatus) bool { return len(s.HeldNodes) == 1 })
	w.Must(w.patch(w.Client, overtaker, kill))
	w.AwaitState("overtaker", v1alpha1.ApplicationKilled)
	w.Create(harness.Pod("foreign", general, spec("2", forever)))
	w.awaitPod("foreign", corev1.PodReasonUnschedulable)

	// No pod and no node changes, so nothing else tells the scheduler.
	w.Must(w.patch(w.Client, large, kill))
	if woken := w.awaitPod("foreign", "Running"); !metav1.HasAnnotation(woken.ObjectMeta, v1alpha1.AnnotationWokenAt) {
		t.Error("the pod was placed without being woken")
	}
}

func TestTheExtendersServiceFollowsTheLeader(t *testing.T) {
	elect := []string{"--leader-elect", "--leader-election-namespace=" + serving.Namespace}
	// These addresses are reserved for documentation. They are only stored, since an EndpointSlice refuses loopback.
	const leaderIP, standbyIP = "192.0.2.1", "192.0.2.2"
	w := newWorld(t, append(elect, "--advertise-address="+leaderIP)...)
	w.Must(client.IgnoreAlreadyExists(w.Client.Create(w.Ctx, &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: serving.Namespace, Name: extender.ServiceName},
		Spec:       corev1.ServiceSpec{Ports: []corev1.ServicePort{{Name: "https", Port: 443}}},
	})))
	awaitEndpoint := func(ip string) *discoveryv1.EndpointSlice {
		t.Helper()
		return harness.Await(w.World, client.ObjectKey{Namespace: serving.Namespace, Name: extender.ServiceName}, "at "+ip, func(s *discoveryv1.EndpointSlice) bool {
			return len(s.Endpoints) == 1 && s.Endpoints[0].Addresses[0] == ip && s.Labels[discoveryv1.LabelServiceName] == extender.ServiceName
		})
	}
	awaitEndpoint(leaderIP)

	webhookAddress, webhookErr := sandbox.FreeAddress()
	extenderAddress, extenderErr := sandbox.FreeAddress()
	w.Must(errors.Join(webhookErr, extenderErr))
	standby, err := w.LaunchOperator(w.Ctx, installation.Options(append(elect, "--advertise-address="+standbyIP,
		"--cert-dir="+t.TempDir(), "--webhook-bind-address="+webhookAddress, "--extender-bind-address="+extenderAddress)...))
	w.Must(err)
	t.Cleanup(standby.Kill)
	w.Eventually(func() error {
		answer, err := post(webhookAddress, w.issued(), "submit-pod", `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview",
			"request":{"uid":"u","userInfo":{"username":"alice"},"object":{"spec":{"schedulerName":"bobbin"}}}}`)
		if err == nil && !strings.Contains(answer, `"allowed":true`) {
			err = fmt.Errorf("the standby's webhook answers %s", answer)
		}
		return err
	})
	_, err = post(extenderAddress, w.issued(), "filter", fitsNothing)
	w.refused(err, "connection refused")

	w.Must(w.Operator.Stop(w.Ctx))
	var targets []string
	for _, port := range awaitEndpoint(standbyIP).Ports {
		targets = append(targets, fmt.Sprintf("%s=127.0.0.1:%d", *port.Name, *port.Port))
	}
	harness.Equal(w.World, "ports", strings.Join(targets, " "), "https="+extenderAddress+" webhook="+webhookAddress)
	w.Must(sandbox.WaitRecovered(w.Ctx, standby))
	w.Eventually(func() error { _, err := post(extenderAddress, w.issued(), "filter", fitsNothing); return err })
}
