package scheduler

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"github.com/bobbin-dev/bobbin/api/indexes"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// command is one step of a scenario: "verb subject key=value flag {yaml}".
type command struct {
	*world
	subject string
	args    map[string]string
	yaml    string
}

var commands = map[string]func(command){
	"node":         command.node,
	"rack":         command.rack,
	"remove-node":  func(c command) { c.removeNode(c.subject) },
	"queue":        command.queue,
	"remove-queue": func(c command) { c.removeQueue(c.subject) },
	"app":          command.app,
	"remove-app":   func(c command) { c.removeApp(facts.AppID(c.subject)) },
	"ask":          func(c command) { c.setAsk(c.ask()) },
	"remove-ask":   func(c command) { c.removeAsk(facts.AskID(c.subject)) },
	"adopt":        func(c command) { c.adopt(c.ask(), c.has("rerouted")) },
	"minimum":      command.minimum,
	"foreign":      command.foreign,
	"stray":        command.stray,
	"budget":       command.budget,
	"zones":        command.zones,
	"claim":        command.claim,
	"provision":    command.provision,
	"slice":        command.slice,
	"gpu-claim":    command.resourceClaim,
	"ungate":       command.ungate,
	"succeed":      func(c command) { c.eachPod(func(pod *facts.Pod) { c.stop(pod, v1alpha1.ExitSucceeded) }) },
	"fail":         func(c command) { c.eachPod(func(pod *facts.Pod) { c.stop(pod, v1alpha1.ExitFailed) }) },
	"stop":         func(c command) { c.eachPod(func(pod *facts.Pod) { c.stop(pod, v1alpha1.ExitLost) }) },
	"start":        func(c command) { c.eachPod(func(pod *facts.Pod) { pod.Phase = facts.PodRunning; c.publish(pod) }) },
	"delete":       command.deletePods,
	"filter":       command.filter,
	"bind":         command.bind,
	"tick":         func(c command) { c.pass(must(time.ParseDuration(c.subject))) },
	"restart":      func(c command) { c.restart(c.subject == "pods-first") },
	"set":          command.set,
	"why":          command.why,
	"show":         command.show,
	"when":         command.when,
}

