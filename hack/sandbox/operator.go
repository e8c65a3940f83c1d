package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
)

// recoveredMessage is what the operator logs when it starts deciding.
const recoveredMessage = "Ledger recovered"

// OperatorOptions describe one run of the operator.
type OperatorOptions struct {
	// Kubeconfig is by default that of a user named bobbin with every right.
	Kubeconfig string
	// Args are further flags.
	Args []string
}

// WaitRecovered waits until the operator has rebuilt its scheduler and is deciding.
func WaitRecovered(ctx context.Context, operator *process.Process) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	return operator.WaitForLog(ctx, recoveredMessage)
}

// operators is what a sandbox's runs of the operator share.
type operators struct {
	identity Identity

	mu       sync.Mutex
	program  string
	launched []*process.Process
}

// BuildOperator builds the checkout's operator, once per sandbox. Starting one
// does so too; call this first to keep the build out of a deadline or a timing.
func (c *Cluster) BuildOperator(ctx context.Context) (err error) {
	c.operators.mu.Lock()
	defer c.operators.mu.Unlock()
	if c.operators.program == "" {
		c.operators.program, err = c.cache.Operator(ctx)
	}
	return err
}

// LaunchOperator starts the operator and returns at once, as a standby needs.
func (c *Cluster) LaunchOperator(ctx context.Context, options OperatorOptions) (*process.Process, error) {
	if err := c.BuildOperator(ctx); err != nil {
		return nil, err
	}
	args := append([]string{"--kubeconfig", cmp.Or(options.Kubeconfig, c.operators.identity.Kubeconfig)}, options.Args...)
	child, err := c.Run(c.operators.program, args...)
	if err != nil {
		return nil, err
	}
	c.operators.mu.Lock()
	defer c.operators.mu.Unlock()
	c.operators.launched = append(c.operators.launched, child)
	return child, nil
}

// OperatorRaces returns an error that quotes the first data race of each operator that this sandbox
// has run. Only one built with -race reports any. Its exit code would not do, since it may be killed.
func (c *Cluster) OperatorRaces() (err error) {
	const reportStart, reportEnd = "WARNING: DATA RACE", "=================="
	c.operators.mu.Lock()
	defer c.operators.mu.Unlock()
	for _, operator := range c.operators.launched {
		if _, rest, raced := strings.Cut(operator.Log(), reportStart); raced {
			report, _, _ := strings.Cut(rest, reportEnd)
			err = errors.Join(err, fmt.Errorf("the operator with PID %d had a data race:%s", operator.PID(), report))
		}
	}
	return err
}

// StartOperator starts the operator and waits until it has recovered.
func (c *Cluster) StartOperator(ctx context.Context, options OperatorOptions) (*process.Process, error) {
	operator, err := c.LaunchOperator(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := WaitRecovered(ctx, operator); err != nil {
		operator.Kill()
		return nil, err
	}
	return operator, nil
}
