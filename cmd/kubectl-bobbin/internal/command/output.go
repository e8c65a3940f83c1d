package command

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bobbin-dev/bobbin/api/printable"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/cluster"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/terminal"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

// The values of --output.
const (
	formatJSON = "json"
	formatYAML = "yaml"
	formatWide = "wide"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value   *string
	allowed []string
}

func (c *choice) String() string { return *c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("choose from %s", strings.Join(c.allowed, ", "))
	}
	*c.value = value
	return nil
}

func bindChoice(cmd *cobra.Command, value *string, name, shorthand, usage string, allowed ...string) {
	cmd.Flags().VarP(&choice{value, allowed}, name, shorthand, usage)
	complete(cmd, name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
}

func (p *plugin) bindOutput(cmd *cobra.Command, more ...string) {
	bindChoice(cmd, &p.format, "output", "o", "The output format", append([]string{formatJSON, formatYAML}, more...)...)
}

func (p *plugin) structured() bool { return p.format == formatJSON || p.format == formatYAML }

// list is how a listing looks as JSON or YAML.
type list[T any] struct {
	Items []T `json:"items"`
}

func (p *plugin) sayf(format string, args ...any)  { terminal.Linef(p.Out, format, args...) }
func (p *plugin) notef(format string, args ...any) { terminal.Linef(p.ErrOut, format, args...) }
func (p *plugin) warnf(format string, args ...any) { p.notef("Warning: "+format, args...) }

// warnIfDown keeps someone from waiting for an operator that is not there.
func (p *plugin) warnIfDown(ctx context.Context, c *cluster.Client, about ...*view.Application) {
	if operator := c.Operator(ctx).Given(about...); operator.Troubled() {
		p.warnf("nothing happens until the operator is back: %s", operator.Message)
	}
}

// confirm asks before something that cannot be undone, unless --yes has answered.
func (p *plugin) confirm(ctx context.Context) error {
	if p.yes {
		return nil
	}
	fmt.Fprint(p.ErrOut, "Go ahead? [y/N] ")
	answers, answered := bufio.NewScanner(p.In), make(chan bool, 1)
	go func() { answered <- answers.Scan() }() // A read cannot be interrupted.
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case ok := <-answered:
		if !ok {
			return errNoAnswer
		}
	}
	if answer := strings.ToLower(strings.TrimSpace(answers.Text())); answer != "y" && answer != "yes" {
		return errors.New("nothing was changed")
	}
	return nil
}

var errNoAnswer = errors.New("there was no answer, so nothing was changed; --yes answers for you")

func number(n int32) terminal.Cell { return terminal.Text(strconv.Itoa(int(n))) }

var stateColours = map[v1alpha1.ApplicationState]terminal.Colour{
	v1alpha1.ApplicationRunning:   terminal.Cyan,
	v1alpha1.ApplicationSucceeded: terminal.Green,
	v1alpha1.ApplicationFailed:    terminal.Red,
	v1alpha1.ApplicationKilled:    terminal.Red,
}

func aside(cause view.Cause) string {
	if cause == (view.Cause{}) {
		return ""
	}
	return " (" + printable.Line(cause.String()) + ")"
}

// prefixed is empty if the text is.
func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// counts writes the states that have any containers.
func counts(c v1alpha1.ContainerCounts) string {
	var parts []string
	for _, state := range []struct {
		count int32
		name  string
	}{{c.Pending, "pending"}, {c.Starting, "starting"}, {c.Running, "running"}, {c.Succeeded, "succeeded"}, {c.Failed, "failed"}, {c.Released, "released"}} {
		if state.count > 0 {
			parts = append(parts, fmt.Sprint(state.count, " ", state.name))
		}
	}
	return strings.Join(parts, ", ")
}