func (w *world) run(text string) {
	text, body, hasYAML := strings.Cut(text, "{")
	words := append(strings.Fields(text), "")
	c := command{world: w, subject: words[1], args: map[string]string{}}
	if hasYAML {
		c.yaml = "{" + body
	}
	for _, word := range words[1:] {
		key, value, _ := strings.Cut(word, "=")
		c.args[key] = value
	}
	if commands[words[0]] == nil {
		w.t.Fatalf("unknown command %q", words[0])
	}
	commands[words[0]](c)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parseYAML[T any](text string) (value T) {
	err := yaml.UnmarshalStrict([]byte(text), &value)
	return must(value, err)
}

func (c command) has(key string) bool {
	_, given := c.args[key]
	return given
}

func (c command) number(key string, otherwise int32) int32 {
	if !c.has(key) {
		return otherwise
	}
	return int32(must(strconv.Atoi(c.args[key])))
}

func (c command) duration(key string) time.Duration {
	return must(time.ParseDuration(cmp.Or(c.args[key], "0")))
}

func (c command) size() resource.Vector {
	amounts := v1alpha1.Amounts{}
	for key, name := range map[string]corev1.ResourceName{"cpu": resource.CPU, "memory": resource.Memory, "pods": resource.Pods, "gpu": gpu} {
		if c.has(key) {
			amounts[name] = v1alpha1.Amount(c.args[key])
		}
	}
	return must(resource.FromAmounts(amounts))
}

func (c command) labels() map[string]string {
	var set map[string]string
	for _, key := range []string{"zone", "block", "rack", "model"} {
		if c.has(key) {
			set = labels.Merge(set, labels.Set{key: c.args[key]})
		}
	}
	return set
}

// topology takes required, preferred, balanced, group, and slices such as block:4,rack:2. It is nil without any.
func (c command) topology() *facts.Topology {
	key := func(name string) v1alpha1.LabelKey {
		return v1alpha1.LabelKey(strings.Replace(name, "node", corev1.LabelHostname, 1))
	}
	rule := facts.Topology{Group: c.args["group"], Required: key(c.args["required"]), Preferred: key(c.args["preferred"]), Balanced: c.has("balanced")}
	for i, slice := range strings.FieldsFunc(c.args["slices"], func(r rune) bool { return r == ',' }) {
		level, size, _ := strings.Cut(slice, ":")
		rule.Slices[i] = v1alpha1.Slice{Required: key(level), Size: int32(must(strconv.Atoi(size)))}
	}
	if rule == (facts.Topology{}) {
		return nil
	}
	return &rule
}

// rack makes so many nodes with its label, which are named after it.
func (c command) rack() {
	name := c.subject
	c.args["rack"] = cmp.Or(c.args["rack"], name)
	for i := range c.number("nodes", 1) {
		c.subject = fmt.Sprint(name, "-", i)
		c.node()
	}
}

// node takes sizes, labels, taint, cordoned, unreachable, and how its kubelet behaves.
func (c command) node() {
	n := newNode(c.subject, c.size(), labels.Merge(c.labels(), labels.Set{corev1.LabelHostname: c.subject}))
	n.Spec.Unschedulable, c.kubelets[c.subject] = c.has("cordoned"), kubelet(c.args["kubelet"])
	if c.has("taint") {
		n.Spec.Taints = []corev1.Taint{{Key: c.args["taint"], Effect: corev1.TaintEffectNoSchedule}}
	}
	if c.has("unreachable") {
		n.Status.Conditions[0].Status, n.Status.Conditions[0].LastTransitionTime = corev1.ConditionUnknown, metav1.NewTime(c.now)
		c.kubelets[c.subject] = deaf
	}
	c.setNode(n)
}

func (c command) queue() { c.setQueue(c.subject, parseYAML[v1alpha1.QueueSpec](c.yaml)) }

// deletePods takes a grace period.
func (c command) deletePods() {
	c.eachPod(func(pod *facts.Pod) {
		if c.has("grace") {
			pod.DeletionTimestamp = c.now.Add(must(time.ParseDuration(c.args["grace"])))
			c.publish(pod)
		}
		c.delete(pod)
	})
}

// minimum gives one to an application's gang, whose pods are those that were adopted with a part.
func (c command) minimum() {
	app := facts.AppID(c.subject)
	c.minimums[app] = parseYAML[facts.Minimum](c.yaml)
	c.scheduler.SetMinimum(app, "gang", c.minimums[app])
}

// app takes queue, partition, partitions, user, priority, workers (their CPUs), external, finished and purge.
func (c command) app() {
	app := c.appNamed(c.subject)
	app.Queue, app.Partition, app.User = cmp.Or(c.args["queue"], app.Queue), cmp.Or(c.args["partition"], app.Partition), cmp.Or(c.args["user"], app.User)
	app.ExternalMaster, app.Finished, app.Purge = app.ExternalMaster || c.has("external"), c.has("finished"), c.has("purge")
	if c.has("priority") {
		app.Priority = new(c.number("priority", 0))
	}
	if c.has("partitions") {
		app.Partitions = strings.Split(c.args["partitions"], ",")
	}
	if c.has("workers") {
		app.Workers = []facts.Worker{{Shape: shapeOf(cpus(int64(c.number("workers", 0))), corev1.PodSpec{}), Together: 1}}
	}
	c.setApp(app)
}

func (c command) appNamed(name string) facts.Application {
	if app, exists := c.apps[facts.AppID(name)]; exists {
		return app
	}
	return facts.Application{ID: facts.AppID(name), Namespace: "ns", Name: name, User: "ann", Submitted: c.now}
}

// ask is named application.request, and makes its application if need be. The names master and cleanup give those roles.
func (c command) ask() facts.Ask {
	appName, name, _ := strings.Cut(c.subject, ".")
	if _, exists := c.apps[facts.AppID(appName)]; !exists {
		command{world: c.world, subject: appName, args: c.args}.app()
	}
	a, exists := c.asks[facts.AskID(c.subject)]
	if !exists {
		a = workerAsk(facts.AppID(appName), name, 1, c.shape())
		if role := v1alpha1.Role(strings.TrimRight(name, "0123456789")); role == v1alpha1.RoleMaster || role == v1alpha1.RoleCleanup {
			a.Role, a.MaxFailures, a.Replace = role, 1, false
		}
		a.Topology, a.Rank = c.topology(), facts.Rank{Index: c.number("rank", 0), Known: c.has("rank")}
		a.Replace, a.AfterMaster, a.StartTimeout = a.Replace && !c.has("no-replace"), c.has("after-master"), 30*time.Minute
	}
	a.Count, a.MaxFailures = c.number("count", a.Count), c.number("attempts", a.MaxFailures)
	if c.has("gang") {
		a.Gang = facts.Gang{Name: "gang", Min: c.number("gang", 0)}
	}
	if c.has("part") {
		a.Gang = facts.Gang{Name: "gang", Part: c.args["part"]}
	}
	if c.has("mode") {
		a.Mode = map[string]facts.Mode{"open": facts.Open, "frozen": facts.Frozen, "closed": facts.Closed}[c.args["mode"]]
	}
	if c.has("release") {
		a.Release = must(indexes.Parse(v1alpha1.Indexes(c.args["release"])))
	}
	if c.has("shun") {
		a.AvoidNodes = strings.Split(c.args["shun"], ",")
	}
	if c.args["keep"] == "none" {
		a.CleanupHold = nil
	} else if c.has("keep") {
		a.CleanupHold = &facts.CleanupHold{Shape: shapeOf(cpus(int64(c.number("keep", 0))), corev1.PodSpec{})}
	}
	if c.has("items") {
		a.Items = parseYAML[map[int32]*v1alpha1.Locality](c.yaml)
	} else if c.yaml != "" {
		a.Locality = parseYAML[*v1alpha1.Locality](c.yaml)
	}
	return a
}

// shape takes sizes, zone, tolerates, port, never-preempts, expect, deadline, delegated, gated, and what addClaims and addRules take. It is one CPU unless it says otherwise.
func (c command) shape() *facts.Shape {
	size, spec := c.size(), corev1.PodSpec{NodeSelector: c.labels()}
	if !c.has("cpu") {
		size = size.Add(cpus(1))
	}
	if c.has("tolerates") {
		spec.Tolerations = []corev1.Toleration{{Key: c.args["tolerates"], Operator: corev1.TolerationOpExists}}
	}
	if c.has("port") {
		spec.Containers = []corev1.Container{{Ports: []corev1.ContainerPort{{HostPort: c.number("port", 0)}}}}
	}
	shape, plain := shapeOf(size, spec), spec.DeepCopy()
	shape.Class.NeverPreempts, shape.Declared = c.has("never-preempts"), facts.DeclaredTimes{Expected: c.duration("expect"), Deadline: c.duration("deadline")}
	c.addClaims(&spec)
	c.addRules(&spec)
	if c.has("gated") {
		spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: "example.com/wait"}}
	}
	if !equality.Semantic.DeepEqual(&spec, plain) {
		app, _, _ := strings.Cut(c.subject, ".")
		template := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Labels: labels.Set{"app": app}}, Spec: spec}
		c.templates[facts.AskID(c.subject)], shape.Constraints = template, node.ConstraintsOf(template)
		shape.Size = shape.Size.Add(resource.Of(gpu, resource.Device*int64(c.number("served", 0))))
	}
	if c.has("restartable") {
		shape.Replacement = shape.Constraints
	}
	if c.has("delegated") {
		shape.Constraints = shape.Constraints.Delegate("it has an in-tree disk")
	}
	return shape
}

