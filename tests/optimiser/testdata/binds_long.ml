(* A long chain of binds over checks that are too large to inline everywhere. *)
(* needs: inline *)
(* words: 0 *)
module Form = struct
  let within low high n =
    if n < low then Error (low - n) else if n > high then Error (n - high) else Ok (n * 100 / high, (n - low) land 7)
end

let ( let* ) = Result.bind

let premium id =
  let* children, a = Form.within 0 5 (id mod 7) in
  let* cars, b = Form.within 1 3 (id mod 5) in
  let* claims, c = Form.within 0 9 (id mod 11) in
  let* floor, d = Form.within 1 12 (id mod 13) in
  let* rooms, e = Form.within 2 15 (id mod 17) in
  let* score, f = Form.within 0 199 (cars + claims) in
  Ok (children + floor + rooms + score + a + b + c + d + e + f)

let run n =
  let sum = ref 0 in
  for id = 1 to n do
    match premium id with Ok v -> sum := !sum + v | Error code -> sum := !sum - code
  done;
  !sum

let () = Probe.measure run
