(* Nothing is assumed of a mutable field. *)
(* has f: field.0 mutable *)
module Lib = struct
  type config = { mutable retries : int }

  let config = { retries = 3 }
end

let f () = Lib.config.retries
let () = let before = f () in Lib.config.retries <- 4; assert (before = 3 && f () = 4); Probe.show (f ())
