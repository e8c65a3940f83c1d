// Package page serves the read-only web page. Every view is rendered here, by html/template,
// which keeps users' text as text; the script only fetches the view again and patches in
// what differs. Lists are searched and paged on this side, so a view's size is bounded.
package page

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/procfs"

	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/cluster"
)

//go:embed static templates
var files embed.FS

// policy allows the page's own script, style and icon, and nothing inline or from elsewhere.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Serve serves the page until the context ends. It names the API server in its header.
func Serve(ctx context.Context, listener net.Listener, source *cluster.Live, server string, access Access) error {
	web := &http.Server{Handler: Handler(source, server, access), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = web.Close() })() // Nothing is lost with a connection.
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Handler answers requests for the page.
func Handler(source *cluster.Live, server string, access Access) http.Handler {
	s := &site{source: source, server: server}
	routes := http.NewServeMux()
	routes.Handle("GET /static/{file}", http.FileServerFS(files))
	routes.HandleFunc("GET /{$}", s.queue)
	routes.HandleFunc("GET /queues/{queue}", s.queue)
	routes.HandleFunc("GET /applications", s.applications)
	routes.HandleFunc("GET /applications/{namespace}/{name}", s.application)
	routes.HandleFunc("GET /nodes", s.nodes)
	routes.HandleFunc("GET /", func(w http.ResponseWriter, _ *http.Request) {
		s.missing(w, source.Snapshot(), "There is no such page.")
	})
	return guard(routes, access)
}

// guard refuses a name that some other site has pointed at this machine, which would let that
// site read the cluster. Any port is good, so that the page works through a tunnel. It also refuses whomever access does not admit.
func guard(next http.Handler, access Access) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cache-Control", "no-store")
		host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
		if !slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, host) {
			http.Error(w, "This page is served only as localhost or 127.0.0.1.", http.StatusForbidden)
			return
		}
		if !access.admit(w, r) {
			http.Error(w, "Open the address with the token that kubectl bobbin ui printed.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

const tokenName = "token"

// Access keeps the page from the machine's other users, since it shows whatever the credentials of the user who
// started it can read. It admits that user's own connections, where the system says whose they are, and holders of a token.
type Access struct {
	// UID is the user whose connections need no token.
	UID   int
	Token string
}

// NewAccess admits the current user, and holders of a new token.
func NewAccess() Access { return Access{UID: os.Geteuid(), Token: rand.Text()} }

// Query returns what must follow the page's address for someone who needs the token.
func (a Access) Query() string { return "?" + tokenName + "=" + a.Token }

// KnowsOwners reports whether the system says whose sockets are, judging by the listener's own.
func (a Access) KnowsOwners(listener net.Listener) bool {
	return ownsSocket(a.UID, listener.Addr().(*net.TCPAddr).AddrPort(), netip.AddrPortFrom(netip.IPv4Unspecified(), 0))
}

// admit reports whether a request may be answered. A token in the address is kept in a cookie, for the links that follow.
func (a Access) admit(w http.ResponseWriter, r *http.Request) bool {
	server := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr).AddrPort()
	// Browsers share cookies among ports, so each page has a name of its own.
	_, port, _ := net.SplitHostPort(server.String())
	cookieName := "bobbin-" + port
	if a.isToken(r.URL.Query().Get(tokenName)) {
		http.SetCookie(w, &http.Cookie{Name: cookieName, Value: a.Token, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
		return true
	}
	if cookie, err := r.Cookie(cookieName); err == nil && a.isToken(cookie.Value) {
		return true
	}
	caller, err := netip.ParseAddrPort(r.RemoteAddr)
	return err == nil && ownsSocket(a.UID, caller, server)
}

func (a Access) isToken(text string) bool {
	return subtle.ConstantTimeCompare([]byte(text), []byte(a.Token)) == 1
}

// ownsSocket reports whether a user has the TCP socket with these two ends open.
// Only Linux can tell, so elsewhere everyone needs the token.
func ownsSocket(uid int, local, remote netip.AddrPort) bool {
	proc, err := procfs.NewDefaultFS()
	if err != nil || runtime.GOOS != "linux" {
		return false
	}
	is := func(end netip.AddrPort, address net.IP, port uint64) bool {
		return port == uint64(end.Port()) && address.Equal(end.Addr().AsSlice())
	}
	// An IPv6 socket can reach an IPv4 address too.
	for _, table := range []func() (procfs.NetTCP, error){proc.NetTCP, proc.NetTCP6} { //nolint:staticcheck // Its replacement is a netlink client, which is much code for one look-up.
		sockets, _ := table() // A table that cannot be read shows no owner.
		for _, socket := range sockets {
			// A closed socket has no inode, and shows as root's.
			if is(local, socket.LocalAddr, socket.LocalPort) && is(remote, socket.RemAddr, socket.RemPort) && socket.Inode != 0 {
				return socket.UID == uint64(uid)
			}
		}
	}
	return false
}
