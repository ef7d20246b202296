(* A search picks a child by an integer key with no branch. *)
(* needs: selects *)
(* has mem: select *)
(* lacks tagged: select *)
type tree = Leaf | Node of tree * int * tree

let rec mem (x : int) = function Leaf -> false | Node (l, k, r) -> x = k || mem x (if x < k then l else r)
let rec tagged = function Leaf -> 0 | Node (l, k, r) -> tagged (if k < 3 then l else r)
let t = Sys.opaque_identity (Node (Node (Leaf, 1, Leaf), 2, Node (Leaf, 5, Leaf)))
let () = List.iter (fun x -> Probe.show (Bool.to_int (mem x t) + tagged t)) [ 0; 1; 2; 3; 5 ]
