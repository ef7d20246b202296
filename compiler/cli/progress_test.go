package cli

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressGivesWayToMessages(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		line := &progressLine{terminal: &terminal}
		line.update(0, 2, "src/a.ml")
		line.draw()
		line.update(1, 2, "src/b.ml")
		time.Sleep(progressInterval * 3 / 2)
		fmt.Fprint(line, "Warning")
		time.Sleep(progressInterval * 3)
		line.end()
		if got, want := terminal.String(), clearLine+"[0/2] a.ml"+clearLine+"[1/2] b.ml"+clearLine+"Warning"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
