package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

const linkedModules = 2000

// linkedModule takes its number and the name of the module before it.
const linkedModule = `module Names = Map.Make (String)
type event = Opened of string | Moved of float | Closed

let record counts = function
  | Opened name -> Names.update name (fun n -> Some (%[1]d + Option.value n ~default:0)) counts
  | Moved cost -> Names.add (Printf.sprintf "moved %%.2f" cost) %[1]d counts
  | Closed -> Names.empty

let total events = Names.fold (fun name n sum -> sum + n + String.length name) (List.fold_left record Names.empty events) 0
let checksum = %[2]s.checksum + total [ Closed; Opened "m%[1]d"; Moved 1.5 ]
`

// chainOfModules writes a program whose modules are initialised in the order of their names.
func (s *session) chainOfModules() (program, error) {
	dir := filepath.Join(s.scratch, "chain")
	name := func(i int) string { return fmt.Sprintf("M%04d", i) }
	files := map[string]string{"expected": "", name(0) + ".ml": "let checksum = 0\n"}
	for i := 1; i < linkedModules; i++ {
		files[name(i)+".ml"] = fmt.Sprintf(linkedModule, i, name(i-1))
	}
	files[name(linkedModules-1)+".ml"] += "let () = print_int checksum\n"
	if err := os.Mkdir(dir, 0o777); err != nil {
		return program{}, err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			return program{}, err
		}
	}
	return readProgram("", dir)
}

func (s *session) linkTime() ([]table, error) {
	p, err := s.chainOfModules()
	if err != nil {
		return nil, err
	}
	objects, err := s.compileObjects(s.caravan, p)
	if err != nil {
		return nil, err
	}
	peerDir, err := s.built(s.reference, p)
	if err != nil {
		return nil, err
	}
	peerObjects, err := filepath.Glob(filepath.Join(peerDir, "*.cmx"))
	if err != nil {
		return nil, err
	}
	output := filepath.Join(s.scratch, "linked")
	times, err := s.times([]command{
		{argv: slices.Concat([]string{s.reference.path, "-o", output}, peerObjects)},
		{argv: slices.Concat([]string{s.caravan.path, "link", "-o", output}, objects)},
	})
	if err != nil {
		return nil, err
	}
	want, err := command{argv: []string{filepath.Join(peerDir, executableName)}}.run()
	if err == nil {
		_, err = command{argv: []string{output}, expected: &want.output}.run()
	}
	if err != nil {
		return nil, err
	}
	slices.Reverse(times)
	return oneRow(s.timeTitle("Link time"), fmt.Sprint(linkedModules, " modules"), times, ratio{"times as fast", quotient(1, 0)}), nil
}
