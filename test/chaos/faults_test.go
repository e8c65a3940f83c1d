package chaos

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/hack/sandbox/proxy"
	"github.com/bobbin-dev/bobbin/test/harness"
	"github.com/bobbin-dev/bobbin/test/invariants"
)

// errNoTarget says that a fault found nothing to harm. It is tried again, and not counted until it has.
var errNoTarget = errors.New("nothing to harm")

// fault is one thing that goes wrong. By the time that inject returns, its cause is over.
type fault struct {
	name   string
	inject func(*rig, *rand.Rand) error
}

// lethal faults end the operator's process, or may.
var lethal = []fault{
	{"kill the operator", (*rig).killOperator},
	{"kill the operator as a write lands", (*rig).killAtWrite},
	{"kill the operator and land its writes late", (*rig).killBeforeWritesLand},
	{"pause the leader past its lease", (*rig).pauseLeader},
	{"restart the API server", (*rig).restartAPIServer},
}

var survivable = []fault{
	{"fail writes", spoilWrites(proxy.Fail)},
	{"land writes without a reply", spoilWrites(proxy.LoseReply)},
	{"throttle writes", spoilWrites(proxy.Throttle)},
	{"land writes late", (*rig).landLate},
	{"stall a watch", disturbWatch(false)},
	{"drop a watch", disturbWatch(true)},
	{"flap a node", disturbNode((*kubelet.Node).Silence, (*kubelet.Node).Resume)},
	{"fail to provision volumes", failProvisioning},
	{"remove a node", disturbNode((*kubelet.Node).Vanish, (*kubelet.Node).Reregister)},
	{"register a node again", disturbNode((*kubelet.Node).Reregister, (*kubelet.Node).Resume)},
	{"refuse pods at a node", (*rig).refusePods},
	{"delete a worker", deletePod(v1alpha1.RoleWorker)},
	{"delete a master", deletePod(v1alpha1.RoleMaster)},
	{"delete a clean-up", deletePod(v1alpha1.RoleCleanup)},
	{"evict a pod", (*rig).evictPod},
	{"kill an application", endApplication(false)},
	{"delete an application", endApplication(true)},
	{"delete a queue", (*rig).deleteQueue},
	{"delete a namespace", (*rig).deleteNamespace},
	{"compete with another scheduler", (*rig).compete},
}

// deal shuffles so many of each fault that the operator survives with so many of each that it does not.
func deal(random *rand.Rand, survivables, lethals int) []fault {
	deck := slices.Concat(slices.Repeat(survivable, survivables), slices.Repeat(lethal, lethals))
	random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
	return deck
}

// linger lets a fault last for up to some time.
func linger(random *rand.Rand, most time.Duration) {
	time.Sleep(most/4 + time.Duration(random.Int64N(int64(most*3/4))))
}

func (r *rig) killOperator(*rand.Rand) error {
	r.succession.Lock()
	defer r.succession.Unlock()
	r.leader().Kill()
	r.succeed()
	return nil
}

func (r *rig) killAtWrite(random *rand.Rand) error {
	r.succession.Lock()
	defer r.succession.Unlock()
	leader := r.leader()
	resource := []string{"pods", "applications/status", "containerallocations/status"}[random.IntN(3)]
	defer leader.Inject(func(q *proxy.Request) bool { return q.Write() && q.Resource == resource }, proxy.Then(leader.Kill)).Stop()
	select {
	case <-leader.Done():
	case <-time.After(2 * time.Second):
		leader.Kill()
	}
	r.succeed()
	return nil
}

func (r *rig) killBeforeWritesLand(random *rand.Rand) error {
	land := make(chan struct{})
	defer close(land)
	r.succession.Lock()
	r.leader().Inject(proxy.Writes, proxy.Late(land))
	linger(random, time.Second)
	r.leader().Kill()
	r.succeed()
	r.succession.Unlock()
	linger(random, 3*time.Second)
	return nil
}

