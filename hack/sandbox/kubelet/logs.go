package kubelet

import (
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/cert"
)

const followInterval = 50 * time.Millisecond

// Output returns all that a pod's processes have written, container by
// container and run by run. Unlike kubectl logs, it outlasts the pod's object.
func (f *Fleet) Output(pod *corev1.Pod) (string, error) {
	var output []byte
	for _, c := range containersOf(pod) {
		for run := int32(1); ; run++ {
			text, err := os.ReadFile(f.logFile(pod.UID, c.spec.Name, run))
			if errors.Is(err, fs.ErrNotExist) {
				break
			} else if err != nil {
				return "", err
			}
			output = append(output, text...)
		}
	}
	return string(output), nil
}

// serveLogs opens the endpoint to which the API server forwards kubectl logs.
func (f *Fleet) serveLogs() error {
	pair, pairErr := tls.LoadX509KeyPair(f.config.CertFile, f.config.KeyFile)
	clients, clientsErr := cert.NewPool(f.config.CAFile)
	if err := errors.Join(pairErr, clientsErr); err != nil {
		return err
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /containerLogs/{namespace}/{pod}/{container}", f.containerLogs)
	f.logs = httptest.NewUnstartedServer(routes)
	f.logs.TLS = &tls.Config{Certificates: []tls.Certificate{pair}, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: clients}
	f.logs.Config.ErrorLog = log.New(io.Discard, "", 0)
	f.logs.StartTLS()
	return nil
}

func (f *Fleet) containerLogs(response http.ResponseWriter, request *http.Request) {
	query := request.URL.Query()
	path, running, err := f.findLog(cache.NewObjectName(request.PathValue("namespace"), request.PathValue("pod")),
		request.PathValue("container"), query.Get("previous") == "true")
	if err != nil {
		http.Error(response, err.Error(), http.StatusBadRequest)
		return
	}
	response.Header().Set("Content-Type", "text/plain")
	file, err := os.Open(path)
	if err != nil {
		return // A container that was played, or could not start, wrote nothing.
	}
	defer file.Close()
	if count, err := strconv.Atoi(query.Get("tailLines")); err == nil && count >= 0 {
		text, _ := io.ReadAll(file) // The copy below meets any error again.
		lines := slices.Collect(bytes.Lines(text))
		_, _ = response.Write(bytes.Join(lines[max(0, len(lines)-count):], nil))
	}
	for {
		more := query.Get("follow") == "true" && running()
		if _, err := io.Copy(response, file); err != nil || !more || http.NewResponseController(response).Flush() != nil {
			return
		}
		select {
		case <-time.After(followInterval):
		case <-request.Context().Done():
			return
		}
	}
}

// findLog returns the log file of a container's latest or previous run, and a
// test of whether that run is still going.
func (f *Fleet) findLog(pod cache.ObjectName, name string, previous bool) (path string, running func() bool, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	w := f.workers[pod]
	if w == nil || w.node.silent {
		return "", nil, errors.New("no reachable node has this pod")
	}
	i := slices.IndexFunc(w.containers, func(c *container) bool { return c.spec.Name == name })
	if i < 0 || !w.containers[i].hasRun() {
		return "", nil, errors.New("the container has not started")
	}
	c := w.containers[i]
	run := c.runs
	if previous && c.state.Waiting == nil {
		run--
	}
	return f.logFile(w.pod.UID, name, run), func() (going bool) {
		w.locked(func() { going = c.runs == run && c.state.Running != nil })
		return going
	}, nil
}
