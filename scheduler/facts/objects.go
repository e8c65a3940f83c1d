package facts

// ObjectKey names an object that claims depend on. A key without a name stands for all of its kind.
type ObjectKey struct{ Kind, Namespace, Name string }

// WriteResult is the API server's final answer to a write that prepares a claim. The zero value says that it was stored.
type WriteResult struct {
	// Outdated says that the object had changed or gone, which the watch will show.
	Outdated bool
	// Refusal is why the write was refused.
	Refusal string
}
