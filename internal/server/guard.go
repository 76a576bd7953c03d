package server

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

var (
	errToken  = &apiError{http.StatusUnauthorized, "unauthorized", "send the server's token in the header Authorization: Bearer TOKEN"}
	errOrigin = &apiError{http.StatusForbidden, "forbidden", "a page of another origin may not call this server"}
	errHost   = &apiError{http.StatusForbidden, "forbidden", "a server without a token answers only to localhost and loopback addresses"}

	sameOrigin http.CrossOriginProtection
)

// guard refuses a request that should not be answered.
func (s *Server) guard(r *http.Request, public bool) error {
	switch {
	case public:
	case sameOrigin.Check(r) != nil:
		return errOrigin
	case s.config.Token != "":
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(token), []byte(s.config.Token)) != 1 {
			return errToken
		}
	case !isLoopback(r.Host):
		// A site that points its own name at 127.0.0.1 is the same origin to a browser.
		return errHost
	}
	return nil
}

func isLoopback(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}
