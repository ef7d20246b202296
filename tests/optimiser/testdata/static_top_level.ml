(* A top-level value that is made at run time has a static address too. *)
(* needs: lift imports *)
(* lacks f: getglobal *)
module Lib = struct
  type stats = { mutable hits : int; started : int }

  let stats = { hits = 0; started = Sys.opaque_identity 5 }
end

let f () = Lib.stats.hits <- Lib.stats.hits + Lib.stats.started
let () = f (); f (); Probe.show Lib.stats.hits
