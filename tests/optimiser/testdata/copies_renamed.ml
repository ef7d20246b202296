(* Copies of one body, nested and side by side, keep their own variables, handlers and closures. *)
(* needs: inline *)
(* lacks f: call .*@\S*Lib.stage[$(] *)
module Lib = struct
  let[@inline] stage k next =
    let rec down n = if n <= 0 then k else up (n - k) and up n = 1 + down (n - 1) in
    let saved = Sys.opaque_identity (fun n -> down n + k) in
    try if k > 5 then raise Exit else saved (next (up k)) with Exit -> saved k
end

let f a b = Lib.stage a (fun x -> Lib.stage b (fun y -> Lib.stage (x + y) Fun.id)) - Lib.stage b succ
let () = Probe.show (f 1 2); Probe.show (f 3 7)
