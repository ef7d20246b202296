(* A function's result is known without inlining it, joined over its branches. *)
(* needs: results imports *)
(* has f: return\(8\) *)
module Lib = struct
  let status n = if n > 0 then (print_string "up "; 7) else (print_string "down "; 7)
end

let f n = (Lib.status [@inlined never]) n + 1
let () = Probe.show (f 1)
