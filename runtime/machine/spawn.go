package machine

import (
	"runtime"
	"sync"
	"sync/atomic"

	"caravan/runtime/value"
)

// The fields of Domain.Raw.term_sync.
const (
	terminationState = iota
	terminationMutex
	terminationCondition
)

// goThreadsBesideDomains is the room left in GOMAXPROCS for the major worker and the prefaulters.
const goThreadsBesideDomains = 3

var activeDomains atomic.Int32

var spawning struct {
	sync.Mutex
	lastID int
	// retired is what domains that have ended allocated.
	retired allocationCounts
}

func spawnDomain(d *Domain, body, termination Value) Value {
	d.Lock(&spawning.Mutex, &body, &termination)
	defer spawning.Unlock()
	if !hasThreadsFor(int(activeDomains.Load()) + 1) {
		roots := []*Value{&body, &termination}
		mark := d.keep(roots)
		d.stopped(provideThreads)
		d.restore(mark, roots)
	}
	child := idleDomain()
	if child == nil {
		return d.Failwith("failed to allocate domain")
	}
	parallel = true
	spawning.lastID++
	child.id, child.Backtrace = spawning.lastID, d.Backtrace
	child.roots = append(child.roots, termination, body)
	child.active.Store(true)
	activeDomains.Add(1)
	go child.runSpawned()
	return value.Int(child.id)
}

func hasThreadsFor(domains int) bool { return domains+goThreadsBesideDomains <= runtime.GOMAXPROCS(0) }

// provideThreads makes room for at least one more domain. Go cannot take a thread back from generated code, so each
// needs its own. Changing their number stops every goroutine, which is only possible in a pause.
func provideThreads() {
	if domains := int(activeDomains.Load()) + 1; !hasThreadsFor(domains) {
		runtime.GOMAXPROCS(2*domains + goThreadsBesideDomains)
	}
}

func idleDomain() *Domain {
	for _, d := range allDomains() {
		if !d.active.Load() {
			return d
		}
	}
	if domainCount == maxDomains {
		return nil
	}
	return newDomain()
}

func (d *Domain) runSpawned() {
	d.enterWorld()
	body := d.roots[1]
	d.roots = d.roots[:1]
	outcome := d.Call(body, value.Unit)
	if exception := d.Catch(); exception != 0 {
		outcome = d.Block(1, exception)
	} else {
		outcome = d.Block(0, outcome)
	}
	d.Set(d.roots[0], terminationState, d.Block(0, outcome))

	lock := d.roots[0].Field(terminationMutex)
	lockMutex(d, lock)
	// Whoever joins the domain may start another at once, which must find this one retired.
	d.Lock(&spawning.Mutex)
	defer spawning.Unlock()
	broadcastCondition(d, d.roots[0].Field(terminationCondition))
	unlockMutex(d, lock)
	d.retire()
	leaveWorld()
}

// retire makes d free for the next spawn. Its nursery and lists stay, and are collected with everyone else's.
func (d *Domain) retire() {
	spawning.retired.add(d)
	d.statistics = allocationCounts{minor: d.statistics.minor - d.minorWords()}
	d.roots, d.trace, d.traced, d.thread = d.roots[:0], d.trace[:0], value.Unit, 0
	*d.localState() = value.Unit
	d.active.Store(false)
	activeDomains.Add(-1)
}

func domainID(d *Domain, _ Value) Value { return value.Int(d.id) }

func domainIndex(d *Domain, _ Value) Value { return value.Int(d.index) }

func relaxDomain(d *Domain, _ Value) Value {
	pause()
	if atomic.LoadUint32(&d.attention) != 0 {
		d.safepoint()
	}
	return value.Unit
}

func recommendedDomainCount(*Domain, Value) Value {
	return value.Int(min(runtime.NumCPU(), maxDomains))
}

func setLocalState(d *Domain, state Value) Value {
	*d.localState() = state
	return value.Unit
}

func replaceLocalState(d *Domain, expected, state Value) Value {
	if *d.localState() != expected {
		return value.False
	}
	*d.localState() = state
	return value.True
}

// contendedWords gives an atomic two cache lines to itself, wherever the block starts.
const contendedWords = 15

func makeContendedAtomic(d *Domain, v Value) Value {
	block := d.Filled(contendedWords, 0, value.Unit)
	d.Set(block, 0, v)
	return block
}
