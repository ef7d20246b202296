package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"
)

// The shape of the repository.
const (
	modulesPerLibrary = 20
	librariesUsed     = 3
	libraryWindow     = 12 // a library uses only this many before it
	modulesUsed       = 5
)

// module fills the templates.
type module struct {
	Seed int
	// Uses are the paths of other modules. The first shows in the interface, in a type definition if SharesType.
	Uses       []string
	SharesType bool
}

var interfaceTemplate = template.Must(template.New("").Parse(`type t

type event =
  | Opened of string
  | Moved of { distance : int; cost : float }
  | Closed
{{- if .SharesType}}
  | Forwarded of {{index .Uses 0}}.t
{{- end}}

module Keys : Set.S with type elt = int

val make : int -> t
val compare : t -> t -> int
val step : int -> int
val size : t -> int
val record : event -> t -> t
val describe : t -> string
val checksum : unit -> int
{{- if .Uses}}
val convert : {{index .Uses 0}}.t -> t
{{- end}}
`))

var implementationTemplate = template.Must(template.New("").Parse(`module Names = Map.Make (String)
module Keys = Set.Make (Int)

type t = { id : int; counts : int Names.t; spent : float }

type event =
  | Opened of string
  | Moved of { distance : int; cost : float }
  | Closed
{{- if .SharesType}}
  | Forwarded of {{index .Uses 0}}.t
{{- end}}

let make id = { id; counts = Names.empty; spent = 0. }
let compare a b = Int.compare a.id b.id
let step n = ((n * 31) + {{.Seed}}) land 0xffffff
let size state = Names.fold (fun _ count total -> count + total) state.counts state.id

let record event state =
  match event with
  | Opened name ->
      let count = Option.value (Names.find_opt name state.counts) ~default:0 in
      { state with counts = Names.add name (count + 1) state.counts }
  | Moved { distance; cost } -> { state with id = step (state.id + distance); spent = state.spent +. cost }
  | Closed -> make state.id
{{- if .SharesType}}
  | Forwarded other -> { state with id = {{index .Uses 0}}.size other }
{{- end}}

let[@inline never] describe state =
  Names.bindings state.counts
  |> List.map (fun (name, count) -> Printf.sprintf "%s=%d" name count)
  |> String.concat ", "
  |> Printf.sprintf "item %d (%.2f): %s" state.id state.spent
{{if .Uses}}
let convert other = make ({{index .Uses 0}}.size other)
{{end}}
let total =
  lazy
    (let state =
       List.fold_right record [ Opened "a"; Moved { distance = 3; cost = 1.5 }; Opened "b" ] (make {{.Seed}})
     in
     let keys = Keys.of_list (List.init 8 step) in
     let n = size state + Keys.max_elt keys + String.length (describe state) in
{{- range .Uses}}
     let n = {{.}}.step (n + {{.}}.checksum ()) + {{.}}.size ({{.}}.make n) in
{{- end}}
     step n)

let checksum () = Lazy.force total
`))

func libraryName(index int) string { return fmt.Sprintf("lib%04d", index) }

func capitalise(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

// generate writes a dune project. The first module of the first library is the base: every library uses it directly
// or not.
func generate(dir string, libraries int) error {
	random := rand.New(rand.NewPCG(1, 2))
	files := map[string]string{"dune-project": "(lang dune 2.0)\n"}
	var allLibraries, checksums []string
	for lib := range libraries {
		name := libraryName(lib)
		var used, visible []string
		window := min(lib, libraryWindow)
		for _, back := range random.Perm(window)[:min(window, librariesUsed)] {
			used = append(used, libraryName(lib-1-back))
			for index := range modulesPerLibrary {
				visible = append(visible, fmt.Sprintf("%s.M%02d", capitalise(libraryName(lib-1-back)), index))
			}
		}
		files[name+"/dune"] = fmt.Sprintf("(library (name %s) (libraries %s))\n", name, strings.Join(used, " "))
		for index := range modulesPerLibrary {
			m := module{Seed: 1000 + random.IntN(9000), SharesType: index%4 == 1}
			for _, pick := range random.Perm(len(visible))[:min(len(visible), modulesUsed-1)] {
				m.Uses = append(m.Uses, visible[pick])
			}
			if previous := fmt.Sprintf("M%02d", index-1); index > 0 {
				m.Uses = append(slices.DeleteFunc(m.Uses, func(use string) bool { return use == previous }), previous)
			}
			stem := fmt.Sprintf("%s/m%02d", name, index)
			var intf, impl strings.Builder
			if err := errors.Join(interfaceTemplate.Execute(&intf, m), implementationTemplate.Execute(&impl, m)); err != nil {
				return err
			}
			files[stem+".mli"], files[stem+".ml"] = intf.String(), impl.String()
			visible = append(visible, fmt.Sprintf("M%02d", index))
		}
		allLibraries = append(allLibraries, name)
		checksums = append(checksums, fmt.Sprintf("%s.M%02d.checksum", capitalise(name), modulesPerLibrary-1))
	}
	files["app/dune"] = fmt.Sprintf("(executable (name main) (libraries %s))\n", strings.Join(allLibraries, " "))
	files["app/main.ml"] = fmt.Sprintf("let parts = [ %s ]\nlet () = print_int (List.fold_left (fun sum part -> sum + part ()) 0 parts)\n",
		strings.Join(checksums, ";\n  "))

	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
			return err
		}
	}
	return nil
}
