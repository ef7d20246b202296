(* A direct call goes to the worker; through a closure the old signature still works. *)
(* needs: unbox-calls imports *)
(* has f: call .*@\S*Lib.hypot\$worker *)
module Lib = struct
  let[@inline never] hypot x y = sqrt ((x *. x) +. (y *. y))
end

let f n = int_of_float (Lib.hypot (float_of_int n) 4.)
let () = Probe.show (f 3 + int_of_float (Sys.opaque_identity Lib.hypot 5. 12.))
