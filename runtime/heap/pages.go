package heap

import (
	"math/bits"
	"sync/atomic"

	"caravan/runtime/memory"
)

const (
	// smallPagedBytes of the heap come without huge pages, which a short program would only pay to clear.
	smallPagedBytes = 512 << 10
	// firstAddress puts the end of those on a boundary at which the marks, too, start a huge page.
	hugeAddress  = memory.MajorBase + markChunkCovers
	firstAddress = hugeAddress - smallPagedBytes
	// markChunkCovers is how much heap one huge page of marks describes.
	markChunkCovers = memory.HugePageBytes << granuleShift

	hintedSizes = 32
	// The heap is made ready this far beyond what has been used, less while it is small and more once it is huge.
	aheadPages = 8 << 20 / memory.PageBytes
)

// pageMap hands out runs of pages, lowest address first.
type pageMap struct {
	free []uint64 // one bit a page
	// searchFrom[n-1] is a page below which no n free pages start.
	searchFrom  [hintedSizes]int
	marksEnd    uintptr // marks are mapped for the heap below this
	taken, peak atomic.Int64
	// The pages from touched on have never been used or prefaulted.
	touched    int
	prefaulter memory.Prefaulter
	// growsSmall says that the program has had to wait for slow huge pages, and is better off with small ones.
	growsSmall bool
}

func pagesFor(words int) int { return (8*(words+1) + memory.PageBytes - 1) / memory.PageBytes }

func pageAddress(page int) uintptr { return firstAddress + uintptr(page)*memory.PageBytes }

func pageOf(address uintptr) int { return int((address - firstAddress) / memory.PageBytes) }

func (m *pageMap) count() int { return 64 * len(m.free) }

func (m *pageMap) inUse(address uintptr) bool {
	page := pageOf(address)
	return address >= firstAddress && page < m.count() && m.free[page/64]>>(page%64)&1 == 0
}

// next returns the first page in [from, limit) that is free, or taken if invert is all ones. Otherwise it returns limit.
func (m *pageMap) next(from, limit int, invert uint64) int {
	for from < limit {
		if word := (m.free[from/64] ^ invert) >> (from % 64); word != 0 {
			return min(from+bits.TrailingZeros64(word), limit)
		}
		from = from&^63 + 64
	}
	return limit
}

// find returns the first of count free pages, or -1.
func (m *pageMap) find(count int) int {
	hint := &m.searchFrom[min(count, hintedSizes)-1]
	hinted := false
	for page := *hint; ; {
		page = m.next(page, m.count(), 0)
		end := m.next(page, min(page+count, m.count()), ^uint64(0))
		if !hinted {
			*hint, hinted = page, end-page >= hintedSizes
		}
		if end-page == count {
			return page
		}
		if end == m.count() {
			return -1
		}
		page = end
	}
}

// take returns the address of count pages, or 0 if none are free.
func (m *pageMap) take(count int) uintptr {
	page := m.find(count)
	if page < 0 {
		return 0
	}
	m.flip(page, count)
	if taken := m.taken.Add(int64(count)); taken > m.peak.Load() {
		m.peak.Store(taken)
	}
	if Prefaulting {
		m.prefault(page + count)
	}
	return pageAddress(page)
}

// prefault keeps ahead of a heap that is growing past the page used.
func (m *pageMap) prefault(used int) {
	m.growsSmall = m.growsSmall || used > m.touched-aheadPages/2 && m.prefaulter.Busy() && m.prefaulter.IsSlow()
	m.touched = max(m.touched, used)
	ahead := max(min(used/2, aheadPages), used/32)
	if m.touched >= used+ahead || m.prefaulter.Busy() {
		return
	}
	from := pageAddress(m.touched)
	to := memory.RoundUp(pageAddress(used+ahead), memory.HugePageBytes)
	if missing := pageOf(to) - m.count(); missing > 0 && !m.grow(missing+4*ahead) {
		return
	}
	m.touched = pageOf(to)
	m.prefaulter.Start(memory.Slice[byte](from, int(to-from)),
		memory.Slice[byte](memory.Address(markOf(from)), int(to-from)>>granuleShift))
}

func (m *pageMap) give(s span) {
	page := pageOf(s.start)
	m.flip(page, int(s.pages))
	m.taken.Add(-int64(s.pages))
	for size := range m.searchFrom {
		m.searchFrom[size] = min(m.searchFrom[size], max(page-size, 0))
	}
}

func (m *pageMap) flip(page, count int) {
	for count > 0 {
		n := min(count, 64-page%64)
		m.free[page/64] ^= ^uint64(0) >> (64 - n) << (page % 64)
		page, count = page+n, count-n
	}
}

// grow maps at least count more pages.
func (m *pageMap) grow(count int) bool {
	start := pageAddress(m.count())
	end := memory.RoundUp(start+uintptr(count)*memory.PageBytes, memory.HugePageBytes)
	if end > memory.MajorBase+memory.MajorBytes || !memory.MapAt(start, end-start) {
		return false
	}
	if !m.mapMarks(end) {
		memory.Unmap(start, end-start)
		return false
	}
	if huge := max(start, hugeAddress); huge < end && !m.growsSmall {
		memory.PreferHugePages(huge, end-huge)
	}
	for m.count() < pageOf(end) {
		m.free = append(m.free, ^uint64(0))
	}
	return true
}

func (m *pageMap) mapMarks(heapEnd uintptr) bool {
	from, to := max(m.marksEnd, memory.MajorBase), memory.RoundUp(heapEnd, markChunkCovers)
	if from >= to {
		return true
	}
	start, size := memory.Address(markOf(from)), (to-from)>>granuleShift
	if !memory.MapAt(start, size) {
		return false
	}
	if from >= hugeAddress {
		memory.PreferHugePages(start, size)
	}
	m.marksEnd = to
	return true
}

func (m *pageMap) release() {
	for page := m.next(0, m.count(), 0); page < m.count(); {
		end := m.next(page, m.count(), ^uint64(0))
		memory.Release(pageAddress(page), uintptr(end-page)*memory.PageBytes)
		page = m.next(end, m.count(), 0)
	}
}
