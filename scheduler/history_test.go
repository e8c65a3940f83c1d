package scheduler

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	volumehelpers "k8s.io/component-helpers/storage/volume"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// history does random things to a world, mostly through the commands of scenarios.
type history struct {
	*world
	random *rand.Rand
	names  int
	story  []string
	// claims says that pods may have claims, and rules about other pods.
	claims bool
}

func newHistory(t *testing.T, seed uint64) *history {
	h := &history{world: newWorld(t), random: rand.New(rand.NewPCG(seed, 0)), claims: seed%2 == 0}
	h.options.KeepFinishedPerApp, h.options.MaxSurfaced = 2, 3*h.random.IntN(2)
	h.restart(false)
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("seed %d:\n%s", seed, strings.Join(append(h.story, h.log...), "\n"))
		}
	})
	if h.claims {
		for _, command := range []string{"claim zonal zone=a", "claim single zone=b one-pod", "claim late first-use", "slice n0 gpus=2", "slice n1 gpus=4", "gpu-claim pair gpus=2"} {
			h.do("%s", command)
		}
	}
	for range 3 {
		h.changeNode()
		h.changeQueue()
		h.changeQueue()
	}
	return h
}

func (h *history) do(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	h.note("> %s", text)
	h.run(text)
}

func (h *history) note(format string, args ...any) {
	h.story = append(append(h.story, h.log...), fmt.Sprintf(format, args...))
	h.log = nil
}

func oneOf[T any](h *history, choices ...T) (choice T) {
	if len(choices) > 0 {
		choice = choices[h.random.IntN(len(choices))]
	}
	return choice
}

// maybe returns the text one time in so many.
func (h *history) maybe(oneIn int, text string) string {
	if h.random.IntN(oneIn) == 0 {
		return text
	}
	return ""
}

func (h *history) step() {
	actions := [...]func(){
		h.submit, h.submit, h.submit, h.adoptSome, h.changeAsk, h.changeAsk, h.changeApp, h.changeNode, h.changeQueue,
		h.changePod, h.changePod, h.changePod, h.changePod, h.changeCluster, h.bindSome, h.provisionSome, h.catchUp, h.catchUp, h.wait, h.wait,
	}
	oneOf(h, actions[:]...)()
	if h.random.IntN(3) > 0 {
		grants := oneOf(h, 0, 1, 3, 100, 100)
		h.note("plan %d", grants)
		h.schedule(grants)
	}
}

func (h *history) nodeName() string { return fmt.Sprint("n", h.random.IntN(4)) }

func (h *history) leafName() string {
	return oneOf(h, "root.default", "root.a", "root.a", "root.p.x", "root.p.y", "root.p.y")
}

func (h *history) changeNode() {
	if h.random.IntN(8) == 0 {
		h.do("remove-node %s", h.nodeName())
		return
	}
	name, gpus := h.nodeName(), oneOf(h, 0, 2)
	if h.claims && name < "n2" {
		gpus = 0 // DRA serves them.
	}
	trouble := oneOf(h, "cordoned", "unreachable", "kubelet=refusing", "kubelet=deaf", "kubelet=pulling", "kubelet=failing", "kubelet=rejecting")
	h.do("node %s cpu=%d gpu=%d zone=%s %s %s", name, oneOf(h, 2, 4, 6), gpus, oneOf(h, "a", "a", "b"),
		h.maybe(4, trouble), h.maybe(4, oneOf(h, "taint=x", "taint=x", "taint=y")))
}

func (h *history) changeQueue() {
	name := oneOf(h, "root", "root.default", "root.a", "root.p", "root.p", "root.p.x", "root.p.y")
	if h.random.IntN(8) == 0 {
		h.do("remove-queue %s", name)
		return
	}
	settings := []string{
		h.maybe(3, "weight: 3,"), h.maybe(4, "maxCapacity: 60%,"), h.maybe(2, oneOf(h, "ordering: Fair,", "ordering: ShortestFirst, maxOvertakenSeconds: 60,")), h.maybe(4, "minUserShare: 30%,"),
		h.maybe(8, "userLimitFactor: 1.5,"), h.maybe(8, "maxRunningApplications: 2,"), h.maybe(8, "maxRunningApplicationsPerUser: 1,"),
		h.maybe(3, "maxMasterShare: 60%,"), h.maybe(20, "state: Stopped,"), h.maybe(10, "preemptible: false,"),
		h.maybe(5, "preemptFor: FairShare,"), h.maybe(8, "minRunSeconds: 30,"), h.maybe(8, "preemptionNoticeSeconds: 5,"),
		h.maybe(3, "preemptWithin: "+oneOf(h, "Priority", "UserShare", "PriorityAndUserShare")+","),
	}
	switch name {
	case "root":
		settings = append(settings, "cluster: {"+h.maybe(3, "partitions: [{name: b, nodeSelector: {zone: b}}],")+
			h.maybe(3, "nodeChoice: Spread,")+h.maybe(2, "topology: [zone],")+h.maybe(4, "rounding: {increment: {cpu: 2}},")+h.maybe(3, "preemptionNoticeSeconds: 0")+"}")
	case "root.p":
		settings = append(settings, h.maybe(2, "childTemplate: {}"))
	}
	h.do("queue %s {%s}", name, strings.Join(settings, ""))
}

