package diag

import (
	"slices"
	"strings"
)

// DidYouMean returns a hint naming the candidates nearest to the misspelt name, or "" if none is near.
func DidYouMean(name string, candidates []string) string {
	if choices := Nearest(name, candidates); choices != "" {
		return "Did you mean " + choices + "?"
	}
	return ""
}

// Nearest lists in words the candidates nearest to the misspelt name, or returns "" if none is near.
func Nearest(name string, candidates []string) string {
	best := min(3, max(0, (len(name)-1)/2))
	var nearest []string
	for _, candidate := range candidates {
		if candidate == name || max(len(candidate)-len(name), len(name)-len(candidate)) > best {
			continue
		}
		switch distance := editDistance(name, candidate); {
		case distance < best:
			best, nearest = distance, []string{candidate}
		case distance == best:
			nearest = append(nearest, candidate)
		}
	}
	slices.Sort(nearest)
	return Alternatives(slices.Compact(nearest))
}

// Alternatives lists names as "a, b or c".
func Alternatives(names []string) string {
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " or " + names[last]
	}
	return strings.Join(names, "")
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
// Only the start of very long names is compared, to bound the cost.
func editDistance(a, b string) int {
	const limit = 128
	a, b = a[:min(len(a), limit)], b[:min(len(b), limit)]
	var rows [3][limit + 1]int
	for j := range len(b) + 1 {
		rows[0][j] = j
	}
	for i := 1; i <= len(a); i++ {
		row, above, twoAbove := &rows[i%3], &rows[(i+2)%3], &rows[(i+1)%3]
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := above[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, above[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], twoAbove[j-2]+1)
			}
		}
	}
	return rows[len(a)%3][len(b)]
}
