(* Constructors that meet at a join keep their fields apart, so that a number in one of them stays unboxed. *)
(* needs: unpack *)
(* words: 0 *)
let[@inline] ratio a b = if b = 0 then Error a else Ok (float_of_int a /. float_of_int b)

let run n =
  let sum = ref 0. in
  for i = 1 to n do
    let first = ratio i (i mod 5) and second = ratio (i + 1) (Sys.opaque_identity i mod 3) in
    match (first, second) with
    | Ok x, Ok y -> sum := !sum +. (x *. y)
    | Error code, _ | _, Error code -> sum := !sum -. float_of_int code
  done;
  int_of_float !sum

let () = Probe.measure run
