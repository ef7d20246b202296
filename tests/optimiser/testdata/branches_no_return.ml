(* Code after a call that cannot return goes. *)
(* needs: results imports *)
(* lacks f: 999 *)
module Lib = struct
  let[@inline never] die text = failwith ("fatal: " ^ text)
end

let f n = if n < 0 then (Lib.die "negative"; Probe.show 999); n
let () = Probe.show (try f (-1) with Failure _ -> 0)
