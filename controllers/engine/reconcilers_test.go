package engine

import (
	"testing"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/scheduler"
)

func TestANewApplicationGoesAheadOfKills(t *testing.T) {
	queue := priorityqueue.New[reconcile.Request]("")
	defer queue.ShutDown()
	e := &Engine{pacer: newPacer(), reconcilers: map[model.Kind]*feed{model.Application: {queue: queue}}}
	m := model.New(scheduler.DefaultOptions(), false)
	for _, name := range []string{"killed", "also-killed", "new"} {
		app := &v1alpha1.Application{}
		app.Name, app.UID, app.ResourceVersion = name, types.UID(name), "1"
		if name != "new" {
			app.Spec.DesiredState, app.Status.State = v1alpha1.ApplicationKilled, v1alpha1.ApplicationRunning
		}
		m.SetApplication(app)
		e.assign(m.Drain())
	}
	if waiting := queue.Len(); waiting != 3 {
		t.Fatalf("%d applications wait for a pass", waiting)
	}
	if first, _ := queue.Get(); first.Name != "new" {
		t.Errorf("the first pass is over %s", first.Name)
	}
}
