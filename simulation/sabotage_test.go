package simulation_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/simulation"
	"github.com/bobbin-dev/bobbin/test/invariants"
)

// sabotage changes how a history is played. Its zero value changes nothing.
type sabotage struct {
	// invariant, if set, is the only one that is checked.
	invariant int
	// plant is a fault in the operator, which shows with each plan.
	plant   func(*world, *plans.Plan)
	narrate bool
}

// twin makes a second pod for each grant of a role.
func twin(role v1alpha1.Role) func(*world, *plans.Plan) {
	return func(_ *world, plan *plans.Plan) {
		for _, grant := range plan.Grants {
			if grant.Role == role && grant.Pod == nil && grant.Container.Try == 0 {
				grant.Container.Try = 100
				plan.Grants = append(plan.Grants, grant)
			}
		}
	}
}

// grantFirstNode names one that exists. A pod on any other would be lost and granted again without end.
func grantFirstNode(w *world, plan *plans.Plan) {
	for i := range plan.Grants {
		plan.Grants[i].Node = w.Nodes.List()[0].Name
	}
}

// imagineClaim tells the scheduler of a claim that is not stored.
func imagineClaim(w *world, _ *plans.Plan) {
	if claim := newClaim("lasting", missingClaim, zonalClass); w.hasDrivers && !w.calm && w.plans == 1 {
		w.Model().Scheduler.SetObject(claim)
	}
}

func TestTheCheckerFindsPlantedFaults(t *testing.T) {
	for name, s := range map[string]sabotage{
		"a finished pod's charge comes back": {invariant: invariants.LedgerAddsUp, plant: func(w *world, _ *plans.Plan) {
			for _, p := range w.Pods.List() {
				if fact := pod.Observe(p).Pod; fact.Ownership != nil && fact.Node != "" && fact.UID[0] != '+' {
					fact.UID, fact.Phase, fact.Exit, fact.DeletionTimestamp = "+"+fact.UID, facts.PodRunning, nil, time.Time{}
					w.Model().Scheduler.SetPod(fact)
				}
			}
		}},
		"any exit counts as a success": {invariant: invariants.SuccessIsEarned, plant: func(w *world, _ *plans.Plan) {
			for _, p := range w.Pods.List() {
				if p.Status.Phase == corev1.PodFailed {
					try(w.Pods.Edit(simulation.Same(p), func(p *corev1.Pod) { p.Status.Phase = corev1.PodSucceeded }))
				}
			}
		}},
		"a worker is launched twice":   {invariant: invariants.IndexRunsOnce, plant: twin(v1alpha1.RoleWorker)},
		"a master is launched twice":   {invariant: invariants.AttemptsDoNotOverlap, plant: twin(v1alpha1.RoleMaster)},
		"a clean-up is launched twice": {invariant: invariants.CleanupRunsOnceAndLast, plant: twin(v1alpha1.RoleCleanup)},
		"a verdict is reconsidered": {invariant: invariants.VerdictsStand, plant: func(w *world, _ *plans.Plan) {
			for _, app := range w.Applications.List() {
				if app.Status.Outcome == v1alpha1.ApplicationKilled {
					try(w.Applications.Edit(simulation.Same(app), func(app *v1alpha1.Application) { app.Status.Outcome = v1alpha1.ApplicationFailed }))
				}
			}
		}},
		"every grant names the first node": {invariant: invariants.RoomIsRespected, plant: grantFirstNode},
		"a gang's second member is never launched": {invariant: invariants.GangsAreWhole, plant: func(_ *world, plan *plans.Plan) {
			plan.Grants = slices.DeleteFunc(plan.Grants, func(g plans.Grant) bool { return g.Container.Index == 1 })
			plan.Releases = slices.DeleteFunc(plan.Releases, func(r plans.Release) bool { return r.Reason == plans.ReleaseRolledBack })
		}},
		"an adopted gang's second member is never bound": {invariant: invariants.GangsAreWhole, plant: func(_ *world, plan *plans.Plan) {
			plan.Grants = slices.DeleteFunc(plan.Grants, func(g plans.Grant) bool { return g.Pod != nil && strings.HasSuffix(g.Pod.Name, "-1") })
			plan.Releases = slices.DeleteFunc(plan.Releases, func(r plans.Release) bool { return r.Reason == plans.ReleaseRolledBack })
		}},
		"running pods are released": {invariant: invariants.DeletionsHaveCause, plant: func(w *world, plan *plans.Plan) {
			for _, p := range w.Pods.List() {
				if p.Status.Phase == corev1.PodRunning && p.DeletionTimestamp == nil {
					plan.Releases = append(plan.Releases, plans.Release{Pod: pod.Observe(p).PodRef, Reason: plans.ReleaseUnwanted})
				}
			}
		}},
		"a workload's released pods count as failures": {invariant: invariants.FailuresAreOwn, plant: func(w *world, _ *plans.Plan) {
			for _, app := range w.Applications.List() {
				if counts := app.Status.Containers; app.Spec.Workload != nil && counts.Released > counts.Failed {
					try(w.Applications.Edit(simulation.Same(app), func(app *v1alpha1.Application) { app.Status.Containers.Failed = counts.Released }))
				}
			}
		}},
		"a missing claim is taken to exist":                       {invariant: invariants.ChargedPodsCanRun, plant: imagineClaim},
		"grants ignore where volumes, devices and other pods are": {invariant: invariants.ChargedPodsCanRun, plant: grantFirstNode},
		"finalizers are never removed":                            {invariant: invariants.EverythingEnds, plant: func(_ *world, plan *plans.Plan) { plan.RemoveFinalizers = nil }},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(300) {
				if w := play(randomHistory(seed), s); w.violation != nil {
					t.Logf("seed %d: %s", seed, w.violation)
					return
				}
			}
			t.Errorf("no history broke invariant %d", s.invariant)
		})
	}
}
