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
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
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
