package simulate

import (
	"fmt"
	"hash/crc64"
	"math/rand/v2"
	"strings"
	"time"
)

// The annotations that say when work arrives and how long it runs.
const (
	annotationDuration = "simulate.bobbin.dev/duration"
	annotationArrival  = "simulate.bobbin.dev/arrival"
)

// longestTime keeps every sum of times far from overflowing.
const longestTime = 10 * 365 * 24 * time.Hour

// span is a time, or a range that each container draws its own from.
type span struct{ least, most time.Duration }

// parseSpan reads "10m" or "1m-1h".
func parseSpan(text string) (span, error) {
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	least, errLeast := time.ParseDuration(strings.TrimSpace(from))
	most, errMost := time.ParseDuration(strings.TrimSpace(to))
	if errLeast != nil || errMost != nil || most < least || most > longestTime {
		return span{}, fmt.Errorf("expected a time such as 90s or a range such as 1m-1h, of at most ten years, and found %q", text)
	}
	return span{least, most}, nil
}

var checksum = crc64.MakeTable(crc64.ISO)

// series picks, for each index, a whole number of seconds into the range. The picks depend
// on the identity alone, so a container runs equally long under every configuration.
func (s span) series(identity string) func(index int32) time.Duration {
	seed, choices := crc64.Checksum([]byte(identity), checksum), uint64((s.most-s.least)/time.Second+1)
	return func(index int32) time.Duration {
		return s.least + time.Duration(rand.NewPCG(seed, uint64(index)).Uint64()%choices)*time.Second
	}
}

func (s span) draw(identity string) time.Duration { return s.series(identity)(0) }

// annotated reads a time from annotations, if they state one that can be read.
func annotated(annotations map[string]string, key string) (span, bool) {
	text, stated := annotations[key]
	if !stated {
		return span{}, false
	}
	s, err := parseSpan(text)
	return s, err == nil
}

func checkTimes(annotations map[string]string) error {
	for _, key := range []string{annotationDuration, annotationArrival} {
		if text, stated := annotations[key]; stated {
			if _, err := parseSpan(text); err != nil {
				return fmt.Errorf("%s: %w", key, err)
			}
		}
	}
	return nil
}
