// Command mix prints two days of a shared cluster's work, for kubectl bobbin simulate --nodes 50:cpu=16.
package main

import (
	"flag"
	"fmt"
	"time"

	"github.com/bobbin-dev/bobbin/hack/mix"
)

func main() {
	seed := flag.Uint64("seed", 1, "Chooses the work")
	flag.Parse()
	fmt.Print(mix.Manifests(*seed, 48*time.Hour))
}
