package machine

import (
	"os"
	"strconv"

	"caravan/runtime/heap"
	"caravan/runtime/value"
)

// The fields of Gc.control that mean something.
const (
	controlNurseryWords     = 0
	controlSpaceOverhead    = 2
	controlVerbosity        = 3
	controlStackWords       = 5
	controlCustomMajorRatio = 8
	controlCustomMinorRatio = 9
	controlCustomMinorBytes = 10
	controlFields           = 11
)

func controls() [controlFields]*int {
	return [...]*int{
		controlNurseryWords: &settings.nurseryWords, controlSpaceOverhead: &settings.spaceOverhead,
		controlVerbosity: &settings.verbosity, controlStackWords: &settings.stackWords,
		controlCustomMajorRatio: &settings.customMajorRatio, controlCustomMinorRatio: &settings.customMinorRatio,
		controlCustomMinorBytes: &settings.customMinorBytes,
	}
}

func getControl(d *Domain, _ Value) Value {
	control := d.Filled(controlFields, 0, value.Int(0))
	for field, setting := range controls() {
		if setting != nil {
			control.Init(field, value.Int(*setting))
		}
	}
	return control
}

func setControl(d *Domain, control Value) Value {
	before := settings.nurseryWords
	for field, setting := range controls() {
		if setting != nil {
			*setting = min(max(control.Field(field).Int(), 0), 1<<56)
		}
	}
	settings.spaceOverhead = min(max(settings.spaceOverhead, 1), 1<<20)
	settings.nurseryWords = max(settings.nurseryWords, minNurseryWords)
	if settings.nurseryWords != before {
		settings.fixedNursery = true
		return minorCollection(d, value.Unit)
	}
	return value.Unit
}

func minorCollection(d *Domain, _ Value) Value {
	d.wantsCollection = true
	d.Poll()
	return value.Unit
}

func majorSlice(d *Domain, words Value) Value {
	d.stopped(func() {
		d.collect()
		if major.phase != marking {
			major.start()
		}
		major.mark(max(words.Int(), closingWords))
	})
	d.Poll()
	return value.Int(0)
}

func majorCollection(d *Domain, _ Value) Value {
	d.stopped(func() {
		major.collectAll(d)
		totals.forcedCollections++
	})
	d.Poll()
	return value.Unit
}

// fullMajorCollection also frees what only the finalisers of its first cycle kept alive.
func fullMajorCollection(d *Domain, _ Value) Value {
	d.stopped(func() { major.collectAll(d) })
	if finalising := d.finalisers.due(); d.Poll() && finalising {
		return majorCollection(d, value.Unit)
	}
	d.stopped(func() { totals.forcedCollections++ })
	return value.Unit
}

// compaction moves nothing, but gives the free pages back.
func compaction(d *Domain, _ Value) Value {
	if fullMajorCollection(d, value.Unit); !d.Raising() {
		d.stopped(func() { totals.compactions++ })
		heap.ReleaseFreePages()
	}
	return value.Unit
}

func unboxedMinorWords(d *Domain, _ Value) float64 { return float64(d.minorWords()) }

func boxedMinorWords(d *Domain, _ Value) Value { return d.NewFloat(float64(d.minorWords())) }

func minorFree(d *Domain, _ Value) Value { return value.Int(int(d.alloc-d.low) / 8) }

// withCounts returns a block that starts with the minor, promoted and major words.
func (d *Domain) withCounts(c allocationCounts, rest ...int) Value {
	counts := [...]int{c.minor, c.promoted, c.promoted + c.direct}
	block := d.Alloc(len(counts)+len(rest), 0)
	for i, n := range counts {
		block.Init(i, d.NewFloat(float64(n)))
	}
	for i, n := range rest {
		block.Init(len(counts)+i, value.Int(n))
	}
	return block
}

func (c *allocationCounts) add(d *Domain) {
	c.minor += d.minorWords()
	c.promoted += d.statistics.promoted
	c.direct += d.statistics.direct
}

func counters(d *Domain, _ Value) Value {
	var counts allocationCounts
	counts.add(d)
	return d.withCounts(counts)
}

// programCounts has other domains' allocation as of when they last ran Go.
func programCounts() allocationCounts {
	counts := spawning.retired
	for _, d := range allDomains() {
		counts.add(d)
	}
	return counts
}

// verboseAtExit is the bit of OCAMLRUNPARAM's v that asks for reportStatistics.
const verboseAtExit = 0x400

func reportStatistics() {
	counts := programCounts()
	size, peak := heap.Size()
	var report []byte
	for _, line := range [...]struct {
		name  string
		count int
	}{
		{"allocated_words", counts.minor + counts.direct}, {"minor_words", counts.minor},
		{"promoted_words", counts.promoted}, {"major_words", counts.promoted + counts.direct},
		{"minor_collections", totals.minorCollections}, {"major_collections", totals.majorCollections},
		{"forced_major_collections", totals.forcedCollections}, {"heap_words", int(size / 8)}, {"top_heap_words", int(peak / 8)},
	} {
		report = append(report, line.name+": "+strconv.Itoa(line.count)+"\n"...)
	}
	_, _ = os.Stderr.Write(report) // there is nowhere left to complain
}

// quickStat gives the live counts of the last cycle.
func quickStat(d *Domain, _ Value) Value {
	counts := programCounts()
	size, peak := heap.Size()
	heapWords := max(int(size/8), major.liveWords)
	return d.withCounts(counts, totals.minorCollections, totals.majorCollections, heapWords, 0, major.liveWords,
		major.liveBlocks, heapWords-major.liveWords, 0, 0, 0, totals.compactions, int(peak/8), 0, totals.forcedCollections)
}

func stat(d *Domain, _ Value) Value {
	fullMajorCollection(d, value.Unit)
	return quickStat(d, value.Unit)
}

func memprofUnsupported(d *Domain) Value { return d.Failwith("Gc.Memprof is not supported by Caravan") }
