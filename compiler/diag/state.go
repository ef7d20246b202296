package diag

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// State says which warnings and alerts are enabled and which are fatal.
// It is a small value: copy it to save it. In the zero State everything is off.
type State struct {
	enabled, fatal warningSet
	alerts         *alertRule
}

type warningSet [2]uint64

func (s *warningSet) has(w Warning) bool { return s[w/64]&(1<<(w%64)) != 0 }

func (s *warningSet) set(w Warning, on bool) {
	s[w/64] &^= 1 << (w % 64)
	if on {
		s[w/64] |= 1 << (w % 64)
	}
}

// alertRule is an immutable list of settings, newest first.
type alertRule struct {
	name       string // or "all"
	aboutFatal bool
	on         bool
	older      *alertRule
}

// The alert that warning 3 stands for.
const (
	deprecatedAlert           = "deprecated"
	deprecatedWarning Warning = 3
)

// DefaultState returns ocamlopt's defaults.
func DefaultState() State {
	var s State
	for w := Warning(1); w <= lastWarning; w++ {
		s.enabled.set(w, true)
	}
	for _, w := range []Warning{4, 7, 9, 27, 29, 30, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 44, 45, 48, 50, 60, 66, 67, 68, 69, 70, 74} {
		s.enabled.set(w, false)
	}
	s.setAlert("all", false, true)
	s.setAlert("unstable", false, false)
	s.setAlert("unsynchronized_access", false, false)
	return s
}

// Enabled reports whether w is on.
func (s State) Enabled(w Warning) bool { return s.enabled.has(w) }

// IsError reports whether w is fatal when it is on.
func (s State) IsError(w Warning) bool { return s.fatal.has(w) }

// AlertEnabled reports whether the alert called name is on.
func (s State) AlertEnabled(name string) bool { return s.alertSetting(name, false) }

// AlertIsError reports whether the alert called name is fatal when it is on.
func (s State) AlertIsError(name string) bool { return s.alertSetting(name, true) }

func (s State) alertSetting(name string, aboutFatal bool) bool {
	for rule := s.alerts; rule != nil; rule = rule.older {
		if rule.aboutFatal == aboutFatal && (rule.name == name || rule.name == "all") {
			return rule.on
		}
	}
	return false
}

func (s *State) setAlert(name string, aboutFatal, on bool) {
	s.alerts = &alertRule{name, aboutFatal, on, s.alerts}
}

// ParseWarnings applies the argument of -w, such as "+a-4-40..42" or "-unused-var".
func (s *State) ParseWarnings(spec string) error { return s.parseWarnings(spec, false) }

// ParseWarnError applies the argument of -warn-error.
func (s *State) ParseWarnError(spec string) error { return s.parseWarnings(spec, true) }

func (s *State) parseWarnings(spec string, aboutFatal bool) error {
	if name := strings.TrimLeft(spec, "+-@"); name != "" && len(spec)-len(name) <= 1 {
		if w := slices.Index(warningNames[:], name); w > 0 {
			s.modify(spec[0], Warning(w), aboutFatal)
			return nil
		}
	}
	for rest := spec; rest != ""; {
		modifier := rest[0]
		signed := strings.IndexByte("+-@", modifier) >= 0
		if signed {
			rest = rest[1:]
		} else if modifier >= 'a' {
			modifier = '-'
		}
		group, after, ok := cutLetter(rest)
		if !ok && signed {
			group, after, ok = cutRange(rest)
		}
		if !ok {
			return fmt.Errorf("%q is not a list of warnings, such as +a-4-40..42", spec)
		}
		for _, w := range group {
			s.modify(modifier, w, aboutFatal)
		}
		rest = after
	}
	return nil
}

// modify applies '-' (off), '@' (on and fatal) or anything else (on) to w.
func (s *State) modify(modifier byte, w Warning, aboutFatal bool) {
	set := func(aboutFatal, on bool) {
		if w == deprecatedWarning {
			s.setAlert(deprecatedAlert, aboutFatal, on)
		} else if aboutFatal {
			s.fatal.set(w, on)
		} else {
			s.enabled.set(w, on)
		}
	}
	set(aboutFatal, modifier != '-')
	if modifier == '@' {
		set(!aboutFatal, true)
	}
}

func cutLetter(text string) (group []Warning, rest string, ok bool) {
	if text == "" {
		return nil, text, false
	}
	letter := text[0] | 0x20
	if letter == 'a' {
		return warningRange(1, int(lastWarning)), text[1:], true
	}
	return warningLetters[letter], text[1:], 'a' < letter && letter <= 'z'
}

func cutRange(text string) (group []Warning, rest string, ok bool) {
	low, rest, ok := cutNumber(text)
	high := low
	if after, isRange := strings.CutPrefix(rest, ".."); ok && isRange {
		high, rest, ok = cutNumber(after)
	}
	return warningRange(low, high), rest, ok && low <= high
}

func cutNumber(text string) (n int, rest string, ok bool) {
	rest = strings.TrimLeft(text, "0123456789")
	n, err := strconv.Atoi(text[:len(text)-len(rest)])
	return n, rest, err == nil
}

func warningRange(low, high int) []Warning {
	var group []Warning
	for n := max(low, 1); n <= min(high, int(lastWarning)); n++ {
		group = append(group, Warning(n))
	}
	return group
}

// ParseAlerts applies the argument of -alert, such as "-all+deprecated" or "++unstable".
func (s *State) ParseAlerts(spec string) error {
	for rest := spec; rest != ""; {
		named := strings.TrimLeft(rest, "+-@")
		modifier := rest[:len(rest)-len(named)]
		rest = strings.TrimLeft(named, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_'")
		name := named[:len(named)-len(rest)]
		if name == "" || !slices.Contains([]string{"+", "-", "++", "--", "@"}, modifier) {
			return fmt.Errorf("%q is not a list of alerts, such as -all+deprecated", spec)
		}
		s.setAlert(name, len(modifier) == 2, modifier[0] != '-')
		if modifier == "@" {
			s.setAlert(name, true, true)
		}
	}
	return nil
}