func (r *rig) pauseLeader(random *rand.Rand) error {
	r.succession.Lock()
	old := r.leader()
	old.Pause()
	r.succeed()
	r.succession.Unlock()
	linger(random, time.Second)
	old.Resume()
	select {
	case <-old.Done():
		return nil
	case <-time.After(patience):
		return errors.New("the old leader never exited")
	}
}

func (r *rig) restartAPIServer(*rand.Rand) error {
	r.succession.Lock()
	defer r.succession.Unlock()
	// An application keeps its finalizer until the recorder can see its last status.
	proceed := make(chan struct{})
	defer close(proceed)
	defer r.leader().Inject(proxy.Doing("patch", "applications"), proxy.Stall(proceed)).Stop()
	time.Sleep(500 * time.Millisecond)
	// No load balancer keeps it from an API server that is not ready, and hearing 404 for
	// a custom resource, it would delete namespaces from under their objects ever after.
	r.ControllerManager.Pause()
	defer r.ControllerManager.Resume()
	if err := r.RestartAPIServer(r.Ctx); err != nil {
		return err
	}
	r.persist("finish deletions", r.finishDeletions)
	return r.watch(r.Ctx, r.Identity)
}

// finishDeletions removes the pods whose deletion the API server had only half stored when it was
// killed. A real kubelet does so; the sandbox's spares itself the write that this costs for every pod.
func (r *rig) finishDeletions() error {
	var pods corev1.PodList
	errs := []error{r.Client.List(r.Ctx, &pods)}
	for _, pod := range pods.Items {
		if grace := pod.DeletionGracePeriodSeconds; grace != nil && *grace == 0 && len(pod.Finalizers) == 0 {
			errs = append(errs, client.IgnoreNotFound(r.Client.Delete(r.Ctx, &pod, client.Preconditions{UID: &pod.UID})))
		}
	}
	return errors.Join(errs...)
}

// spoil subjects half of the leader's writes to a fault for a while.
func (r *rig) spoil(random *rand.Rand, with proxy.Fault) error {
	coin := rand.New(rand.NewPCG(random.Uint64(), 0))
	injection := r.leader().Inject(func(q *proxy.Request) bool { return q.Write() && coin.IntN(2) == 0 }, with)
	defer injection.Stop()
	if linger(random, 2*time.Second); injection.Hits() == 0 {
		return errNoTarget
	}
	return nil
}

func spoilWrites(with proxy.Fault) func(*rig, *rand.Rand) error {
	return func(r *rig, random *rand.Rand) error { return r.spoil(random, with) }
}

func (r *rig) landLate(random *rand.Rand) error {
	land := make(chan struct{})
	defer close(land)
	defer linger(random, 4*time.Second)
	return r.spoil(random, proxy.Late(land))
}

func disturbWatch(drop bool) func(*rig, *rand.Rand) error {
	return func(r *rig, random *rand.Rand) error {
		resources := []string{"pods", "pods", "applications", "containerallocations", "nodes", "queues"}
		leader, resource := r.leader(), resources[random.IntN(len(resources))]
		r.note("holding the watch on %s", resource)
		defer leader.HoldWatches(resource)()
		if linger(random, 2*time.Second); drop {
			leader.DropWatches(resource)
		}
		return nil
	}
}

// nodeLocks keeps two faults off one node.
var nodeLocks = map[string]*sync.Mutex{"a-flaky": {}, "b-flaky": {}, "z-flaky": {}}

