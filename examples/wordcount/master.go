package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/client"
)

const maxReducers = 4

// direct is the master. Every step may be repeated: asking again under the same
// name takes over what an earlier attempt began, finished containers included.
func (j job) direct(ctx context.Context, crashOnce bool) error {
	master, err := client.InPod()
	if err != nil {
		return err
	}
	files, err := j.prepare()
	if err != nil {
		return err
	}
	log.Printf("Attempt %d counts the words of %d files", master.Application.Attempt, len(files))

	mappers, err := j.wave(ctx, master, "map", int32(len(files)))
	if err != nil {
		return err
	}
	if crashOnce && master.Application.Attempt == 1 {
		if _, err := mappers.Until(ctx, func(s *client.Status) bool { return s.Running+s.Succeeded > 0 }); err != nil {
			return err
		}
		return errors.New("crashing, as -crash-once asks; the mappers run on")
	}
	if _, err := mappers.Wait(ctx); err != nil {
		return err
	}

	reducers, err := j.wave(ctx, master, "reduce", maxReducers)
	if err != nil {
		return err
	}
	if _, err := reducers.Wait(ctx); err != nil {
		return err
	}
	return j.report()
}

// wave starts as many workers of a role as there is room for, but at least one and at most the given number.
func (j job) wave(ctx context.Context, master *client.Master, role string, most int32) (*client.Allocation, error) {
	// An ask for no containers is answered with their size and the headroom.
	wave, err := master.Ask(ctx, role, v1alpha1.ContainerAllocationSpec{
		Request:   "workers",
		Overrides: v1alpha1.Overrides{Args: []string{role, "-scratch", j.scratch, "-uid", string(master.Application.UID), "-input", j.input}},
	})
	if err != nil {
		return nil, err
	}
	status, err := wave.Until(ctx, func(s *client.Status) bool { return s.Size != nil })
	if err != nil {
		return nil, err
	}
	return wave, wave.Edit(ctx, func(spec *v1alpha1.ContainerAllocationSpec) error {
		if spec.Count > 0 {
			log.Printf("Took over the %s wave of %d, of which %d had finished", role, spec.Count, status.Succeeded)
			return nil
		}
		spec.Count = min(max(client.Room(status), 1), most)
		log.Printf("There is room for %d workers; the %s wave has %d", client.Room(status), role, spec.Count)
		return nil
	})
}

func (j job) report() error {
	total, err := j.merge("reduce", func(string) bool { return true })
	if err != nil {
		return err
	}
	words := slices.SortedFunc(maps.Keys(total), func(a, b string) int { return cmp.Or(total[b]-total[a], cmp.Compare(a, b)) })
	sum := 0
	for _, n := range total {
		sum += n
	}
	fmt.Printf("%d words, %d distinct. The commonest:\n", sum, len(words))
	for _, word := range words[:min(len(words), 5)] {
		fmt.Printf("%10d %s\n", total[word], word)
	}
	return nil
}
