(* A polymorphic function that is not inlined is specialised on the kind of what it compares. *)
(* needs: specialise-calls comparisons imports *)
(* has f+: cmp\.(lt|gt|le|ge) *)
module Lib = struct
  let rec insert x = function y :: rest when y < x -> y :: insert x rest | l -> x :: l
end

let f (n : int) l = Lib.insert n l
let () = List.iter Probe.show (f 2 [ 1; 3 ])
