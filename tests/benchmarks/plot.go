package main

import (
	"fmt"
	"html"
	"math"
	"strings"
)

// The plot's layout, in pixels.
const (
	plotWidth  = 760
	plotLeft   = 240
	plotRight  = 700
	plotTop    = 60
	lineHeight = 22
)

// plot draws the first ratio as bars that start at 1, on a scale of powers of two, so that a loss is as plain as a gain.
func (t table) plot() string {
	lines := t.lines()
	low, high := -1.0, 1.0
	for _, l := range lines {
		power := math.Log2(l.ratios[0])
		low, high = min(low, math.Floor(power)), max(high, math.Ceil(power))
	}
	x := func(power float64) float64 { return plotLeft + (power-low)/(high-low)*(plotRight-plotLeft) }
	bottom := plotTop + lineHeight*len(lines)

	var svg strings.Builder
	element := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	element(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">`, plotWidth, bottom+16)
	element(`<rect width="100%%" height="100%%" fill="white"/>`)
	element(`<text x="16" y="24" font-size="15" font-weight="bold">Caravan's run time: %s</text>`, html.EscapeString(t.ratios[0].name))
	for power := low; power <= high; power++ {
		element(`<path d="M%.1f %dV%d" stroke="#ccc"/>`, x(power), plotTop-4, bottom)
		element(`<text x="%.1f" y="%d" text-anchor="middle" fill="#555">%g×</text>`, x(power), plotTop-10, math.Exp2(power))
	}
	for i, l := range lines {
		y, end := plotTop+lineHeight*i, x(math.Log2(l.ratios[0]))
		colour, weight := "#3b78b5", "normal"
		if l.isMean {
			colour, weight = "#1d3c5b", "bold"
		}
		if l.ratios[0] < 1 {
			colour = "#d1603d"
		}
		element(`<text x="%d" y="%d" text-anchor="end" font-weight="%s">%s</text>`, plotLeft-12, y+15, weight, html.EscapeString(l.name))
		element(`<rect x="%.1f" y="%d" width="%.1f" height="16" fill="%s"/>`, min(end, x(0)), y+3, math.Abs(end-x(0)), colour)
		element(`<text x="%.1f" y="%d" font-weight="%s">%.2f</text>`, max(end, x(0))+6, y+15, weight, l.ratios[0])
	}
	element(`</svg>`)
	return svg.String()
}
