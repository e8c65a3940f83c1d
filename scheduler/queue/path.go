package queue

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"strings"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// MaxPathLength is the longest name of a queue, which has to fit in a label's value.
const MaxPathLength = 63

// ValidatePath says why a name cannot be a queue's.
func ValidatePath(name string) error {
	if len(name) > MaxPathLength {
		return fmt.Errorf("%.80q is longer than %d characters", name, MaxPathLength)
	}
	if name != v1alpha1.RootQueue && !strings.HasPrefix(name, v1alpha1.RootQueue+".") {
		return fmt.Errorf("%q is not a path from root, such as root.eng.ml", name)
	}
	for segment := range strings.SplitSeq(name, ".") {
		if !isSegment(segment) {
			return fmt.Errorf("each part of %q must be lower-case letters and digits, with dashes only between them", name)
		}
	}
	return nil
}

func isSegment(text string) bool {
	return text != "" && text[0] != '-' && text[len(text)-1] != '-' &&
		!strings.ContainsFunc(text, func(r rune) bool { return r != '-' && isSeparator(r) })
}

func isSeparator(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }

// parentOf returns the empty string for root.
func parentOf(name string) string { return name[:max(strings.LastIndexByte(name, '.'), 0)] }

const (
	// hashMark is in every hashed segment and in no other, so that no text can pose as another's hash.
	hashMark   = "--"
	hashLength = 10
)

// Segment makes any text into one part of a path. A text that is such a part already, fits in
// room and has no double dash stays as it is. Any other gets a hash, as Ann@Example.com becomes
// ann-example-com--<hash>, so different texts do not share a queue. That takes 13 characters
// at the least, whatever the room.
func Segment(text string, room int) string {
	if isSegment(text) && len(text) <= room && !strings.Contains(text, hashMark) {
		return text
	}
	stem := strings.Join(strings.FieldsFunc(strings.ToLower(text), isSeparator), "-")
	if stem == "" {
		stem = "x"
	}
	stem = stem[:min(len(stem), max(room-len(hashMark)-hashLength, 1))]
	sum := sha256.Sum256([]byte(text))
	return strings.TrimRight(stem, "-") + hashMark + strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:hashLength])
}
