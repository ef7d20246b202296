(* Identities go, and the effects of their operands stay. Float arithmetic has no such identities. *)
(* needs: fold *)
(* lacks f: = (add|mul|or|sub)\( *)
(* has g: fadd *)
let[@inline never] noisy n = print_string "ran "; n
let f x = ((x + 0) * 1) lor (noisy x * 0)
let g x = x +. 0.

let () =
  assert (not (Float.sign_bit (g (-0.))));
  Probe.show (f 5 + try 0 / (1 - 1) with Division_by_zero -> 100)
