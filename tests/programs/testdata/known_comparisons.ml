(* Comparisons and hashes at known types agree with those that the runtime makes of the same values. *)

type 'a operations = {
  compare : 'a -> 'a -> int;
  tests : ('a -> 'a -> bool) list;
  picks : ('a -> 'a -> 'a) list;
  hash : 'a -> int;
}

let generic () =
  Sys.opaque_identity
    { compare; tests = [ ( = ); ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash = Hashtbl.hash }

let attempt f x y = try Ok (f x y) with Invalid_argument text -> Error text
let copy x = try Marshal.from_string (Marshal.to_string x []) 0 with Invalid_argument _ -> x

let check name values known =
  let generic = generic () and wrong = ref 0 and sum = ref 0 in
  let expect holds = if not holds then incr wrong in
  let pair x y =
    let agree view f g = expect (Result.map view (attempt f x y) = Result.map view (attempt g x y)) in
    agree Fun.id known.compare generic.compare;
    List.iter2 (agree Fun.id) known.tests generic.tests;
    List.iter2 (agree (( == ) x)) known.picks generic.picks;
    sum := ((3 * !sum) + Result.value (attempt known.compare x y) ~default:2) land 0xffffff
  in
  List.iter (fun x -> expect (known.hash x = generic.hash x)) values;
  List.iter (fun x -> List.iter (fun y -> pair x y; pair x (copy y)) values) values;
  Printf.printf "%s: %d wrong, %d\n" name !wrong !sum

(* Other names for the operations are compiled for their types too. *)
let cmp = compare
let eq a b = a = b
let hash = Hashtbl.hash
let pairs xs ys = List.concat_map (fun x -> List.map (fun y -> (x, y)) ys) xs
let ints = [ min_int; -1; 0; 7; 1 lsl 31; 1 lsl 40; max_int ]
let floats = [ nan; -0.; 0.; 1.5; neg_infinity ]

type cell = { mutable row : int; column : char }
type point = { x : float; mutable y : float }
type token = End | Number of int | Comma | Word of string * int | Span of { mutable first : int; last : float }
type tree = Leaf | Node of tree * int * tree
type 'a nest = Flat of 'a | Deep of ('a * 'a) nest
type wrapped = Wrapped of (int * int) [@@unboxed]
type hidden = Nothing | Hidden : 'a -> hidden
type single = Single of int * (bool * int)

let () =
  check "ints" ints
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash };
  check "floats" floats
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash };
  check "pairs" (pairs ints ints)
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash };
  check "nested" (pairs (pairs [ 1; -2 ] [ 3; 4 ]) (pairs [ 'a'; 'b' ] [ true ]))
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash };
  check "float pairs" (pairs floats floats)
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash };
  check "strings" (pairs [ ""; "a"; "a long piece of text" ] [ 1L; -1L ])
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash };
  check "options" [ None; Some None; Some (Some 1); Some (Some 2) ]
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash };
  check "lists" (pairs [ []; [ 1 ]; [ 1; 2 ]; [ 2 ]; [ 1; 2; 3 ] ] [ 0; 1 ])
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash };
  check "lists of lists" [ []; [ [] ]; [ [ "a" ]; [] ]; [ [ "a" ]; [ "b" ] ]; [ [ "a"; "b" ] ] ]
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash };
  check "float lists" [ []; [ nan ]; [ 1.; nan ]; [ 1.; 2. ] ]
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash };
  check "cells" [ { row = 1; column = 'a' }; { row = 1; column = 'b' }; { row = 0; column = 'c' } ]
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash };
  check "points" (List.map (fun (x, y) -> { x; y }) (pairs floats floats))
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash };
  check "tokens" (pairs [ End; Comma; Number 1; Number 2; Word ("a", 1); Word ("a", 0); Span { first = 1; last = nan } ] [ 0; 1 ])
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash };
  check "trees" [ Leaf; Node (Leaf, 1, Leaf); Node (Leaf, 2, Leaf); Node (Node (Leaf, 0, Leaf), 0, Leaf) ]
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash };
  check "nests" [ Flat 1; Flat 2; Deep (Flat (1, 2)); Deep (Flat (1, 3)) ]
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash };
  check "unboxed" [ Wrapped (1, 2); Wrapped (1, 3) ]
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash };
  check "existentials" [ Nothing; Hidden 1; Hidden "a"; Hidden 2. ]
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash };
  check "single" [ Single (1, (true, 2)); Single (1, (false, 2)) ]
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash };
  check "functions" (pairs [ 1; 2 ] [ succ; pred ])
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash };
  check "arrays" (pairs [ [||]; [| nan |]; [| 1. |] ] [ ref 1; ref 2 ])
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash };
  check "tags" [ `A; `B; `C 1; `C 2; `D 0 ]
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash };
  check "results" [ Ok 1; Ok 2; Error "a"; Error "b" ]
    { compare = cmp; tests = [ eq; ( <> ); ( < ); ( <= ); ( > ); ( >= ) ]; picks = [ min; max ]; hash }

let () =
  let rec cycle = 1 :: 2 :: cycle and long = List.init 1_000_000 Fun.id in
  Printf.printf "%d %b %b\n" (compare (0 :: cycle) (0 :: cycle)) (cycle = [ 1; 2; 1 ]) (long = List.map Fun.id long)

module Point = struct
  type t = int * int

  let compare = compare
  let equal = ( = )
  let hash = Hashtbl.hash
end

module Table = Hashtbl.Make (Point)

(* A module type that is taken from a module says nothing of which functions those are. *)
module Backwards = struct
  include Point

  let compare a b = compare b a
end

module type Holder = sig
  module Key : Set.OrderedType
end

module Through_type_of (Key : module type of Point) = Set.Make (Key)
module Through_with (H : Holder with module Key = Point) = Set.Make (H.Key)

let () =
  let show (module S : Set.S with type elt = int * int) =
    S.iter (fun (x, y) -> Printf.printf "%d,%d " x y) (S.of_list [ (1, 2); (0, 5); (1, -1) ]);
    print_newline ()
  in
  show (module Set.Make (Point));
  show (module Through_type_of (Backwards));
  show (module Through_with (struct module Key = Backwards end));
  let table = Table.create 4 in
  List.iter (fun key -> Table.replace table key ()) (pairs [ -3; 0; 9 ] [ 1; 1 lsl 35 ]);
  Table.iter (fun (x, y) () -> Printf.printf "%d,%d " x y) table;
  print_newline ()
