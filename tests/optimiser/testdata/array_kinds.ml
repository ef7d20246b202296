(* A generic array access uses what is known of the array. *)
(* needs: inline imports *)
(* lacks f: isfloatarray|call|apply *)
module Lib = struct
  let swap a i j = let x = a.(i) in a.(i) <- a.(j); a.(j) <- x
  let[@inline] pick a i = a.(i)
end

let f (x : float) i = Lib.pick [| x; 2. *. x; 3. |] i +. 1.
let () = Printf.printf "%g\n" (f 2. 1)