func disturbNode(harm, heal func(*kubelet.Node, context.Context) error) func(*rig, *rand.Rand) error {
	return func(r *rig, random *rand.Rand) error {
		node := r.anyNode(random, flaky)
		if !nodeLocks[node.Name].TryLock() {
			return errNoTarget
		}
		defer nodeLocks[node.Name].Unlock()
		r.note("%s goes down", node.Name)
		from := time.Now()
		r.persist("take down "+node.Name, func() error { return harm(node, r.Ctx) })
		linger(random, 2*lostAfter)
		r.persist("bring back "+node.Name, func() error { return heal(node, r.Ctx) })
		r.note("%s is back", node.Name)
		// Times are stored to the second, so the operator may find the outage a second older than it is.
		r.happened(from, invariants.NodeDown{Node: node.Name, LostAt: from.Add(lostAfter - time.Second), Until: time.Now()})
		return nil
	}
}

func (r *rig) refusePods(random *rand.Rand) error {
	r.anyNode(random, flaky).RefuseNext(1+random.IntN(3), "UnexpectedAdmissionError")
	return nil
}

func deletePod(role v1alpha1.Role) func(*rig, *rand.Rand) error {
	return func(r *rig, random *rand.Rand) error {
		pod, err := r.anyPod(random.IntN, role)
		if err != nil || r.Client.Delete(r.Ctx, pod) != nil {
			return errNoTarget
		}
		r.note("deleted %s", pod.Name)
		return nil
	}
}

func (r *rig) evictPod(random *rand.Rand) error {
	pod, err := r.anyPod(random.IntN, v1alpha1.RoleWorker)
	ctx, cancel := context.WithTimeout(r.Ctx, time.Second)
	defer cancel()
	if err != nil || r.Nodes.Evict(ctx, pod) != nil {
		return errNoTarget
	}
	r.note("evicted %s", pod.Name)
	return nil
}

func endApplication(byDeletion bool) func(*rig, *rand.Rand) error {
	return func(r *rig, random *rand.Rand) error {
		var apps v1alpha1.ApplicationList
		if r.Client.List(r.Ctx, &apps, client.HasLabels{invariants.LabelOutcome}) != nil || len(apps.Items) == 0 {
			return errNoTarget
		}
		app := &apps.Items[random.IntN(len(apps.Items))]
		policies := []metav1.DeletionPropagation{metav1.DeletePropagationBackground, metav1.DeletePropagationForeground, metav1.DeletePropagationOrphan}
		policy := policies[random.IntN(len(policies))]
		r.doom(app.Name)
		var err error
		if byDeletion {
			r.note("deleting %s: %s", app.Name, policy)
			err = r.Client.Delete(r.Ctx, app, client.PropagationPolicy(policy))
		} else {
			r.note("killing %s", app.Name)
			err = r.Client.Patch(r.Ctx, app, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"desiredState":"Killed"}}`)))
		}
		if err != nil {
			return errNoTarget
		}
		return nil
	}
}

func (r *rig) deleteQueue(random *rand.Rand) error {
	name := []string{"root.batch", "root.batch.b"}[random.IntN(2)]
	if r.Client.Delete(r.Ctx, &v1alpha1.Queue{ObjectMeta: metav1.ObjectMeta{Name: name}}) != nil {
		return errNoTarget
	}
	r.note("deleted %s", name)
	linger(random, 3*time.Second)
	r.declare(name)
	return nil
}

func (r *rig) deleteNamespace(*rand.Rand) error {
	r.tenancy.Lock()
	defer r.tenancy.Unlock()
	doomed := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: r.tenantName()}}
	r.tenant.Add(1)
	r.persist("make a namespace", func() error { return r.CreateNamespace(r.Ctx, r.tenantName()) })
	r.doom(doomed.Name)
	r.persist("delete a namespace", func() error { return client.IgnoreNotFound(r.Client.Delete(r.Ctx, doomed)) })
	return nil
}

// compete has the cluster's own scheduler, which knows nothing of Bobbin's grants, take room as it comes free.
func (r *rig) compete(*rand.Rand) error {
	for range 4 {
		r.create(owner{namespace: "work", user: users[0]}, harness.Pod(r.newName("foreign"), corev1.DefaultSchedulerName, on(shared, pod("sleep 1"))))
	}
	return nil
}
