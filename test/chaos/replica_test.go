package chaos

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/install"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
	"github.com/bobbin-dev/bobbin/hack/sandbox/proxy"
)

// replica is one process of the operator, behind a proxy of its own.
type replica struct {
	*process.Process
	*proxy.Proxy
	// addresses are its own, in place of the installation's.
	addresses map[string]string
	profiles  string
}

func (r *rig) leader() *replica { return r.current.Load() }

// succeed starts a new leader. The caller holds the succession, and has stopped or frozen the old one.
func (r *rig) succeed() {
	r.persist("start an operator", func() error {
		next, err := r.launch()
		if err != nil {
			return err
		}
		r.current.Store(next)
		r.started(next)
		go r.supervise(next)
		return nil
	})
}

func (r *rig) launch() (*replica, error) {
	next := &replica{addresses: map[string]string{}}
	var errs [4]error
	next.Proxy, errs[0] = proxy.Start(r.install.Operator, func(d proxy.Delivery) { r.delivered(next, d) })
	next.profiles, errs[1] = sandbox.FreeAddress()
	args := []string{"--pprof-bind-address=" + next.profiles, "--node-lost-after=" + lostAfter.String(), "--gang-timeout=" + gangTimeout.String()}
	for flag := range r.install.Addresses {
		address, err := sandbox.FreeAddress()
		next.addresses[flag], errs[2] = address, errors.Join(errs[2], err)
		args = append(args, flag+"="+address)
	}
	// Ending the lease by hand saves waiting 15 s for it to run out. It also takes a frozen leader
	// by surprise, so that one wakes to write beside its successor, as it might with a clock that had stopped.
	if old := r.leader(); old != nil {
		r.depose(old)
		old.Inject(proxy.Doing("update", "leases"), proxy.Fail)
	}
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: install.Namespace, Name: install.OperatorName}}
	errs[3] = client.IgnoreNotFound(r.Client.Patch(r.Ctx, lease, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"holderIdentity":""}}`))))
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	context.AfterFunc(r.Ctx, next.Close)

	options := r.install.ShippedOptions(args...)
	options.Kubeconfig = next.Kubeconfig
	var err error
	next.Process, err = r.StartOperator(r.Ctx, options)
	return next, err
}

// supervise restarts a leader that exits by itself, as its kubelet would. Only a lost lease is a good reason.
func (r *rig) supervise(watched *replica) {
	const killed = 137
	<-watched.Done()
	r.succession.Lock()
	defer r.succession.Unlock()
	if r.Ctx.Err() != nil || watched.ExitCode() == killed {
		return
	}
	if log := watched.Log(); strings.Contains(log, "panic") || !strings.Contains(log, "leader election lost") {
		r.T.Errorf("the operator exited with code %d:\n%s", watched.ExitCode(), log[max(0, len(log)-4000):])
	}
	if r.leader() == watched {
		r.note("the operator lost its lease")
		r.succeed()
	}
}

// forwardServices does the work of the Services: it leads each connection to the current replica.
func (r *rig) forwardServices() {
	for flag, address := range r.install.Addresses {
		r.forward(address, func() string { return r.leader().addresses[flag] })
	}
}

func (r *rig) forward(address string, target func() string) {
	listener, err := net.Listen("tcp", address)
	r.Must(err)
	context.AfterFunc(r.Ctx, func() { listener.Close() })
	pipe := func(to, from net.Conn) {
		defer to.Close()
		_, _ = io.Copy(to, from) // Either end may be killed.
	}
	go func() {
		for caller, err := listener.Accept(); err == nil; caller, err = listener.Accept() {
			callee, err := net.Dial("tcp", target())
			if err != nil {
				caller.Close()
				continue
			}
			go pipe(caller, callee)
			go pipe(callee, caller)
		}
	}()
}
