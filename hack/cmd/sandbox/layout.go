package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
)

// layout is the cluster that up and demo run.
type layout struct {
	pools        []pool
	operatorArgs []string
}

func parseLayout(flags *flag.FlagSet, args []string) (l layout, err error) {
	plain := pool{nodes: 3, NodeSpec: kubelet.NodeSpec{Name: "node", Runtime: kubelet.Processes, Allocatable: kubelet.Resources("4", "16Gi")}}
	for name, usage := range map[string]string{
		"nodes":    "`number` of nodes outside any --pool (default 3, or 0 with a pool)",
		"cpu":      "`CPUs` that each node claims to have (default 4)",
		"memory":   "`memory` that each node claims to have (default 16Gi)",
		"commands": "`real` runs pods' commands on this machine; played only acts out sleep, exit, true and false (default real)",
	} {
		flags.Func(name, usage, func(value string) error { return plain.set(name, value) })
	}
	var pools []string
	flags.Func("pool", poolUsage, func(value string) error {
		pools = append(pools, value)
		return nil
	})
	if l.operatorArgs, err = parseFlags(flags, args); err != nil {
		return layout{}, err
	}

	wantsPlain := len(pools) == 0
	flags.Visit(func(given *flag.Flag) { wantsPlain = wantsPlain || given.Name == "nodes" && plain.nodes > 0 })
	if wantsPlain {
		l.pools = []pool{plain}
	}
	for _, text := range pools {
		next, err := parsePool(text, plain)
		if err != nil {
			return layout{}, fmt.Errorf("--pool %s: %w", text, err)
		}
		if slices.ContainsFunc(l.pools, func(other pool) bool { return other.Name == next.Name }) {
			return layout{}, fmt.Errorf("--pool %s: there is already a pool named %s", text, next.Name)
		}
		l.pools = append(l.pools, next)
	}
	return l, nil
}

const (
	resourceGPU corev1.ResourceName = "nvidia.com/gpu"
	// labelPool holds the name of a node's pool.
	labelPool = "pool"

	poolUsage = "add a pool of nodes, given as comma-separated `settings`; may be repeated" + `
  name=NAME                 its nodes are NAME-1, NAME-2 and so on, labelled pool=NAME; required
  nodes=N                   how many (default 1)
  cpu=, memory=, commands=  as the flags of those names, which give the defaults
  gpus=N                    nvidia.com/gpu on each node
  devices=N                 GPUs that each node lists in a ResourceSlice, for DRA
  zone=ZONE                 the nodes' topology.kubernetes.io/zone
  pods=N                    the most pods on each node (default 110)
  DOMAIN/RESOURCE=N         any other extended resource
  label=KEY=VALUE           may be repeated
  taint=KEY[=VALUE]:EFFECT  may be repeated
With a pool, there are other nodes only if --nodes is given. For example:
  --pool name=gpu,nodes=64,cpu=96,memory=1Ti,gpus=8,commands=played`
)

var (
	runtimes     = map[string]kubelet.Runtime{"real": kubelet.Processes, "played": kubelet.Played}
	taintEffects = []corev1.TaintEffect{corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute}
)

// pool is a number of like nodes, which are named after its spec.
type pool struct {
	kubelet.NodeSpec
	nodes int
}

// parsePool reads the value of a --pool flag. What it leaves out is as in defaults.
func parsePool(text string, defaults pool) (pool, error) {
	p := pool{nodes: 1, NodeSpec: kubelet.NodeSpec{Runtime: defaults.Runtime, Allocatable: maps.Clone(defaults.Allocatable), Labels: map[string]string{}}}
	seen := map[string]bool{}
	for setting := range strings.SplitSeq(text, ",") {
		key, value, hasValue := strings.Cut(setting, "=")
		if !hasValue {
			return pool{}, fmt.Errorf("%q is not of the form key=value", setting)
		}
		if seen[key] && key != "label" && key != "taint" {
			return pool{}, fmt.Errorf("%s is given twice", key)
		}
		seen[key] = true
		if err := p.set(key, value); err != nil {
			return pool{}, fmt.Errorf("%s: %w", setting, err)
		}
	}
	if p.Name == "" {
		return pool{}, errors.New("a pool needs a name, such as name=gpu")
	}
	return p, invalid(validation.IsDNS1123Label(p.node(p.nodes).Name))
}

