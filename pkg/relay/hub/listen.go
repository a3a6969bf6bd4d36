package hub

import (
	"crypto/tls"
	"fmt"
	"net"
	"sync"
	"time"

	"golang.org/x/net/netutil"
)

// mostConnections counts every TCP connection. Further ones wait.
const mostConnections = 4096

// Listen opens the relay's port, with TLS if it is given a certificate.
func Listen(address, certFile, keyFile string) (net.Listener, error) {
	certificate := &certificate{certFile: certFile, keyFile: keyFile}
	if certFile != "" {
		if _, err := certificate.get(nil); err != nil {
			return nil, fmt.Errorf("cannot use the certificate %s with the key %s: %w", certFile, keyFile, err)
		}
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	if listener = netutil.LimitListener(listener, mostConnections); certFile != "" {
		listener = tls.NewListener(listener, &tls.Config{GetCertificate: certificate.get, MinVersion: tls.VersionTLS12})
	}
	return listener, nil
}

// certificate is read again every minute, so that a renewal needs no restart. A faulty one leaves the last in use.
type certificate struct {
	certFile, keyFile string

	mu      sync.Mutex
	current *tls.Certificate
	read    time.Time
}

func (c *certificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.read) > time.Minute {
		c.read = time.Now()
		if next, err := tls.LoadX509KeyPair(c.certFile, c.keyFile); err == nil {
			c.current = &next
		} else if c.current == nil {
			return nil, err
		}
	}
	return c.current, nil
}
