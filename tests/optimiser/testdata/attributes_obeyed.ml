(* Attributes override the optimiser's own choice, with no warning. *)
(* needs: inline imports *)
(* lacks asked: call .*@\S*Lib\. *)
(* has refused: call .*@\S*Lib.never *)
(* has refused: call .*@\S*Lib.tiny *)
(* lacks unrolled: call *)
(* lacks specialised+: apply *)
(* has unspecialised+: apply *)
module Lib = struct
  let[@inline] always n = for i = 1 to n do Probe.show (i * n); Probe.show (i / n); Probe.show (i mod n); Probe.show (i - n) done
  let plain n = for i = 1 to n do Probe.show (i * n); Probe.show (i / n); Probe.show (i mod n); Probe.show (i + n) done
  let[@inline never] never n = n + 1
  let tiny n = n + 2
  let rec power x n = if n = 0 then 1 else x * power x (n - 1)
  let[@specialise] rec sum f n = if n = 0 then 0 else f n + sum f (n - 1)
end

let asked n = Lib.always n; (Lib.plain [@inlined]) n
let refused n = Lib.never n + (Lib.tiny [@inlined never]) n
let unrolled x = (Lib.power [@unrolled 4]) x 3
let specialised n = (Lib.sum [@specialised]) succ n
let unspecialised n = (Lib.sum [@specialised never]) pred n
let[@poll error] bump r = r := !r + 1
let rec count n = if n = 0 then 0 else (count [@tailcall]) (n - 1)
let () = asked 1; bump (ref 0); Probe.show (refused 1 + unrolled 2 + specialised 3 + unspecialised 3 + count 5)
