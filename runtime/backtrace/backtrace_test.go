package backtrace

import "testing"

func TestSourceName(t *testing.T) {
	for symbol, want := range map[string]string{
		"Ledger.Rate.convert": "Ledger.Rate.convert",
		"Ledger.Rate#2.f2#13": "Ledger.Rate.f2",
		"Ledger._#3":          "Ledger",
		"Ledger.##":           "Ledger.##",
	} {
		if got := sourceName(symbol); got != want {
			t.Errorf("%s is shown as %s, want %s", symbol, got, want)
		}
	}
}
