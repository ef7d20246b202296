(* This module hides the standard one. *)
include Stdlib.List

let sum = fold_left ( + ) 0
