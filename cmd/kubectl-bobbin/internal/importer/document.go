package importer

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// element is an XML element, without namespaces, comments or processing instructions.
type element struct {
	name       string
	attributes []xml.Attr
	text       []byte
	children   []*element
}

func (e *element) attribute(name string) string {
	for _, attribute := range e.attributes {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

// last returns the child of that name that counts, which in Hadoop is the last.
func (e *element) last(name string) *element {
	for i := len(e.children) - 1; i >= 0; i-- {
		if e.children[i].name == name {
			return e.children[i]
		}
	}
	return nil
}

// content is the element's text. A child element shows as its tag, for errors to quote.
func (e *element) content() string {
	if len(e.children) > 0 {
		return "<" + e.children[0].name + ">"
	}
	return string(e.text)
}

// readDocument returns the top element of an XML file.
func readDocument(file io.Reader) (*element, error) {
	limited := &io.LimitedReader{R: file, N: maxFileBytes + 1}
	decoder := xml.NewDecoder(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	decoder.CharsetReader = func(label string, text io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return text, nil // Already decoded by its byte-order mark.
		}
		return charset.NewReaderLabel(label, text)
	}
	top, err := readElements(decoder)
	if limited.N == 0 {
		return nil, fmt.Errorf("the file is larger than %d MiB", maxFileBytes>>20)
	}
	return top, err
}

func readElements(decoder *xml.Decoder) (*element, error) {
	document := &element{}
	open, count := []*element{document}, 0
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		current := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			if len(open) > maxElementDepth {
				line, _ := decoder.InputPos()
				return nil, fmt.Errorf("line %d: elements are nested more than %d deep", line, maxElementDepth)
			}
			if count++; count > maxElements {
				return nil, fmt.Errorf("there are more than %d elements", maxElements)
			}
			child := &element{name: token.Name.Local, attributes: token.Attr}
			current.children = append(current.children, child)
			open = append(open, child)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			current.text = append(current.text, token...)
		}
	}
	if len(document.children) != 1 {
		return nil, fmt.Errorf("an XML file has one top element, and this has %d", len(document.children))
	}
	return document.children[0], nil
}
