(* Generic comparison and hashing use what inlining shows of their arguments. *)
(* needs: comparisons *)
(* lacks ints+: external|call *)
(* lacks floats+: external|call *)
(* lacks strings: caml_(equal|compare) *)
module Lib = struct
  let clamp low high x = max low (min high x)
  let order a b = compare a b
  let same a b = a = b
end

let ints a b = Lib.clamp 0 9 (a + b) + Lib.order (a * 2) (b + 1) + Hashtbl.hash (a - b)
let floats a b = Lib.order (a +. 1.) (b *. 2.) + Bool.to_int (Lib.same (a *. b) 0.)
let strings (a : string) = Lib.same a "yes"

let () =
  List.iter Probe.show [ ints 3 4; ints min_int 1; floats nan 1.; floats 1. nan; floats nan nan; floats (-0.) 1. ];
  print_endline (string_of_bool (strings "yes"))
