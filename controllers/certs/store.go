// Package certs owns the operator's TLS credentials: the directory that the webhook and the
// extender read them from, and the Secret in which the operator issues and rotates its own.
package certs

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const authorityFile = "ca.crt"

// Store is a directory that holds tls.crt, tls.key and ca.crt. They are read at each handshake,
// which is rare because callers keep their connections, so they may appear late and change at any time.
type Store struct {
	Dir string

	// mu keeps a handshake from seeing half of a rotation.
	mu sync.RWMutex
}

// Certificate returns the server's certificate. It suits tls.Config.GetCertificate.
func (s *Store) Certificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	pair, err := tls.LoadX509KeyPair(s.path(corev1.TLSCertKey), s.path(corev1.TLSPrivateKeyKey))
	if err != nil {
		return nil, fmt.Errorf("load serving certificate: %w", err)
	}
	return &pair, nil
}

// Authority returns the authority that clients' certificates must come from.
func (s *Store) Authority() (*x509.CertPool, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	pool, err := cert.NewPool(s.path(authorityFile))
	if err != nil {
		return nil, fmt.Errorf("load certificate authority: %w", err)
	}
	return pool, nil
}

// Reconcile copies the Secret into the directory, all but the authority's key.
func (s *Store) Reconcile(_ context.Context, secret *corev1.Secret) (reconcile.Result, error) {
	if len(secret.Data[corev1.TLSCertKey]) == 0 {
		return reconcile.Result{}, nil // Not issued yet, or emptied to be issued again; what is here serves until then.
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return reconcile.Result{}, errors.Join(
		cert.WriteCert(s.path(authorityFile), secret.Data[authorityFile]),
		keyutil.WriteKey(s.path(corev1.TLSPrivateKeyKey), secret.Data[corev1.TLSPrivateKeyKey]),
		cert.WriteCert(s.path(corev1.TLSCertKey), secret.Data[corev1.TLSCertKey]))
}

func (s *Store) path(name string) string { return filepath.Join(s.Dir, name) }
