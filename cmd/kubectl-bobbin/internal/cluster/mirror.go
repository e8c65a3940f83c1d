package cluster

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// mirror is a reflector's store that keeps only what is shown of each object.
type mirror[T client.Object, V any] struct {
	what     string
	describe func(T) V
	// changes is shared by the mirrors of one Live.
	changes *atomic.Int64
	// answered is closed after the first list, whatever came of it.
	answered chan struct{}
	answer   func()

	mu    sync.Mutex
	items map[client.ObjectKey]V
	// narrowed says that only one namespace is mirrored, and fault why the items may be out of date.
	narrowed string
	fault    error
}

func newMirror[T client.Object, V any](what string, changes *atomic.Int64, describe func(T) V) *mirror[T, V] {
	m := &mirror[T, V]{what: what, describe: describe, changes: changes, answered: make(chan struct{}), items: map[client.ObjectKey]V{}}
	m.answer = sync.OnceFunc(func() { close(m.answered) })
	return m
}

// run mirrors a namespace until the context ends. If that is forbidden it mirrors the fallback.
func (m *mirror[T, V]) run(ctx context.Context, namespace, fallback string, open func(namespace string) *cache.ListWatch) {
	source := open(namespace)
	noting := &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			list, err := source.ListWithContext(ctx, options)
			if apierrors.IsForbidden(err) && namespace != fallback {
				namespace, source = fallback, open(fallback)
				m.edit(func() { m.narrowed = fallback })
				list, err = source.ListWithContext(ctx, options)
			}
			if err != nil {
				m.edit(func() { m.fault = listed(m.what, err) })
				m.answer()
			}
			return list, err
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			watcher, err := source.WatchWithContext(ctx, options)
			m.edit(func() {
				if m.fault = nil; err != nil {
					m.fault = fmt.Errorf("watch %s: %w", m.what, err)
				}
			})
			return watcher, err
		},
	}
	var example T
	cache.NewReflector(cache.ToListWatcherWithWatchListSemantics(noting, plainLists{}), example, m, 0).RunWithContext(ctx)
}

// plainLists makes a reflector start from a list, which is several times faster than an event for each object.
type plainLists struct{}

func (plainLists) IsWatchListSemanticsUnSupported() bool { return true }

func (m *mirror[T, V]) edit(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
	m.changes.Add(1)
}

// wait waits for the first list, and returns what is wrong with the mirror now.
func (m *mirror[T, V]) wait(ctx context.Context) error {
	select {
	case <-m.answered:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.fault
}

// read returns the items, and adds to gaps what they lack.
func (m *mirror[T, V]) read(gaps *[]string) []V {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case apierrors.IsForbidden(m.fault) && len(m.items) == 0:
		*gaps = append(*gaps, forbidden(m.what))
	case m.fault != nil:
		*gaps = append(*gaps, fmt.Sprintf("The %s may be out of date: %v.", m.what, m.fault))
	case m.narrowed != "":
		*gaps = append(*gaps, narrowed(m.what, m.narrowed))
	}
	return slices.AppendSeq(make([]V, 0, len(m.items)), maps.Values(m.items))
}

func (m *mirror[T, V]) Add(object any) error {
	key, item := client.ObjectKeyFromObject(object.(T)), m.describe(object.(T))
	m.edit(func() { m.items[key] = item })
	return nil
}

func (m *mirror[T, V]) Update(object any) error { return m.Add(object) }

func (m *mirror[T, V]) Delete(object any) error {
	m.edit(func() { delete(m.items, client.ObjectKeyFromObject(object.(T))) })
	return nil
}

func (m *mirror[T, V]) Replace(objects []any, _ string) error {
	items := make(map[client.ObjectKey]V, len(objects))
	for _, object := range objects {
		items[client.ObjectKeyFromObject(object.(T))] = m.describe(object.(T))
	}
	m.edit(func() { m.items, m.fault = items, nil })
	m.answer()
	return nil
}

func (m *mirror[T, V]) Resync() error { return nil }
