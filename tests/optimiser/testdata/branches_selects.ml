(* A choice between two cheap integers has no branch. *)
(* needs: selects *)
(* has f: select *)
(* lacks f: branch *)
let f (a : int) b = (if a < b then b - a else a - b) * 3
let () = Probe.show (f 1 5 + f 9 2)
