// Package terminal writes for people at a terminal: tables, bars and colour. All
// text goes through package printable, so nothing that a user wrote can drive the terminal.
package terminal

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/yaml"

	"github.com/bobbin-dev/bobbin/api/printable"
)

// Linef writes one cleaned line.
func Linef(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, printable.Line(fmt.Sprintf(format, args...)))
}

// Size returns the columns and rows of a terminal, and false for any other writer.
func Size(w io.Writer) (width, height int, ok bool) {
	file, isFile := w.(*os.File)
	if !isFile {
		return 0, 0, false
	}
	width, height, err := term.GetSize(int(file.Fd()))
	if err == nil && width == 0 {
		width, height = 80, 24 // A serial line or a bare pseudo-terminal has no size.
	}
	return width, height, err == nil
}

// Colourful reports whether colour is wanted on a writer.
func Colourful(w io.Writer) bool {
	_, _, ok := Size(w)
	return ok && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// Colour is a terminal's code for a colour or a weight.
type Colour string

// The colours.
const (
	Plain  Colour = ""
	Bold   Colour = "1"
	Faint  Colour = "2"
	Red    Colour = "31"
	Green  Colour = "32"
	Yellow Colour = "33"
	Cyan   Colour = "36"
)

// Redraw fills a terminal with as many lines of a new frame as fit, at every interval
// until the context ends. It leaves the terminal as it was found.
func Redraw(ctx context.Context, out io.Writer, interval time.Duration, frame func() string) {
	fmt.Fprint(out, "\x1b[?1049h\x1b[?25l\x1b[?7l") // The alternate screen, with no cursor and no wrapping.
	defer fmt.Fprint(out, "\x1b[?7h\x1b[?25h\x1b[?1049l")
	wait.UntilWithContext(ctx, func(context.Context) {
		lines := strings.Split(frame(), "\n")
		_, height, _ := Size(out)
		fmt.Fprint(out, "\x1b[H"+strings.Join(lines[:min(len(lines), height)], "\x1b[K\n")+"\x1b[J")
	}, interval)
}

// Encode writes a value as JSON if the format is "json", and otherwise as YAML.
func Encode[T any](w io.Writer, format string, value T) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	// JSON lets some controls stand as they are. Escaped, they mean the same and do nothing.
	var text bytes.Buffer
	for _, r := range string(data) + "\n" {
		if r >= '\x7f' && printable.Unsafe(r) {
			fmt.Fprintf(&text, `\u%04x`, r)
		} else {
			text.WriteRune(r)
		}
	}
	if data = text.Bytes(); format != "json" {
		if data, err = yaml.JSONToYAML(data); err != nil {
			return err
		}
	}
	_, err = w.Write(data)
	return err
}
