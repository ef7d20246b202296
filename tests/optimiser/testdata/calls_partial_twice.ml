(* Applying a partial application to a few more arguments still builds one closure. *)
(* needs: partial-application *)
(* once f: = closure *)
(* lacks f: apply *)
module Lib = struct
  let[@inline never] mix a b c d = (a * 1000) + (b * 100) + (c * 10) + d
  let start a = mix (a + 1)
end

let f a b c = let g = Lib.start a in let h = g b in h c
let () = Probe.show (Sys.opaque_identity (f 1 3 4) 5)
