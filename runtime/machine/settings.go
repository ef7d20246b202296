package machine

import (
	"os"
	"runtime"
	"strconv"
	"strings"
)

// runtimeSettings come from the environment and from Gc.set.
type runtimeSettings struct {
	backtrace     bool
	nurseryWords  int
	fixedNursery  bool // whether nurseryWords was asked for; otherwise the size adapts
	spaceOverhead int
	stackWords    int
	// These are only kept for Gc.get.
	verbosity, customMajorRatio, customMinorRatio, customMinorBytes int

	// stress is about how many bytes may be allocated between collections, or 0 for the usual behaviour.
	stress int
	cores  int
}

var settings = runtimeSettings{
	nurseryWords: 256 << 10, spaceOverhead: 120, stackWords: 128 << 20,
	customMajorRatio: 44, customMinorRatio: 100, customMinorBytes: 70000,
}

const minNurseryWords = 4096

func (s *runtimeSettings) read() {
	s.cores = runtime.GOMAXPROCS(0)
	s.stress = parseSetting(os.Getenv("CARAVAN_GC_STRESS"))
	parameters, found := os.LookupEnv("OCAMLRUNPARAM")
	if !found {
		parameters = os.Getenv("CAMLRUNPARAM")
	}
	s.apply(parameters)
}

// apply reads options such as "b,s=4M". Those that it does not know are ignored, as in OCaml.
func (s *runtimeSettings) apply(parameters string) {
	for option := range strings.SplitSeq(parameters, ",") {
		if option == "" {
			continue
		}
		n := 1
		if text, found := strings.CutPrefix(option[1:], "="); found {
			n = parseSetting(text)
		}
		switch option[0] {
		case 'b':
			s.backtrace = n != 0
		case 's':
			s.nurseryWords, s.fixedNursery = max(n, minNurseryWords), true
		case 'o':
			s.spaceOverhead = max(n, 1)
		case 'l':
			s.stackWords = n
		case 'v':
			s.verbosity = n
		case 'M':
			s.customMajorRatio = n
		case 'm':
			s.customMinorRatio = n
		case 'n':
			s.customMinorBytes = n
		}
	}
}

// parseSetting reads a decimal or hexadecimal number with an optional k, M or G. Anything else is 0.
func parseSetting(text string) int {
	shift, base := 0, 10
	if text != "" {
		if shift = 10 * (strings.IndexByte("kMG", text[len(text)-1]) + 1); shift > 0 {
			text = text[:len(text)-1]
		}
	}
	if digits, found := strings.CutPrefix(text, "0x"); found {
		text, base = digits, 16
	}
	n, err := strconv.ParseUint(text, base, 56-shift)
	if err != nil {
		return 0
	}
	return int(n) << shift
}

func runtimeParameters(d *Domain, _ Value) Value {
	s, backtrace := &settings, "0"
	if d.Backtrace {
		backtrace = "1"
	}
	return d.NewString("b=" + backtrace + ",l=" + strconv.Itoa(s.stackWords) + ",M=" + strconv.Itoa(s.customMajorRatio) +
		",m=" + strconv.Itoa(s.customMinorRatio) + ",n=" + strconv.Itoa(s.customMinorBytes) +
		",o=" + strconv.Itoa(s.spaceOverhead) + ",s=" + strconv.Itoa(s.nurseryWords) + ",v=" + strconv.Itoa(s.verbosity))
}
