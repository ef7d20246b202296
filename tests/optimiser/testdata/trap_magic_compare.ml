(* Behind Obj.repr one operand's kind says nothing of the other's. *)
module Lib = struct
  let order a b = compare (Obj.repr a) (Obj.repr b)
  let same a b = Obj.repr a = Obj.repr b
end

let f n x s = [ Lib.order (n + 1) s; Lib.order (x +. 1.) n; Lib.order s (x +. 1.); Bool.to_int (Lib.same (x +. 1.) n) ]
let () = let orders = f 1 2. "text" in assert (orders = [ -1; 1; -1; 0 ]); List.iter Probe.show orders
