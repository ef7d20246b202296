(* Projections from an argument become arguments. *)
(* needs: unpack-calls imports *)
(* lacks f: alloc *)
(* lacks Lib.steps: field *)
module Lib = struct
  type range = { last : int; step : int }

  let[@inline never] rec steps range n =
    let next = n + range.step in
    if next > range.last then 0 else 1 + steps range next
end

let f last step = Lib.steps { last; step } 0
let () = Probe.show (f 20 3)
