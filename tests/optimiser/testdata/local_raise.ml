(* A raise that is caught in the same function is a jump, also out of inlined code. *)
(* needs: local-raise imports *)
(* lacks f: call|apply|alloc *)
(* has f: jump *)
module Lib = struct
  exception Found of int

  let check wanted i x = if x = wanted then raise_notrace (Found i)
end

let f (wanted : int) a = try for i = 0 to Array.length a - 1 do Lib.check wanted i (Array.unsafe_get a i) done; -1 with Lib.Found i -> i
let () = Probe.show (f 5 [| 3; 5 |]); Probe.show (f 4 [| 3; 5 |])
