(* A test of a value that was just chosen is not made again. *)
(* needs: thread imports *)
(* lacks f: switch *)
(* once f: branch *)
module Lib = struct
  type sign = Minus | Zero | Plus

  let sign n = if n < 0 then Minus else Plus
end

let f n = match Lib.sign n with Minus -> print_string "minus" | Zero -> print_string "zero" | Plus -> Probe.show n
let () = f 1; f (-1)
