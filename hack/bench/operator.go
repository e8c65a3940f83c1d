package main

import (
	"context"
	"errors"
	"slices"

	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
	"github.com/bobbin-dev/bobbin/test/serving"
)

// operatorName is the name of the operator's service account and of its Lease.
const operatorName = "bobbin"

// chartArgs are the chart's flags, beyond those of the webhook and the extender.
var chartArgs = []string{
	"--leader-elect", "--leader-election-namespace=" + serving.Namespace,
	"--metrics-bind-address=127.0.0.1:0", "--health-probe-bind-address=127.0.0.1:0",
}

func startInstalled(ctx context.Context, t *trial) (_ []*process.Process, err error) {
	if t.installation, err = serving.Install(ctx, t.Cluster); err != nil {
		return nil, err
	}
	operator, err := t.StartOperator(ctx, t.installedOptions())
	if err != nil {
		return nil, err
	}
	return []*process.Process{operator.Process}, operator.Guard(ctx, t.installation.AwaitWebhook)
}

func (t *trial) installedOptions() sandbox.OperatorOptions {
	return t.installation.Options(slices.Concat(chartArgs, t.operatorArgs)...)
}

func startHookless(ctx context.Context, t *trial) ([]*process.Process, error) {
	if err := t.CreateNamespace(ctx, serving.Namespace); err != nil {
		return nil, err
	}
	_, rbacErr := t.Kubectl(ctx, "apply", "--server-side", "--kustomize=config/rbac")
	identity, accountErr := t.ServiceAccount(ctx, serving.Namespace, operatorName)
	if err := errors.Join(rbacErr, accountErr); err != nil {
		return nil, err
	}
	operator, err := t.StartOperator(ctx, sandbox.OperatorOptions{Kubeconfig: identity.Kubeconfig, Args: slices.Concat(chartArgs, t.operatorArgs)})
	if err != nil {
		return nil, err
	}
	return []*process.Process{operator.Process}, nil
}