func (p *pool) set(key, value string) (err error) {
	switch key {
	case "name":
		p.Name = value
		return invalid(validation.IsDNS1123Label(value))
	case "nodes":
		p.nodes, err = parseCount(value)
		return err
	case "commands":
		runtime, known := runtimes[value]
		if !known {
			return errors.New("commands are either real or played")
		}
		p.Runtime = runtime
		return nil
	case "cpu", "memory":
		quantity, err := resource.ParseQuantity(value)
		if err != nil || quantity.Sign() <= 0 {
			return errors.New("want a quantity above zero, such as 4 or 16Gi")
		}
		p.Allocatable[corev1.ResourceName(key)] = quantity
		return nil
	case "gpus":
		return p.setCount(resourceGPU, value)
	case "devices":
		if p.Devices, err = parseCount(value); p.Devices > resourcev1.ResourceSliceMaxDevices {
			return fmt.Errorf("a ResourceSlice holds at most %d devices", resourcev1.ResourceSliceMaxDevices)
		}
		return err
	case "zone":
		return p.addLabel(corev1.LabelTopologyZone + "=" + value)
	case "pods":
		return p.setCount(corev1.ResourcePods, value)
	case "label":
		return p.addLabel(value)
	case "taint":
		return p.addTaint(value)
	}
	if !strings.Contains(key, "/") {
		return errors.New("the settings are name, nodes, cpu, memory, commands, gpus, devices, zone, pods, label, taint, and resources such as amd.com/gpu")
	}
	return errors.Join(invalid(validation.IsQualifiedName(key)), p.setCount(corev1.ResourceName(key), value))
}

func (p *pool) setCount(name corev1.ResourceName, text string) error {
	count, err := parseCount(text)
	p.Allocatable[name] = *resource.NewQuantity(int64(count), resource.DecimalSI)
	return err
}

func parseCount(text string) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < 0 {
		return 0, errors.New("want a whole number, zero or more")
	}
	return count, nil
}

func (p *pool) addLabel(text string) error {
	key, value, hasValue := strings.Cut(text, "=")
	if !hasValue {
		return errors.New("want label=KEY=VALUE")
	}
	if _, taken := p.Labels[key]; taken {
		return fmt.Errorf("the label %s is given twice", key)
	}
	p.Labels[key] = value
	return validatePair(key, value)
}

func (p *pool) addTaint(text string) error {
	pair, effect, _ := strings.Cut(text, ":")
	key, value, _ := strings.Cut(pair, "=")
	taint := corev1.Taint{Key: key, Value: value, Effect: corev1.TaintEffect(effect)}
	if !slices.Contains(taintEffects, taint.Effect) {
		return errors.New("want taint=KEY[=VALUE]:EFFECT, where the effect is NoSchedule, PreferNoSchedule or NoExecute")
	}
	if slices.ContainsFunc(p.Taints, func(other corev1.Taint) bool { return other.MatchTaint(&taint) }) {
		return fmt.Errorf("the taint %s:%s is given twice", key, effect)
	}
	p.Taints = append(p.Taints, taint)
	return validatePair(key, value)
}

// validatePair checks the key and value of a label or a taint.
func validatePair(key, value string) error {
	return invalid(slices.Concat(validation.IsQualifiedName(key), validation.IsValidLabelValue(value)))
}

func invalid(problems []string) error {
	if len(problems) == 0 {
		return nil
	}
	return errors.New(problems[0])
}

// node describes one of the pool's nodes, counting from 1.
func (p pool) node(number int) kubelet.NodeSpec {
	spec := p.NodeSpec
	spec.Name, spec.Labels = fmt.Sprint(p.Name, "-", number), map[string]string{labelPool: p.Name}
	maps.Copy(spec.Labels, p.Labels)
	return spec
}

func (p pool) String() string {
	var resources []string
	for _, name := range slices.Sorted(maps.Keys(p.Allocatable)) {
		quantity := p.Allocatable[name]
		resources = append(resources, fmt.Sprint(name, "=", &quantity))
	}
	if p.Devices > 0 {
		resources = append(resources, fmt.Sprint("devices=", p.Devices))
	}
	commands := "real"
	if p.Runtime == kubelet.Played {
		commands = "played"
	}
	return fmt.Sprintf("pool %s: %d × (%s), with %s commands", p.Name, p.nodes, strings.Join(resources, ", "), commands)
}
