(* So is the code of a closure that it returns. *)
(* needs: results imports *)
(* lacks f: apply *)
module Lib = struct
  let counter start = print_string "made "; fun n -> start + n
end

let f n = let next = (Lib.counter [@inlined never]) n in next 1 + next 2
let () = Probe.show (f 2)
