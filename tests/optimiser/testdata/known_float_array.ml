(* The length and kind of an array that has just been made are known. *)
(* needs: project *)
(* has f: return\(3\) *)
let f (x : float) = Array.length [| x; x; 1. |]
let () = Probe.show (f 1.)
