(* A partial application builds one closure, whose code calls the function directly. *)
(* needs: partial-application imports *)
(* once f: = closure *)
(* lacks f: apply *)
module Lib = struct
  let[@inline never] mix a b c d = (a * b) + (c * d)
end

let f a b = Lib.mix a b
let () = Probe.show (Sys.opaque_identity (f 2 3) 4 5)
