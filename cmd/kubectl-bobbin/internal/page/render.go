package page

import (
	"bytes"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

const pageSize = 50

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"age":     view.Age,
	"amounts": view.Amounts,
	"count":   count,
	"lower":   func(value any) string { return strings.ToLower(fmt.Sprint(value)) },
	"percent": func(part float64) string { return strconv.FormatFloat(100*part, 'f', 2, 64) + "%" },
	"part":    func(part, whole int32) float64 { return float64(part) / float64(max(whole, 1)) },
	"plus":    func(a, b int32) int32 { return a + b },
	"link":    link,
}).ParseFS(files, "templates/*.html"))

// count writes a number with its thousands set apart.
func count(number any) string { return message.NewPrinter(language.English).Sprint(number) }

// link is an application's address. Adopted ones need their ID, since their names may repeat.
func link(a *view.Application) string {
	address := "/applications/" + url.PathEscape(a.Namespace) + "/" + url.PathEscape(a.Name)
	if a.Adopted {
		address += "?id=" + url.QueryEscape(a.ID)
	}
	return address
}

// frame is what surrounds every view.
type frame struct {
	Title, Tab, Cluster string
	Operator            view.Operator
	Gaps                []string
}

func (s *site) frame(snapshot *view.Snapshot, tab, title string) frame {
	return frame{Title: title, Tab: tab, Cluster: s.server, Operator: snapshot.Operator, Gaps: snapshot.Gaps}
}

func render[T any](w http.ResponseWriter, status int, name string, data T) {
	var body bytes.Buffer
	if err := templates.ExecuteTemplate(&body, name, data); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // A reader that has left needs no answer.
}

// paged is one page of a list.
type paged[T any] struct {
	Items              []T
	First, Last, Total int
	// Previous and Next are addresses, or empty at the list's ends.
	Previous, Next string
}

// paginate takes the page that a request names. Lists shrink under their readers, so one past the end is the last.
func paginate[T any](items []T, r *http.Request) paged[T] {
	query := r.URL.Query()
	pages := max(1, (len(items)+pageSize-1)/pageSize)
	number, _ := strconv.Atoi(query.Get("page")) // Anything else is the first.
	number = min(max(number, 1), pages)
	start, end := (number-1)*pageSize, min(number*pageSize, len(items))
	p := paged[T]{Items: items[start:end], First: start + 1, Last: end, Total: len(items)}
	address := func(page int) string {
		query.Set("page", strconv.Itoa(page))
		return "?" + query.Encode()
	}
	if number > 1 {
		p.Previous = address(number - 1)
	}
	if number < pages {
		p.Next = address(number + 1)
	}
	return p
}
