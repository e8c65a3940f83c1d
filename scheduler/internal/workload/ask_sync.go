package workload

// sync works out all that follows from the ask's facts and its containers.
func (a *Ask) sync() {
	if a.existence == known && !a.recovered {
		a.recovered, a.pastMaster = true, len(a.containers) > 0 || a.indexes.Begun()
		loseVanished(a)
		a.store.listener.ExitsRecovered(a.app, a.fact.StoredExits)
	}
	if a.recheck {
		a.recheck = false
		for _, c := range a.containers.all() {
			a.dirty.Add(c)
		}
	}
	for c := range a.dirty.Drain() {
		if c.Ended() {
			c.dispose()
		} else if unwanted(c) {
			c.Release()
		}
	}
	if !a.sized {
		a.resize()
	}
	a.hold.sync()
	a.followMaster()
	if a.Gated() {
		a.createGatedPods()
	}
	if a.gang == nil {
		a.launches.checkNodes()
	}
	if a.syncDemand(); a.gang == nil {
		a.launches.bindCreated()
	}
	if a.demand.ready > 0 || a.Open() && a.sizing.Claims.Problem() != "" {
		a.DropUnusableCleanupHold()
	}
	change := a.change
	a.change = AskChange{}
	a.store.listener.AskSynced(a, change)

	if !a.orphaned() {
		a.store.clock.Stop(&a.orphanTimer)
	} else if !a.orphanTimer.Running() {
		a.store.clock.Start(&a.orphanTimer, a.store.clock.Now().Add(a.store.options.ConfirmAfter), a.reportOrphan)
	}
	if a.existence != known && len(a.containers) == 0 && a.demand.ready == 0 {
		a.forget()
	}
}

// followMaster lets the asks that wait for their application's master go on, once it has been granted.
func (a *Ask) followMaster() {
	app := a.app
	if app.activeMasters > 0 || app.fact.ExternalMaster && app.started {
		a.pastMaster = true
		for waiting := range app.afterMaster.Drain() {
			waiting.markDirty()
		}
	} else if a.existence == known && a.fact.AfterMaster && !a.pastMaster {
		app.afterMaster.Add(a)
	}
}

// orphaned reports whether the ask has pods, and nothing has been said of it or of its application.
func (a *Ask) orphaned() bool {
	return len(a.containers) > 0 && a.app.existence != removed && (a.app.existence == unknown || a.existence == unknown)
}

func (a *Ask) reportOrphan() {
	if a.markDirty(); !a.orphaned() {
		return
	}
	for _, c := range a.containers.all() {
		if c.Pod() != nil && (a.app.existence != known || !c.Stopped()) {
			a.store.plan.Orphans = append(a.store.plan.Orphans, *c.Pod())
			return
		}
	}
	// Only finished pods are left of an ask that no longer exists. They stay with their application.
	if a.app.existence == known {
		a.store.RemoveAsk(a.fact.ID)
	}
}

func (a *Ask) forget() {
	s := a.store
	a.withdraw()
	a.sizing.Release()
	a.locality.Reset(s.clock)
	s.clock.Stop(&a.launches.backoff.Timer)
	a.forgetSetbacks()
	s.clock.Stop(&a.orphanTimer)
	s.clock.Stop(&a.overtaken)
	for _, t := range a.backoffs {
		s.clock.Stop(t)
	}
	if s.asks[a.fact.ID] == a {
		delete(s.asks, a.fact.ID)
	}
	if a.IsExternalMaster() {
		a.app.externalMaster = nil
	}
	a.app.removeAsk(a)
	a.app.forgetIfDone()
}
