package machine

import "testing"

func TestRunParameters(t *testing.T) {
	for parameters, want := range map[string]runtimeSettings{
		"":                   {},
		"b":                  {backtrace: true},
		"b=1,b=0":            {},
		"s=4M,o=200":         {nurseryWords: 4 << 20, fixedNursery: true, spaceOverhead: 200},
		"s=1":                {nurseryWords: minNurseryWords, fixedNursery: true},
		"v=0x400,,l=10k,?=3": {verbosity: 0x400, stackWords: 10 << 10},
		"l=,v=junk,n=-1":     {},
	} {
		var got runtimeSettings
		if got.apply(parameters); got != want {
			t.Errorf("%q gives %+v, want %+v", parameters, got, want)
		}
	}
}