func (h *history) newApp() string {
	h.names++
	name := fmt.Sprint("a", h.names)
	h.do("app %s queue=%s user=%s priority=%d %s %s", name, h.leafName(), oneOf(h, "ann", "bob", "cat"), oneOf(h, 0, 0, 1),
		h.maybe(6, oneOf(h, "partition=b", "partitions=b,default")), h.maybe(12, "external"))
	return name
}

func (h *history) shape() string {
	extras := h.maybe(8, "gpu=1")
	if h.claims {
		extras = h.maybe(2, oneOf(h, "claim=zonal", "claim=single", "claim=late", "claim=missing", "ephemeral", "ephemeral=immediate", "devices=1", "devices=2", "shared=pair", "served=1")) + " " +
			h.maybe(2, oneOf(h, "spread=zone", "soft-spread=node", "apart=node", "apart=zone", "together=zone", fmt.Sprint("apart=node of=a", h.names-1)))
	}
	extras += " " + h.maybe(2, oneOf(h, "expect=5s", "expect=2m", "expect=9h", "deadline=1h", "deadline=9h"))
	return fmt.Sprintf("cpu=%d %s %s %s %s", oneOf(h, 1, 1, 1, 2, 4), extras, h.maybe(10, "zone=a"), h.maybe(20, "port=80"),
		h.maybe(3, oneOf(h, "tolerates=x", "tolerates=")))
}

// placement returns a topology, or that the containers may be moved.
func (h *history) placement() string {
	return h.maybe(3, oneOf(h, "required=zone", "preferred=zone", "required=zone slices=node:2", "restartable", "restartable"))
}

func (h *history) submit() {
	app, count := h.newApp(), oneOf(h, 1, 2, 3, 8)
	after := h.maybe(3, "after-master")
	if after != "" {
		h.do("ask %s.master %s %s %s", app, h.maybe(2, "keep=2"), h.maybe(8, "delegated"), h.maybe(5, "shun="+h.nodeName()))
	}
	locality := fmt.Sprintf("{nodes: [%s], topologyKey: zone, strict: %t}", h.nodeName(), h.random.IntN(3) == 0)
	h.do("ask %s.w count=%d %s %s %s %s %s %s %s", app, count, h.shape(), h.placement(), after, h.maybe(4, fmt.Sprint("gang=", min(count, 3))),
		h.maybe(8, "delegated"), h.maybe(8, "no-replace"), h.maybe(8, oneOf(h, locality, "items {1: "+locality+"}")))
}

func (h *history) adoptSome() {
	app, gang, route := h.newApp(), h.maybe(3, "gang=2")+" "+h.placement(), h.maybe(6, "delegated rerouted")
	for i := range oneOf(h, 1, 2, 4) {
		h.do("adopt %s.%s%d %s %s %s", app, oneOf(h, "p", "p", "p", "master"), i, strings.ReplaceAll(h.shape(), "port=80", ""), gang, route)
	}
}

func (h *history) changeAsk() {
	a := oneOf(h, sorted(h.asks)...)
	switch {
	case a.ID == "" || a.Adopted:
	case a.Role == v1alpha1.RoleMaster && a.Mode == facts.Closed && a.CleanupHold != nil:
		h.do(oneOf(h, "ask %s.cleanup cpu=2", "ask %s.master keep=none"), a.App)
	case a.Role != v1alpha1.RoleWorker:
		h.do("ask %s mode=closed", a.ID)
	default:
		h.do(oneOf(h, "ask %s count=1", "ask %s count=6", "ask %s count=6", "ask %s release=1", "ask %s mode=frozen", "ask %s mode=open", "ask %s mode=closed", "remove-ask %s"), a.ID)
	}
}

func (h *history) changeApp() {
	switch app := oneOf(h, sorted(h.apps)...); {
	case app.ID == "" || app.Finished:
	case h.random.IntN(2) == 0:
		h.do("app %s %s", app.ID, oneOf(h, "priority=2", "queue="+h.leafName()))
	default:
		h.end(app.ID)
	}
}

