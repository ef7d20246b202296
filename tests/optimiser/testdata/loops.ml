(* A self tail call is a loop, and a local function that is only called is a jump. *)
(* needs: loops *)
(* lacks gcd: call *)
(* lacks find: call .*@Main|apply|= closure *)
let rec gcd a b = if b = 0 then a else gcd b (a mod b)

let find wanted items =
  let report n = Probe.show (n * wanted) in
  let rec scan i = function [] -> report 0 | x :: rest -> if x = wanted then report i else scan (i + 1) rest in
  scan 1 items

let () = find (gcd 12 18) [ 1; 6 ]
