// Command mpi-operator runs the MPI operator's controller on the cluster that --kubeconfig names.
// The operator's own command always listens on port 8080 of every address, which a test must not.
package main

import (
	"flag"
	"log"

	"github.com/kubeflow/mpi-operator/cmd/mpi-operator/app/options"
	"github.com/kubeflow/mpi-operator/pkg/apis/kubeflow/v2beta1"
	"github.com/kubeflow/mpi-operator/pkg/client/clientset/versioned"
	"github.com/kubeflow/mpi-operator/pkg/client/informers/externalversions"
	"github.com/kubeflow/mpi-operator/pkg/controller"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	if err := v2beta1.AddToScheme(scheme.Scheme); err != nil {
		return err
	}
	ctx, config := ctrl.SetupSignalHandler(), ctrl.GetConfigOrDie()
	core, kubeflow := kubernetes.NewForConfigOrDie(config), versioned.NewForConfigOrDie(config)
	builtIn, jobs := informers.NewSharedInformerFactory(core, 0), externalversions.NewSharedInformerFactory(kubeflow, 0)
	v1 := builtIn.Core().V1()
	c, err := controller.NewMPIJobController(ctx, core, kubeflow, nil, nil,
		v1.ConfigMaps(), v1.Secrets(), v1.Services(), builtIn.Batch().V1().Jobs(), v1.Pods(), builtIn.Scheduling().V1().PriorityClasses(),
		jobs.Kubeflow().V2beta1().MPIJobs(), &options.ServerOption{ControllerRateLimit: 100, ControllerBurst: 100})
	if err != nil {
		return err
	}
	builtIn.Start(ctx.Done())
	jobs.Start(ctx.Done())
	return c.Run(2, ctx.Done())
}
