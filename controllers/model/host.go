package model

import "time"

// Host holds a model for the procedures that span several requests: Admission.Ask, Launch.Run,
// CheckOverdue, CheckOrphan and a Pass. Each is lent its requests too, so it decides and does no I/O
// of its own. Anything may happen to the model between two calls.
type Host interface {
	Now() time.Time
	// Read runs a function that has the model to itself.
	Read(func(*Model))
	// Update is Read for a function that brings news, and has the ledger plan again.
	Update(func(*Model))
}
