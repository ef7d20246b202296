(* Values that turn out to be constant are static, and equal ones are one. *)
(* needs: static-data imports *)
(* lacks f: alloc *)
(* once *: ^data @\S+ block 0 41 42$ *)
module Lib = struct
  let around n = (n, n + 1)
end

let f () = Some (Lib.around 41)
let g () = Lib.around (40 + 1)
let () = Probe.show (fst (Option.get (f ())) + snd (g ()))
