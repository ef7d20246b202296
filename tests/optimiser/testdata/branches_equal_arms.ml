(* Equal arms are shared. *)
(* once f: 777 *)
type t = A | B | C | D of int

let f x n = match x with A -> Probe.show (n * 777) | B -> Probe.show 1 | C -> Probe.show (n * 777) | D k -> Probe.show k
let () = List.iter (fun x -> f x 2) [ A; B; C; D 3 ]
