(* Float's functions at the edges of their domains, and where they are exact. *)
let edges = [ 0.; -0.; 0.5; 1.; -1.; 2.; -2.5; 3.; 1000.; -1000.; 1e300; 1e-310; infinity; neg_infinity; nan ]
let show x = Printf.printf " %.13g" x

let () =
  let open Float in
  [ ("exp", exp); ("exp2", exp2); ("expm1", expm1); ("log", log); ("log2", log2); ("log10", log10); ("log1p", log1p);
    ("sin", sin); ("cos", cos); ("tan", tan); ("asin", asin); ("acos", acos); ("atan", atan); ("sinh", sinh); ("cosh", cosh);
    ("tanh", tanh); ("asinh", asinh); ("acosh", acosh); ("atanh", atanh); ("erf", erf); ("erfc", erfc); ("sqrt", sqrt);
    ("cbrt", cbrt); ("floor", floor); ("ceil", ceil); ("trunc", trunc); ("round", round); ("succ", succ);
    ("frexp", fun x -> fst (frexp x)); ("modf", fun x -> fst (modf x)); ("ldexp", fun x -> ldexp x (-1074));
    ("fma", fun x -> fma x x (-.x)); ("single", fun x -> Int32.float_of_bits (Int32.bits_of_float x)) ]
  |> List.iter (fun (name, f) -> print_string name; List.iter (fun x -> show (f x)) edges; print_newline ());
  [ ("pow", pow); ("atan2", atan2); ("rem", rem); ("hypot", hypot); ("next_after", next_after); ("copy_sign", copy_sign) ]
  |> List.iter (fun (name, f) ->
    edges |> List.iter (fun x -> print_string name; show x; print_char ':'; List.iter (fun y -> show (f x y)) edges; print_newline ()))

let () =
  for n = 0 to 22 do
    let power = float_of_string (Printf.sprintf "1e%d" n) and n = float n in
    assert (10. ** n = power && log10 power = n && Float.log2 (2. ** n) = n);
    assert (Float.hypot (3. *. n) (4. *. n) = 5. *. n && (n *. n) ** 0.5 = n)
  done