// addRules takes spread, soft-spread, apart and together, each with zone or node. They are
// about the pods of the application that "of" names, and without that about the pod's own.
func (c command) addRules(spec *corev1.PodSpec) {
	app, _, _ := strings.Cut(c.subject, ".")
	selector := &metav1.LabelSelector{MatchLabels: labels.Set{"app": cmp.Or(c.args["of"], app)}}
	key := func(rule string) string {
		return map[string]string{"zone": "zone", "node": corev1.LabelHostname}[c.args[rule]]
	}
	for rule, action := range map[string]corev1.UnsatisfiableConstraintAction{"spread": corev1.DoNotSchedule, "soft-spread": corev1.ScheduleAnyway} {
		if c.has(rule) {
			spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{MaxSkew: 1, TopologyKey: key(rule), WhenUnsatisfiable: action, LabelSelector: selector}}
		}
	}
	var affinity corev1.Affinity
	if c.has("apart") {
		terms := []corev1.PodAffinityTerm{{TopologyKey: key("apart"), LabelSelector: selector}}
		affinity.PodAntiAffinity, spec.Affinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: terms}, &affinity
	}
	if c.has("together") {
		terms := []corev1.PodAffinityTerm{{TopologyKey: key("together"), LabelSelector: selector}}
		affinity.PodAffinity, spec.Affinity = &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: terms}, &affinity
	}
}

