package harness

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// Footprint is what an operator holds on to.
type Footprint struct {
	// HeapMiB is the live heap, after garbage collection.
	HeapMiB    float64
	Goroutines int
}

func (f Footprint) String() string {
	return fmt.Sprintf("%.1f MiB of heap and %d goroutines", f.HeapMiB, f.Goroutines)
}

// Footprint measures the operator whose --pprof-bind-address is given.
func (w *World) Footprint(address string) (f Footprint) {
	w.T.Helper()
	read := func(profile, label string) (figure int) {
		response, err := http.Get("http://" + address + "/debug/pprof/" + profile + "?debug=1&gc=1")
		w.Must(err)
		defer response.Body.Close()
		text, readErr := io.ReadAll(response.Body)
		_, rest, _ := strings.Cut(string(text), label)
		_, scanErr := fmt.Sscan(rest, &figure)
		w.Must(errors.Join(readErr, scanErr))
		return figure
	}
	read("heap", "# HeapAlloc =") // It takes two collections to empty a sync.Pool.
	return Footprint{HeapMiB: float64(read("heap", "# HeapAlloc =")) / (1 << 20), Goroutines: read("goroutine", "total")}
}
