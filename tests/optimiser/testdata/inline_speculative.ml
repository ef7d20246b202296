(* A large function is inlined where its arguments leave little of it, and only there. *)
(* needs: speculate imports *)
(* lacks known: call .*@\S*Lib.convert *)
(* has unknown: call .*@\S*Lib.convert *)
module Lib = struct
  let convert unit n =
    match unit with
    | 0 -> n
    | 1 -> Probe.show n; Probe.show (n / 12); (n * 254 / 100) + (n mod 7)
    | 2 -> Probe.show n; Probe.show (n / 3); (n * 3048 / 100) + (n mod 11)
    | 3 -> Probe.show n; Probe.show (n / 1760); (n * 9144 / 100) + (n mod 13)
    | _ -> Probe.show unit; Probe.show (n * unit); (n * 160934) + (unit mod 17)
end

let known n = Lib.convert 0 n + 1
let unknown unit n = Lib.convert unit n + 1
let () = Probe.show (known 1 + unknown 2 3)
