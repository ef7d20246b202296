[@@@warning "-a"]

let rec cycle = 1 :: 2 :: cycle
let () = Printf.printf "%d %b\n" (List.nth cycle 5) (List.tl (List.tl cycle) == cycle)

type node = { name : string; next : node; visit : unit -> string }
let ring name =
  let rec first = { name; next = second; visit }
  and second = let name = name ^ "'" in { name; next = first; visit = fun () -> first.name }
  and visit () = second.name in
  first
let () = let r = ring "r" in print_endline (r.visit () ^ r.next.visit () ^ r.next.next.name)

let rec memo =
  let table = Hashtbl.create 8 in
  fun n -> match Hashtbl.find_opt table n with
    | Some v -> v
    | None -> let v = if n < 2 then n else memo (n - 1) + memo (n - 2) in Hashtbl.add table n v; v
let () = Printf.printf "%d\n" (memo 80)

type stream = Cons of int * stream Lazy.t
let rec ones = lazy (Cons (1, ones))
let rec looping : int Lazy.t = lazy (Lazy.force looping)
let rec floats = let _ = fun () -> floats in [| 1.5; 2.5 |]
let rec constant = let _ = constant in 7
let () =
  let (lazy (Cons (_, lazy (Cons (one, _))))) = ones in
  Printf.printf "%d %s %g %d\n" one (try string_of_int (Lazy.force looping) with Lazy.Undefined -> "undefined") floats.(1) constant

module rec Even : sig val test : int -> bool end = struct let test n = n = 0 || Odd.test (n - 1) end
and Odd : sig val test : int -> bool val zero : bool end = struct let test n = n <> 0 && Even.test (n - 1) let zero = false end
let () = Printf.printf "%b %b\n" (Even.test 10) (Odd.test 10)

let () =
  try
    let module M = struct
      module rec Early : sig val f : unit -> int end = struct let f = let n = Early.f () in fun () -> n end
    end in ()
  with Undefined_recursive_module (_, line, column) -> Printf.printf "undefined at %d:%d\n" line column

let[@tail_mod_cons] rec map f = function [] -> [] | x :: rest -> let y = f x in y :: map f rest
let[@tail_mod_cons] rec evens = function [] -> [] | x :: rest -> x :: x :: odds rest
and[@tail_mod_cons] odds = function [] -> [] | x :: rest -> if x < 0 then [ x ] else evens rest
type tree = Leaf | Node of { left : tree; size : int; right : tree }
let[@tail_mod_cons] rec spine n = if n = 0 then Leaf else Node { left = (spine [@tailcall]) (n - 1); size = n; right = spine 0 }
let () =
  let long = List.init 1_000_000 Fun.id in
  let rec depth n = function Leaf -> n | Node { left } -> depth (n + 1) left in
  Printf.printf "%d %d %d\n" (List.fold_left ( + ) 0 (map succ long)) (List.length (evens long)) (depth 0 (spine 1_000_000))
