(* [@tail_mod_cons] builds a long list in a small stack. *)
(* env: OCAMLRUNPARAM=l=20k *)
module Lib = struct
  let[@tail_mod_cons] rec repeat f n = if n = 0 then [] else f n :: skip f (n - 1)
  and[@tail_mod_cons] skip f n = if n = 0 then [] else 0 :: repeat f (n - 1)
end

let () = Probe.show (List.fold_left ( + ) 0 (Lib.repeat succ 300_000))
