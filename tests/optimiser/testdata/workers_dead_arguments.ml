(* An argument that a recursive group only hands round is not passed, nor computed. *)
(* needs: dead-arguments imports *)
(* lacks f: alloc *)
module Lib = struct
  let[@inline never] rec ping trace n = if n = 0 then 0 else 1 + pong trace (n - 1)
  and[@inline never] pong trace n = if n = 0 then 0 else 2 + ping trace (n - 1)
end

let f n = Lib.ping [ n; n ] n
let () = Probe.show (f 5)
