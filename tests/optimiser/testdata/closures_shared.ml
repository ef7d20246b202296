(* Mutually recursive functions share one closure. *)
(* once f: v\d+, v\d+ = closure *)
let f step =
  let rec even n = n <= 0 || odd (n - step) and odd n = n > 0 && even (n - step) in
  Sys.opaque_identity (even, odd)

let () = let even, odd = f 1 in Printf.printf "%b %b\n" (even 10) (odd 10)
