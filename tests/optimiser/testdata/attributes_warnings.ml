(* An attribute that cannot be obeyed gets a warning with the reason. *)
(* warns: 55 .*the function is not known *)
(* warns: 55 .*an attribute forbids *)
(* warns: 55 .*the function is only partly applied *)
(* warns: 55 .*marked .@specialised *)
(* warns: 55 .*poll error *)
(* warns: 51 .*tailcall *)
(* warns: 59 .*immutable *)
module Lib = struct
  let[@inline never] never n = n + 1
  let add a b = a + b
  let rec sum f n = if n = 0 then 0 else f n + sum f (n - 1)
end

let unknown f = (f [@inlined]) 1
let hinted f = (f [@inlined hint]) 1
let forbidden n = (Lib.never [@inlined]) n
let partial n = (Lib.add [@inlined]) n
let unspecialised f = (Lib.sum [@specialised]) f 3
let[@poll error] allocates n = Some n
let rec depth n = if n = 0 then 0 else 1 + (depth [@tailcall]) (n - 1)
let overwrite n = let pair = (n, n) in (Obj.magic pair : int ref) := 0; pair
let () = Probe.show (depth 3)
