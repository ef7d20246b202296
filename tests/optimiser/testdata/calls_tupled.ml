(* A tupled function takes its components. *)
(* needs: imports *)
(* lacks f: alloc|apply *)
module Lib = struct
  let[@inline never] area (width, height) = if width < 0 then 0 else width * height
end

let f a b = Lib.area (a, b) + 1
let () = Probe.show (f 2 3 + List.hd (List.map (Sys.opaque_identity Lib.area) [ (4, 5) ]))
