(* Tests, matches and string matches on known values fold. *)
(* needs: branches imports *)
(* lacks f: branch|switch|external *)
(* has f: return\(132\) *)
module Lib = struct
  type shape = Dot | Line of int | Box of int * int | Ring of int

  let[@inline] corners = function Dot -> 0 | Line n -> n | Box (a, b) -> a * b | Ring _ -> 1
  let[@inline] port = function "http" -> 80 | "ssh" -> 22 | "a longer scheme" -> 1 | _ -> 0
  let verbose = false
end

let f () = (if Lib.verbose then 0 else 100) + Lib.corners (Box (2, 5)) + Lib.port "ssh"
let () = Probe.show (f ())
