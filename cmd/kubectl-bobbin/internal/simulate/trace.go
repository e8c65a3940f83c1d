package simulate

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/swf"
	"github.com/bobbin-dev/bobbin/simulation"
)

// readFile reads a file, or with "-" standard input.
func readFile[T any](path string, stdin io.Reader, read func(io.Reader) (T, error)) (content T, err error) {
	if path == "-" {
		return read(stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return content, err
	}
	defer file.Close()
	return read(file)
}

// applicationFor makes a job a gang of containers of one CPU, in its user's namespace. Nothing in it says how long the job will run.
func applicationFor(job *swf.Job) *v1alpha1.Application {
	namespace, deadline := metav1.NamespaceDefault, ""
	if job.User >= 0 {
		namespace = "user-" + strconv.Itoa(job.User)
	}
	if job.Limit > 0 {
		deadline = fmt.Sprintf(`"activeDeadlineSeconds":%d,`, job.Limit/time.Second)
	}
	request := v1alpha1.Request{Name: "ranks", Count: int32(job.Processors), MinCount: int32(job.Processors)}
	request.Template.Raw = fmt.Appendf(nil, `{"spec":{%s"containers":[{"name":"main","image":"job","resources":{"requests":{"cpu":"1"}}}]}}`, deadline)
	return &v1alpha1.Application{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "job-" + strconv.Itoa(job.Number), Finalizers: []string{v1alpha1.Finalizer}},
		Spec:       v1alpha1.ApplicationSpec{Requests: []v1alpha1.Request{request}},
	}
}

// loadTrace has each job's Application created when it was submitted. It is deleted once it has succeeded, which keeps a long replay small.
func (p *player) loadTrace() {
	p.Applications.Watch(func(change simulation.Change[*v1alpha1.Application]) {
		app := change.After
		if _, isJob := p.ran[simulation.KeyOf(app)]; isJob && app.Status.State == v1alpha1.ApplicationSucceeded && len(app.Finalizers) == 0 && !change.Gone {
			p.After(0, func() { _ = p.Applications.Delete(simulation.Same(app)) }) // It may be gone by then.
		}
	})
	for i := range p.jobs {
		p.arrive(p.jobs[i].Submitted, func() error {
			app := applicationFor(&p.jobs[i])
			p.ran[simulation.KeyOf(app)] = p.jobs[i].Ran
			_, err := p.Applications.Create(app)
			return err
		})
	}
}
