// Package fsm holds state machines as data: one typed table for each machine, from
// which both its behaviour and its diagram come.
package fsm

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Rule says that in any of the From states the event On leads to the state To.
type Rule[S, E ~string] struct {
	From []S
	On   E
	To   S
}

// Table is a state machine. Events are derived from what is observed, so they repeat
// and come late; an event for which a state has no rule is ignored on purpose.
type Table[S, E ~string] struct {
	Initial []S
	Final   []S
	Rules   []Rule[S, E]
}

// Next returns the state that follows an event, and whether a rule applied.
func (t *Table[S, E]) Next(from S, on E) (S, bool) {
	for i := range t.Rules {
		if rule := &t.Rules[i]; rule.On == on && slices.Contains(rule.From, from) {
			return rule.To, true
		}
	}
	return from, false
}

// Ended reports whether a state is final.
func (t *Table[S, E]) Ended(state S) bool { return slices.Contains(t.Final, state) }

// Check reports rules that contradict each other or leave a final state, states that
// cannot be reached, and states that are not final and cannot be left.
func (t *Table[S, E]) Check() error {
	var faults []error
	reached := slices.Clone(t.Initial)
	for i := 0; i < len(reached); i++ {
		state, leaves := reached[i], false
		for _, rule := range t.Rules {
			if !slices.Contains(rule.From, state) {
				continue
			}
			leaves = true
			if to, _ := t.Next(state, rule.On); to != rule.To {
				faults = append(faults, fmt.Errorf("%s on %s leads to both %s and %s", state, rule.On, to, rule.To))
			}
			if !slices.Contains(reached, rule.To) {
				reached = append(reached, rule.To)
			}
		}
		if leaves == t.Ended(state) {
			faults = append(faults, fmt.Errorf("%s must either be final or have a way out", state))
		}
	}
	named := slices.Clone(t.Final)
	for _, rule := range t.Rules {
		named = append(named, rule.From...)
	}
	for _, state := range named {
		if !slices.Contains(reached, state) {
			faults = append(faults, fmt.Errorf("%s cannot be reached", state))
		}
	}
	return errors.Join(faults...)
}

// Mermaid draws the table as a Mermaid state diagram.
func (t *Table[S, E]) Mermaid() string {
	var diagram strings.Builder
	diagram.WriteString("stateDiagram-v2\n")
	for _, state := range t.Initial {
		fmt.Fprintf(&diagram, "    [*] --> %s\n", state)
	}
	for _, rule := range t.Rules {
		for _, from := range rule.From {
			fmt.Fprintf(&diagram, "    %s --> %s: %s\n", from, rule.To, rule.On)
		}
	}
	for _, state := range t.Final {
		fmt.Fprintf(&diagram, "    %s --> [*]\n", state)
	}
	return diagram.String()
}
