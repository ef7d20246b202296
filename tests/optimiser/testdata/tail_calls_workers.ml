(* Unboxing or unpacking a result never turns a tail call into one that grows the stack, whether it is
   direct, through a closure, or between functions whose results have different shapes. *)
(* env: OCAMLRUNPARAM=l=20k *)
module Lib = struct
  let[@inline never] via_float next n x = if n = 0 then x +. 1. else next (n - 1) (x +. 0.5)
  let[@inline never] via_pair next n = if n = 0 then (n, 1) else next (n - 1)
  let[@inline never] rec some n = if n = 0 then Some n else given (n - 1) (Some n)
  and[@inline never] given n last = if n = 0 then last else some (n - 1)
  let[@inline never] rec few n = if n = 0 then 0L else many n 1. 2. 3. 4. 5. 6. 7. 8. 9. (1, 2, 3) (4, 5, 6)
  and[@inline never] many n a b c d e f g h i (j, k, l) (m, o, p) =
    if n = 1 then Int64.of_float (a +. b +. c +. d +. e +. f +. g +. h +. i +. float_of_int (j + k + l + m + o + p)) else few (n - 1)
end

let rec floats n x = if n = 0 then x *. 2. else Lib.via_float floats (n - 1) x
let rec pairs n = if n = 0 then (1, n) else Lib.via_pair (Sys.opaque_identity pairs) (n - 1)
let rec over n = if n = 0 then Fun.id else fun x -> over (n - 1) (x + 1)
let n = 1_000_001
let () = List.iter Probe.show [ int_of_float (floats n 0.); snd (pairs n); Option.get (Lib.some n); Int64.to_int (Lib.few n); over n 0 ]