// end stops all of an application, and then has it finish or be deleted.
func (h *history) end(id facts.AppID) {
	for _, a := range sorted(h.asks) {
		if a.App == id && !a.Adopted {
			h.do("ask %s mode=closed", a.ID)
		}
	}
	for _, pod := range sorted(h.pods) {
		if pod.Ownership != nil && pod.Ownership.App == id && pod.Ownership.Adopted {
			h.stop(pod, v1alpha1.ExitLost)
			h.delete(pod)
		}
	}
	h.do(oneOf(h, "remove-app %s", "app %s finished"), id)
}

func (h *history) changePod() {
	pod := oneOf(h, sorted(h.pods)...)
	if pod == nil {
		return
	}
	switch choice := h.random.IntN(8); {
	case choice == 0:
		h.note("repeat %s", pod.Name)
		h.publish(pod)
	case choice == 1:
		h.note("delete %s", pod.Name)
		h.delete(pod)
	case pod.Phase == facts.PodRunning || pod.Phase != facts.PodStopped && !pod.DeletionTimestamp.IsZero():
		cause := oneOf(h, v1alpha1.ExitSucceeded, v1alpha1.ExitSucceeded, v1alpha1.ExitSucceeded, v1alpha1.ExitFailed, v1alpha1.ExitLost)
		if !pod.DeletionTimestamp.IsZero() {
			cause = v1alpha1.ExitLost
		}
		h.note("%s ends: %s", pod.Name, cause)
		h.stop(pod, cause)
	}
}

func (h *history) changeCluster() {
	switch h.random.IntN(8) {
	case 0:
		h.do("set lagging=false")
		h.names++
		h.do("foreign f%d cpu=1 node=%s %s", h.names, h.nodeName(), h.maybe(4, "repels"))
	case 1:
		h.note("restart")
		h.scheduler, h.backlog = h.rebuilt(), nil
	case 2:
		h.do("set launches=%s", oneOf(h, "work", "work", "work", "refused", "vanish"))
	default:
		h.do("set %s=%t", oneOf(h, "lagging", "lagging", "lingering", "forgetful", "provisioning", "devices-stay"), h.random.IntN(2) == 0)
	}
}

// rebuilt returns a new scheduler that has been told the world's facts in a random order.
func (h *history) rebuilt() *Scheduler {
	calls := h.calls()
	h.random.Shuffle(len(calls), func(i, j int) { calls[i], calls[j] = calls[j], calls[i] })
	return h.build(calls)
}

// bindSome plays a kube-scheduler that has the scheduler as its extender.
func (h *history) bindSome() {
	for _, pod := range sorted(h.pods) {
		if pod.Ownership == nil || pod.Node != "" || pod.Ownership.Ungranted || pod.Phase == facts.PodStopped {
			continue
		}
		for _, n := range sorted(h.nodes) {
			if h.scheduler.Assume(snapshot(pod), n.Name) == nil {
				h.note("bind %s to %s", pod.Name, n.Name)
				h.place(pod, n.Name)
				break
			}
		}
	}
}

// provisionSome answers the claims that have a selected node, or need none.
func (h *history) provisionSome() {
	for _, object := range sorted(h.objects) {
		switch claim, is := object.(*corev1.PersistentVolumeClaim); {
		case !is || claim.Spec.VolumeName != "":
		case claim.Annotations[volumehelpers.AnnSelectedNode] != "":
			h.do("provision %s %s", claim.Name, h.maybe(4, "fails"))
		case volumehelpers.GetPersistentVolumeClaimClass(claim) != firstUseClass:
			h.do("provision %s node=%s", claim.Name, h.nodeName())
		}
	}
}

func (h *history) catchUp() {
	count := h.random.IntN(len(h.backlog) + 1)
	h.note("deliver %d", count)
	h.deliver(count)
}

func (h *history) wait() {
	duration := oneOf(h, time.Second, time.Second, 5*time.Second, 20*time.Second, 3*time.Minute)
	h.note("wait %s", duration)
	h.setTime(h.now.Add(duration))
}

// calm ends all trouble, and waits until everything that it set off is over.
func (h *history) calm() {
	for _, set := range []string{"lagging=false", "lingering=false", "forgetful=false", "launches=work", "provisioning"} {
		h.do("set %s", set)
	}
	clear(h.kubelets)
	for range 4 {
		h.bindSome()
		h.provisionSome()
		for _, pod := range sorted(h.pods) {
			if pod.Phase != facts.PodStopped && !pod.DeletionTimestamp.IsZero() {
				h.stop(pod, v1alpha1.ExitLost)
			} else if pod.Node != "" && pod.Phase < facts.PodRunning {
				h.place(pod, pod.Node)
			}
		}
		h.do("tick 4m")
	}
}