// foreign makes a pod of another scheduler's, on a node or else unbound. With repels, it keeps all pods out of its zone.
func (c command) foreign() {
	pod := c.newPod(c.subject, c.size().With(resource.Pods, 1), nil)
	if c.has("repels") {
		terms := []corev1.PodAffinityTerm{{TopologyKey: "zone", LabelSelector: &metav1.LabelSelector{}}}
		pod.Footprint = node.FootprintOf(&corev1.Pod{Spec: corev1.PodSpec{Affinity: &corev1.Affinity{
			PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: terms},
		}}})
	}
	pod.Node, pod.NominatedNode = c.args["node"], c.args["nominated"]
	c.publish(pod)
}

// stray makes a pod of Bobbin's that this scheduler did not grant, as an earlier leader's late write does.
func (c command) stray() {
	app, _, _ := strings.Cut(c.subject, ".")
	id := facts.ContainerID{Ask: facts.AskID(c.subject), Index: c.number("index", 0), Try: c.number("try", 0)}
	c.place(c.newPod(nameOf(id), cpus(1).With(resource.Pods, 1), &facts.Ownership{Container: id, App: facts.AppID(app), Role: v1alpha1.RoleWorker, Ungranted: !c.has("node")}), c.args["node"])
}

func (c command) budget() {
	budget := &policyv1.PodDisruptionBudget{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: c.subject}}
	budget.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"app": c.subject}}
	budget.Status.DisruptionsAllowed = c.number("allowed", 0)
	c.budgets = append(c.budgets, budget)
	c.scheduler.SetObject(budget)
}

// eachPod visits the pods that have not stopped of "ask", "ask/indexes" or a foreign pod's name.
func (c command) eachPod(visit func(*facts.Pod)) {
	name, ranges, some := strings.Cut(c.subject, "/")
	only, found := must(indexes.Parse(v1alpha1.Indexes(ranges))), false
	for _, pod := range sorted(c.pods) {
		claim := pod.Ownership
		if pod.Phase != facts.PodStopped && (pod.Name == name || claim != nil && claim.Container.Ask == facts.AskID(name) && (!some || only.Has(claim.Container.Index))) {
			visit(pod)
			found = true
		}
	}
	if !found {
		c.t.Fatalf("no pod of %s is running", c.subject)
	}
}

// filter takes without: a node that the kube-scheduler's own filters have refused.
func (c command) filter() {
	c.eachPod(func(pod *facts.Pod) {
		var names []string
		for _, n := range sorted(c.nodes) {
			if n.Name != c.args["without"] {
				names = append(names, n.Name)
			}
		}
		offered, refused := c.scheduler.FilterNodes(snapshot(pod), names), c.scheduler.Refusals(snapshot(pod), names)
		scores := c.scheduler.Scores(snapshot(pod), names)
		for i, name := range names {
			c.logf("%s on %s: %s", pod.Name, name, cmp.Or(refused[name], fmt.Sprint("score ", scores[i])))
		}
		c.logf("%s is offered %v", pod.Name, offered)
	})
}

// bind plays a kube-scheduler. With fails the binding is assumed and then forgotten, and with pending it is only assumed.
func (c command) bind() {
	c.eachPod(func(pod *facts.Pod) {
		switch wait := c.scheduler.Assume(snapshot(pod), c.args["node"]); {
		case wait != nil:
			c.logf("%s is refused: %s", pod.Name, wait.Message)
		case c.has("fails"):
			c.scheduler.Forget(pod.UID)
		case !c.has("pending"):
			c.place(pod, c.args["node"])
		}
	})
}

// set changes how the cluster behaves. Options of the scheduler's restart it.
func (c command) set() {
	for key, value := range c.args {
		switch key {
		case "lingering":
			c.lingering = value != "false"
		case "provisioning":
			c.provisioning = value != "false"
		case "devices-stay":
			c.devicesStay = value != "false"
		case "patches-fail":
			c.patchesFail = value != "false"
		case "launches":
			c.launches = value
		case "overhead":
			c.overhead = cpus(int64(c.number(key, 0)))
		case "lagging":
			if c.lagging = value != "false"; !c.lagging {
				c.deliver(len(c.backlog))
			}
		case "forgetful":
			if c.forgetful = value != "false"; !c.forgetful {
				for _, a := range sorted(c.asks) {
					c.store(a.App, a.ID)
				}
			}
		case "keep-all":
			c.options.KeepAllUntil = c.now.Add(must(time.ParseDuration(value)))
			c.restart(false)
		case "surfaced":
			c.options.MaxSurfaced = int(c.number(key, 0))
			c.restart(false)
		case "finished":
			c.options.KeepFinishedPerApp = int(c.number(key, 0))
			c.restart(false)
		}
	}
}
