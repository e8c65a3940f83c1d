package main

import (
	"io"
	"strings"
	"testing"
)

func TestBadFlagsAreRefusedBeforeAnythingStarts(t *testing.T) {
	for args, want := range map[string]string{
		"--peer=slurm=true":     `"slurm" is not one of yunikorn, volcano, kueue`,
		"--peer=kueue":          "needs a command",
		"--contestants=volcano": "needs --peer volcano=",
		"--workloads=bust":      `"bust" is not one of burst`,
		"--scale=0":             "must be positive",
	} {
		if err := run(t.Context(), strings.Fields(args), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error saying %q", args, err, want)
		}
	}
}
