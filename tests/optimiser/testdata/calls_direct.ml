(* A curried function takes all its arguments at once, and a known one is called directly. *)
(* needs: direct-calls imports *)
(* has f: call .*@\S*Lib.volume\S*\(v\d+, v\d+, v\d+\) *)
(* lacks f: apply *)
module Lib = struct
  let[@inline never] volume a b c = a * b * c
end

let f a b c = let g = fst (Lib.volume, 0) in g a b c
let () = Probe.show (f 2 3 4)
