package chaos

import (
	"fmt"
	"math/rand/v2"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/test/harness"
	"github.com/bobbin-dev/bobbin/test/invariants"
)

const (
	// claimsNamespace has the claims. A tenant's namespace comes and goes too often for them.
	claimsNamespace = "work"
	zonalClass      = "zonal"
	localClass      = "local"
	gpusPerNode     = 2
	// labelTeam is what a pod's rules select the other pods of its application by.
	labelTeam = "chaos.test/team"
)

// zoneOf puts each sort of node into a zone of its own, but for the steady ones, which fill two.
func zoneOf(node string) string {
	if node == "steady-0" || node == "steady-1" {
		return "east"
	}
	return nodes[node]
}

// supplyClaims makes what the work's claims need, and the claims that it shares.
func (r *rig) supplyClaims() {
	w := *r.World
	w.Namespace = claimsNamespace
	w.FirstUseClass(zonalClass, corev1.LabelTopologyZone)
	w.LocalClass(localClass)
	w.LocalVolume(localClass, localClass, "steady-3")
	w.ClaimOf(localClass, localClass, corev1.ReadWriteOnce)
	w.ClaimOf(zonalClass, zonalClass, corev1.ReadWriteOnce)
	w.GPUClass("")
	w.GPUTemplate("own", 1)
	w.GPUClaim("shared", 1)
}

// withRule returns a spec whose pods may run only on some nodes. At least three of them fit at once.
func withRule(random *rand.Rand, team string, spec corev1.PodSpec) corev1.PodSpec {
	teammates := &metav1.LabelSelector{MatchLabels: map[string]string{labelTeam: team}}
	switch random.IntN(8) {
	case 0:
		return harness.Mounting(localClass, spec)
	case 1:
		return harness.Mounting(zonalClass, on(steady, spec))
	case 2:
		return harness.WithEphemeral(zonalClass, spec)
	case 3:
		return harness.WithDeviceTemplate("own", spec)
	case 4:
		return harness.WithDeviceClaim("shared", spec)
	case 5:
		spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{
			MaxSkew: 1, TopologyKey: corev1.LabelTopologyZone, WhenUnsatisfiable: corev1.DoNotSchedule, LabelSelector: teammates,
		}}
		return on(steady, spec)
	case 6:
		spec.Affinity = &corev1.Affinity{PodAffinity: &corev1.PodAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{TopologyKey: corev1.LabelTopologyZone, LabelSelector: teammates}},
		}}
		return spec
	}
	return apart(team, spec)
}

// apart keeps the pods of a team one to a node.
func apart(team string, spec corev1.PodSpec) corev1.PodSpec {
	spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{
		TopologyKey: corev1.LabelHostname, LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{labelTeam: team}},
	}}}}
	return spec
}

// runWithRule runs workers, a gang or adopted pods under a rule.
func (r *rig) runWithRule(random *rand.Rand, o owner) {
	o.namespace = claimsNamespace
	name := r.newName("ruled")
	spec := withRule(random, name, pod(polite+"sleep 0.5"))
	switch random.IntN(3) {
	case 0:
		r.runJob(o, job{harness.App(name).Workers(5, spec), v1alpha1.ApplicationSucceeded})
	case 1:
		r.runJob(o, job{harness.App(name).Gang(3, spec), v1alpha1.ApplicationSucceeded})
	default:
		r.runGroup(o, name, 3, spec)
	}
}

// failProvisioning has the provisioner ask for another node, for a while, in one of the zones.
func failProvisioning(r *rig, random *rand.Rand) error {
	r.Provisioner.FailOn(corev1.LabelTopologyZone, zoneOf(fmt.Sprint("steady-", random.IntN(4))))
	linger(random, 4*time.Second)
	r.Provisioner.FailOn(corev1.LabelTopologyZone)
	return nil
}

// nodesStored tells the checker of the nodes' labels, which never change.
func nodesStored() (events []invariants.Event) {
	for name := range nodes {
		events = append(events, invariants.NodeStored{Node: &corev1.Node{ObjectMeta: metav1.ObjectMeta{
			Name: name, Labels: map[string]string{corev1.LabelHostname: name, corev1.LabelTopologyZone: zoneOf(name)},
		}}})
	}
	return events
}
