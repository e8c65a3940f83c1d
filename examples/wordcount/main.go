// Wordcount is an example master, with its workers and its clean-up, in one program:
//
//	wordcount master [-input GLOB] [-scratch DIR]
//	wordcount cleanup [-scratch DIR]
//
// The master sizes a map wave and a reduce wave to the room that its queue has, and prints the
// commonest words. It keeps no state of its own, so it carries on after a restart. All its pods
// must see the same scratch directory.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/client"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: wordcount master|map|reduce|cleanup [flags]")
	}
	if err := run(context.Background(), os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, role string, args []string) error {
	flags := flag.NewFlagSet(role, flag.ExitOnError)
	scratch := flags.String("scratch", os.TempDir(), "directory that all pods share")
	input := flags.String("input", "", "files to count, as a glob; by default a text is made up")
	crash := flags.Bool("crash-once", false, "fail the first attempt in the middle of the map wave")
	uid := flags.String("uid", os.Getenv(v1alpha1.EnvApplicationUID), "the application's UID, which the master passes to its workers")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *uid == "" {
		return fmt.Errorf("%s is not set: run this in a pod of an Application", v1alpha1.EnvApplicationUID)
	}

	j := job{scratch: *scratch, dir: filepath.Join(*scratch, "wordcount-"+*uid), input: *input}
	switch role {
	case "master":
		return j.direct(ctx, *crash)
	case "map":
		return work(j.mapPart)
	case "reduce":
		return work(j.reducePart)
	case "cleanup":
		log.Printf("The application ended as %s; removing %s", os.Getenv(v1alpha1.EnvOutcome), j.dir)
		return os.RemoveAll(j.dir)
	}
	return fmt.Errorf("unknown role %q", role)
}

// job is where one run keeps its files.
type job struct {
	scratch, dir, input string
}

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
