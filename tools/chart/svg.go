package main

import (
	"fmt"
	"math"
	"strings"

	"xtcprob/internal/estimate/simulate"
)

// The axes, and the plot's edges in pixels.
const (
	firstDecade, lastDecade = 3, 7
	maxPercent, percentStep = 2.5, 0.5

	width, height            = 760, 420
	left, right, top, bottom = 60, 720, 50, 365
)

type point struct{ keys, percent float64 }

// The methods often agree, so their lines differ in width and dashes as well as colour.
var strokes = [len(simulate.MethodNames)]string{
	`stroke="#0072b2" stroke-width="3"`,
	`stroke="#e69f00" stroke-width="4"`,
	`stroke="#009e73" stroke-width="2"`,
	`stroke="#333333" stroke-width="1.5" stroke-dasharray="5 3"`,
}

func toX(keys float64) float64 {
	return left + (right-left)*(math.Log10(keys)-firstDecade)/(lastDecade-firstDecade)
}

func toY(percent float64) float64 { return bottom - (bottom-top)*percent/maxPercent }

type canvas struct{ strings.Builder }

func (c *canvas) text(x, y float64, anchor, text string) {
	fmt.Fprintf(c, `<text x="%.0f" y="%.0f" text-anchor="%s">%s</text>`+"\n", x, y, anchor, text)
}

// line joins the points, given as x, y, x, y and so on.
func (c *canvas) line(stroke string, coordinates ...float64) {
	points := strings.Trim(fmt.Sprintf("%.1f", coordinates), "[]")
	fmt.Fprintf(c, `<polyline fill="none" stroke-linejoin="round" %s points="%s"/>`+"\n", stroke, points)
}

func (c *canvas) axes() {
	const grid = `stroke="#dddddd"`
	for decade := firstDecade; decade <= lastDecade; decade++ {
		x := toX(math.Pow10(decade))
		c.line(grid, x, top, x, bottom)
		c.text(x, bottom+20, "middle", fmt.Sprintf("1e%d", decade))
	}
	for percent := 0.0; percent <= maxPercent; percent += percentStep {
		y := toY(percent)
		c.line(grid, left, y, right, y)
		c.text(left-8, y+5, "end", fmt.Sprintf("%.1f%%", percent))
	}
	c.text(left, top-20, "start", fmt.Sprintf("RMS error of the count at precision %d (%d KiB)", precision, registers>>10))
	c.text((left+right)/2, bottom+42, "middle", "Distinct keys")
}

func drawChart(curves [len(simulate.MethodNames)][]point) string {
	var c canvas
	fmt.Fprintf(&c, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="14">
<rect width="100%%" height="100%%" fill="white"/>
`, width, height)
	c.axes()
	for m, curve := range curves {
		var coordinates []float64
		for _, p := range curve {
			coordinates = append(coordinates, toX(p.keys), toY(p.percent))
		}
		c.line(strokes[m], coordinates...)

		legendY := float64(top + 18 + 20*m)
		c.line(strokes[m], right-155, legendY, right-125, legendY)
		c.text(right-117, legendY+5, "start", simulate.MethodNames[m])
	}
	return c.String() + "</svg>\n"
}
