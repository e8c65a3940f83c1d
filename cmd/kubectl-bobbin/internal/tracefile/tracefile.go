// Package tracefile opens the text of a trace.
package tracefile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var gzipMagic = []byte{0x1f, 0x8b}

// Text returns the text of a file, which may be gzipped, without a byte order mark.
func Text(file io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(file)
	text := io.Reader(buffered)
	if start, _ := buffered.Peek(len(gzipMagic)); bytes.Equal(start, gzipMagic) {
		var err error
		if text, err = gzip.NewReader(buffered); err != nil {
			return nil, err
		}
	}
	return transform.NewReader(text, unicode.BOMOverride(transform.Nop)), nil
}
