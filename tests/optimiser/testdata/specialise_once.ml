(* A higher-order function that is not inlined gets one copy for equal arguments. *)
(* needs: specialise-calls imports *)
(* lacks f+: apply *)
(* once *: ^func @Main\S*Lib.walk\$\$[\w-]+ -> *)
module Lib = struct
  let rec walk step n = if n < 2 then step n else walk step (n - 1) + walk step (n - 2)
end

let triple n = 3 * n
let f n = Lib.walk triple n + 1
let g n = Lib.walk triple (n + 1) * 2
let () = Probe.show (f 5 + g 5)
