package operator

import (
	"testing"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/engine"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/statusrate"
)

func TestANewApplicationGoesAheadOfKills(t *testing.T) {
	queue := priorityqueue.New[reconcile.Request]("")
	defer queue.ShutDown()
	o := &Operator{reconciles: map[model.Kind]*reconcilerQueue{model.Application: {PriorityQueue: queue}}}
	e := &engine.Engine{
		Options: engine.Options{Options: model.DefaultOptions()}, Clock: clock.RealClock{},
		Executor:   engine.Executor{Plan: func() {}, Reconcile: o.reconcile},
		StatusRate: statusrate.New(clock.RealClock{}, statusrate.Quiet, statusrate.Busy, func() {}),
	}
	e.Start()
	for _, name := range []string{"killed", "also-killed", "new"} {
		app := &v1alpha1.Application{}
		app.Name, app.UID, app.ResourceVersion = name, types.UID(name), "1"
		if name != "new" {
			app.Spec.DesiredState, app.Status.State = v1alpha1.ApplicationKilled, v1alpha1.ApplicationRunning
		}
		e.Observe(app, false)
		e.Plan()
	}
	if waiting := queue.Len(); waiting != 3 {
		t.Fatalf("%d applications wait for a reconcile", waiting)
	}
	if first, _ := queue.Get(); first.Name != "new" {
		t.Errorf("the first reconcile is of %s", first.Name)
	}
}
