(* Recursive functions, mutual ones too, are specialised on a function that they pass along unchanged. *)
(* needs: specialise-calls imports *)
(* lacks f+: apply *)
(* lacks g+: apply *)
module Lib = struct
  type tree = Leaf | Node of tree * int * tree
  type rose = Rose of int * rose list

  let rec fold f acc = function Leaf -> acc | Node (l, v, r) -> fold f (f (fold f acc l) v) r
  let rec weigh f (Rose (v, children)) = f v + weigh_all f children
  and weigh_all f = function [] -> 0 | first :: rest -> weigh f first + weigh_all f rest
end

let f k tree = Lib.fold (fun acc v -> acc + (k * v)) 0 tree
let g rose = Lib.weigh (fun v -> v * v) rose
let () = Probe.show (f 2 (Node (Node (Leaf, 1, Leaf), 2, Leaf)) + g (Rose (1, [ Rose (2, []); Rose (3, []) ])))
