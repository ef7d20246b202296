(* Seeded samples of the float functions. *)
let samples spread = let state = Random.State.make [| 5 |] in List.init 20_000 (fun _ -> spread (Random.State.float state 1.))
let between low high = samples (fun u -> low +. (u *. (high -. low)))

(* These magnify any difference in rounding, so they must follow the C library bit for bit. *)
let () =
  List.iter
    (fun (name, f, inputs) -> Printf.printf "%s %s\n" name Digest.(to_hex (string (Marshal.to_string (Array.of_list (List.map f inputs)) []))))
    [ "exp", exp, between (-40.) 40.; "expm1", expm1, between (-3.) 20.; "sinh", sinh, between (-3.) 3.; "tanh", tanh, between (-2.) 2.;
      "erfc", Float.erfc, between 0.25 6.; "cbrt", Float.cbrt, between (-20.) 20. ]

(* The boxed primitives are written in Go, and the usual ones in assembly. *)
external boxed_exp : float -> float = "caml_exp_float"
external boxed_log : float -> float = "caml_log_float"
external boxed_log2 : float -> float = "caml_log2_float"
external boxed_sin : float -> float = "caml_sin_float"
external boxed_cos : float -> float = "caml_cos_float"
external boxed_tan : float -> float = "caml_tan_float"
external boxed_asin : float -> float = "caml_asin_float"
external boxed_acos : float -> float = "caml_acos_float"
external boxed_atan2 : float -> float -> float = "caml_atan2_float"
external boxed_log10 : float -> float = "caml_log10_float"
external boxed_exp2 : float -> float = "caml_exp2_float"
external boxed_pow : float -> float -> float = "caml_power_float"

let () =
  let inputs =
    List.concat
      [ [ 0.; -0.; 0.5; -0.5; 1.; -1.; 2.; 512.; 5e-324; 0x1p24; max_float; infinity; neg_infinity; nan ]; between (-4.) 4.; between (-800.) 800.;
        samples (fun u -> ldexp u (truncate (u *. 2100.) - 1075)); samples (fun u -> Float.round (u *. 1e7) *. Float.pi /. 2.) ]
  in
  List.iter
    (fun (name, f, g) ->
      let apart x = Int64.(abs (sub (bits_of_float (f x)) (bits_of_float (g x)))) in
      Printf.printf "%s %b\n" name (List.for_all (fun x -> Int64.unsigned_compare (apart x) 1L <= 0) inputs))
    [ "exp", exp, boxed_exp; "log", log, boxed_log; "log2", Float.log2, boxed_log2; "sin", sin, boxed_sin; "cos", cos, boxed_cos;
      "tan", tan, boxed_tan; "asin", asin, boxed_asin; "acos", acos, boxed_acos;
      "log10", log10, boxed_log10; "exp2", Float.exp2, boxed_exp2; "atan", atan, (fun x -> boxed_atan2 x 1.); "atan2", atan2 (-3.), boxed_atan2 (-3.);
      "base", (fun x -> x ** 7.3), (fun x -> boxed_pow x 7.3); "power", ( ** ) 1.9, boxed_pow 1.9 ]
