(* Closures nested so deep that the values from far outside reach them in bundles. *)
let[@inline never] ( let* ) x f = f x
let ( let+ ) x f = f x

let total start =
  let count = ref 0 in
  let rec even n = n = 0 || odd (n - 1) and odd n = n <> 0 && even (n - 1) in
  let* half = float start /. 2. in
  let* x0 = start in let* x1 = x0 + x0 in let* x2 = x1 + x0 in let* x3 = x2 + x0 in let* x4 = x3 + x0 in
  let* x5 = x4 + x0 in let* x6 = x5 + x0 in let* x7 = x6 + x1 in let* x8 = x7 + x1 in let* x9 = x8 + x1 in
  let* x10 = x9 + x1 in let* x11 = x10 + x1 in let* x12 = x11 + x1 in let* x13 = x12 + x1 in let* x14 = x13 + x2 in
  let+ x15 = x14 + x2 in let+ x16 = x15 + x2 in let+ x17 = x16 + x2 in let+ x18 = x17 + x2 in let+ x19 = x18 + x2 in
  let+ x20 = x19 + x2 in let+ x21 = x20 + x3 in let+ x22 = x21 + x3 in let+ x23 = x22 + x3 in let+ x24 = x23 + x3 in
  let+ x25 = x24 + x3 in let+ x26 = x25 + x3 in let+ x27 = x26 + x3 in let+ x28 = x27 + x4 in let+ x29 = x28 + x4 in
  let* x30 = x29 + x4 in let* x31 = x30 + x4 in let* x32 = x31 + x4 in let* x33 = x32 + x4 in let* x34 = x33 + x4 in
  let* x35 = x34 + x5 in let* x36 = x35 + x5 in let* x37 = x36 + x5 in let* x38 = x37 + x5 in let* x39 = x38 + x5 in
  let* x40 = x39 + x5 in let* x41 = x40 + x5 in let* x42 = x41 + x6 in let* x43 = x42 + x6 in let* x44 = x43 + x6 in
  let+ x45 = x44 + x6 in let+ x46 = x45 + x6 in let+ x47 = x46 + x6 in let+ x48 = x47 + x6 in let+ x49 = x48 + x7 in
  let+ x50 = x49 + x7 in let+ x51 = x50 + x7 in let+ x52 = x51 + x7 in let+ x53 = x52 + x7 in let+ x54 = x53 + x7 in
  let+ x55 = x54 + x7 in let+ x56 = x55 + x8 in let+ x57 = x56 + x8 in let+ x58 = x57 + x8 in let+ x59 = x58 + x8 in
  let* x60 = x59 + x8 in let* x61 = x60 + x8 in let* x62 = x61 + x8 in let* x63 = x62 + x9 in let* x64 = x63 + x9 in
  let* x65 = x64 + x9 in let* x66 = x65 + x9 in let* x67 = x66 + x9 in let* x68 = x67 + x9 in let* x69 = x68 + x9 in
  let* x70 = x69 + x10 in let* x71 = x70 + x10 in let* x72 = x71 + x10 in let* x73 = x72 + x10 in let* x74 = x73 + x10 in
  let+ x75 = x74 + x10 in let+ x76 = x75 + x10 in let+ x77 = x76 + x11 in let+ x78 = x77 + x11 in let+ x79 = x78 + x11 in
  let+ x80 = x79 + x11 in let+ x81 = x80 + x11 in let+ x82 = x81 + x11 in let+ x83 = x82 + x11 in let+ x84 = x83 + x12 in
  let+ x85 = x84 + x12 in let+ x86 = x85 + x12 in let+ x87 = x86 + x12 in let+ x88 = x87 + x12 in let+ x89 = x88 + x12 in
  let reader = object method sum = x1 + x30 + x89 method half = half end in
  incr count;
  let sum = [
    x0; x1; x2; x3; x4; x5; x6; x7; x8; x9; x10; x11; x12; x13; x14;
    x15; x16; x17; x18; x19; x20; x21; x22; x23; x24; x25; x26; x27; x28; x29;
    x30; x31; x32; x33; x34; x35; x36; x37; x38; x39; x40; x41; x42; x43; x44;
    x45; x46; x47; x48; x49; x50; x51; x52; x53; x54; x55; x56; x57; x58; x59;
    x60; x61; x62; x63; x64; x65; x66; x67; x68; x69; x70; x71; x72; x73; x74;
    x75; x76; x77; x78; x79; x80; x81; x82; x83; x84; x85; x86; x87; x88; x89 ] |> List.fold_left ( + ) 0 in
  Printf.printf "%d %d %g %b %d\n" sum reader#sum reader#half (even x3) !count

let () = List.iter total [ 1; 2 ]
