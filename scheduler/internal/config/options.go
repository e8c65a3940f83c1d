// Package config holds the scheduler's settings.
package config

import "time"

// Options holds the scheduler's timers and bounds.
type Options struct {
	// NodeLostAfter is how long a node may be unreachable, or a pod outstay its grace
	// period, before the containers concerned are given up for lost.
	NodeLostAfter time.Duration
	// ExpireAfter is how long a pod may wait for its node to take it before its ask returns.
	ExpireAfter time.Duration
	// GangTimeout is how long a gang may take to reach its nodes whole before it is rolled back.
	GangTimeout time.Duration
	// ConfirmAfter is how long a launch may go unseen, or a pod unexplained, before it is checked.
	ConfirmAfter time.Duration
	// SurfaceAfter is how long within-quota demand waits before autoscalers are shown it.
	SurfaceAfter time.Duration
	// MaxSurfaced bounds the pods made for autoscalers to see, though a gang is always shown whole. Zero makes none.
	MaxSurfaced int
	// IdleQueueAfter is how long a leaf that was made on demand outlasts its last application.
	IdleQueueAfter time.Duration
	// KeepFinishedPerApp and KeepFinished bound the stopped pods that stay for their logs.
	KeepFinishedPerApp int
	KeepFinished       int
	// KeepAllUntil suspends those bounds while an earlier leader's writes may still land.
	KeepAllUntil time.Time
}

// PrepareTimeout is how long a node is held for a pod whose claims are being prepared. It ends well before its gang would be rolled back.
func (o *Options) PrepareTimeout() time.Duration { return min(o.ExpireAfter, o.GangTimeout) / 2 }
