(* Defaults are filled in by a wrapper that is always inlined, so no option is built. *)
(* needs: inline imports *)
(* lacks f: alloc|isint *)
(* has f: call .*@\S*Lib.pad\S*\(v\d+, 2, v\d+\) *)
module Lib = struct
  let[@inline never] pad ?(left = 1) ?(right = 2) n = (left * 100) + (n * 10) + right
end

let f left n = Lib.pad ~left n
let () = Probe.show (f 3 4)
