package terminal

import (
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/bobbin-dev/bobbin/api/printable"
)

// Span is text in one colour.
type Span struct {
	Text   string
	Colour Colour
}

// Cell is one field of a table.
type Cell []Span

// Text is a cell without colour.
func Text(text string) Cell { return Painted(text, Plain) }

// Painted is a cell in one colour. An empty one shows a dash, so that every row has every field.
func Painted(text string, colour Colour) Cell {
	if text = printable.Line(text); text == "" {
		return Cell{{"-", Faint}}
	}
	return Cell{{text, colour}}
}

func (c Cell) width() (width int) {
	for _, span := range c {
		width += utf8.RuneCountInString(span.Text)
	}
	return width
}

const barWidth = 20

// BarLegend explains a Bar.
const BarLegend = "█ used  ▓ borrowed  ░ guaranteed and free  · free up to the limit"

// Bar draws use against a guarantee, both given as fractions of a limit. Any use at all shows.
func Bar(used, guaranteed float64) Cell {
	steps := func(part float64) int {
		if part <= 0 {
			return 0
		}
		return min(max(int(math.Round(part*barWidth)), 1), barWidth)
	}
	u, g := steps(used), steps(guaranteed)
	return Cell{
		{strings.Repeat("█", min(u, g)), Cyan},
		{strings.Repeat("▓", max(u-g, 0)), Yellow},
		{strings.Repeat("░", max(g-u, 0)), Cyan},
		{strings.Repeat("·", barWidth-max(u, g)), Faint},
	}
}

// Table lines cells up in columns. Unlike a tabwriter it does not count colour as width.
type Table struct{ rows [][]Cell }

// NewTable starts a table with a row of headings.
func NewTable(headings ...string) *Table {
	row := make([]Cell, len(headings))
	for i, heading := range headings {
		row[i] = Painted(heading, Bold)
	}
	return &Table{rows: [][]Cell{row}}
}

// Add appends a row.
func (t *Table) Add(cells ...Cell) { t.rows = append(t.rows, cells) }

// Write writes the table, in colour if that is wanted on the writer.
func (t *Table) Write(w io.Writer) error {
	_, err := io.WriteString(w, t.Render(Colourful(w)))
	return err
}

// Render returns the table's lines.
func (t *Table) Render(colourful bool) string {
	const gap = 3
	var widths []int
	for _, row := range t.rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], cell.width())
		}
	}
	var out strings.Builder
	for _, row := range t.rows {
		for i, cell := range row {
			for _, span := range cell {
				if colourful && span.Colour != Plain && span.Text != "" {
					span.Text = "\x1b[" + string(span.Colour) + "m" + span.Text + "\x1b[0m"
				}
				out.WriteString(span.Text)
			}
			if i < len(row)-1 {
				out.WriteString(strings.Repeat(" ", widths[i]-cell.width()+gap))
			}
		}
		out.WriteString("\n")
	}
	return out.String()
}

// labelRoom is what a sheet's labels and the gap after them take at most.
const labelRoom = 16

// Sheet is a table of labels and their texts.
type Sheet struct {
	*Table
	width int
}

// NewSheet starts a sheet whose texts wrap at a terminal's width. At zero they do not.
func NewSheet(width int) Sheet { return Sheet{&Table{}, width} }

// Field adds a text, unless it is empty.
func (s Sheet) Field(label, text string, colour Colour) {
	line := ""
	flush := func() {
		if line != "" {
			s.Add(Cell{{printable.Line(label), Bold}}, Painted(line, colour))
		}
		label, line = "", ""
	}
	for word := range strings.FieldsSeq(printable.Line(text)) {
		if line != "" && s.width > 0 && labelRoom+utf8.RuneCountInString(line+word) >= s.width {
			flush()
		}
		line = strings.TrimPrefix(line+" "+word, " ")
	}
	flush()
}

// Fieldf adds a formatted text.
func (s Sheet) Fieldf(label, format string, args ...any) {
	s.Field(label, fmt.Sprintf(format, args...), Plain)
}
