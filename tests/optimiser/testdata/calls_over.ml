(* Over-application is a direct call and then a call of its result; arguments run once, from the right. *)
(* needs: direct-calls imports *)
(* has f: call .*@\S*Lib.choose *)
(* once f: apply *)
module Lib = struct
  let[@inline never] choose up = print_string "choose "; if up then succ else pred
  let[@inline never] note text v = print_string text; v
end

let f up n = Lib.choose (Lib.note "first " up) (Lib.note "second " n)
let () = Probe.show (f true 1)
