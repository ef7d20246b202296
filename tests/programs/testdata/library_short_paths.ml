(* The edges of primitives that answer their common cases without the general code. *)
let hide = Sys.opaque_identity
let show f a = print_endline (String.concat " " (List.map f (Array.to_list a)))

let () =
  show string_of_int (Array.concat (hide [ [||]; [| 1 |]; [||]; [| 2; 3; 4; 5; 6 |] ]));
  show string_of_float (Array.concat (hide [ [||]; [| 1.; 2. |]; [| 3. |]; [||] ]));
  List.iter (fun sizes ->
      let parts = List.map (fun n -> Array.init n string_of_int) sizes in
      print_string (string_of_bool (Array.to_list (Array.concat parts) = List.concat_map Array.to_list parts) ^ " "))
    [ []; [ 0; 0 ]; [ 255; 1 ]; [ 256; 0; 1 ]; [ 256; 1; 0 ]; [ 9; 300 ]; [ 40; 7; 33 ] ];
  let a = Array.make 12 0. and b = Float.Array.make 12 0. in
  Array.fill a 1 9 (hide 2.5); Array.fill a 12 0 1.; Array.fill a 3 1 7.;
  Float.Array.fill b 1 9 2.5; Float.Array.fill b 12 0 1.; Float.Array.fill b 3 1 7.;
  show string_of_float a;
  show string_of_float (Float.Array.map_to_array Fun.id b);
  show (fun n -> string_of_float (Float.Array.fold_left ( +. ) 0. (Float.Array.make n 0.5))) [| 0; 1; 3; 9; 256; 257 |];
  show (fun x -> Printf.sprintf "%.13g" (Float.erf x)) [| -0.; 1e-10; 0.5; -1.; 1.25; -2.; 4.; 7. |];
  let samples = [| 0.; -0.; 1.; -3.; min_float; min_float /. 2.; -5e-324; max_float; infinity; neg_infinity; nan |] in
  show (fun x -> match classify_float x with
      | FP_normal -> "normal" | FP_subnormal -> "subnormal" | FP_zero -> "zero" | FP_infinite -> "infinite" | FP_nan -> "nan") samples;
  List.iter (fun n -> show (fun x -> Printf.sprintf "%h" (ldexp x n)) samples) [ -1074; -1022; -1; 1023; 1024 ];
  show (fun n -> string_of_int (Hashtbl.hash (1, Array.sub samples 0 n, "end"))) (Array.init 11 succ);
  show (fun n -> string_of_int (Hashtbl.hash (Array.sub samples n (11 - n)))) (Array.init 11 Fun.id);
  show (fun s -> Option.fold ~none:"-" ~some:string_of_float (float_of_string_opt s)) [| "abc"; ".5"; "-Inf"; "in"; "e5"; "_1"; "/" |]

(* Channels that are dropped give their buffers to later ones, which must not disturb those still open. *)
let () =
  let file = Filename.temp_file "short" ".txt" in
  Out_channel.with_open_text file (fun c -> for i = 1 to 200 do Printf.fprintf c "%d\n" i done);
  let kept = List.init 200 (fun i -> let c = open_in file in ignore (input_line c); if i mod 2 = 0 then Some c else None) in
  Gc.full_major ();
  for _ = 1 to 100 do In_channel.with_open_text Sys.executable_name (fun c -> ignore (input_char c)) done;
  print_endline (string_of_bool (List.for_all (Option.fold ~none:true ~some:(fun c -> input_line c = "2")) kept));
  Sys.remove file

(* Finalisers that collect, and so add to the queue from which they are being run, all run once. *)
let () =
  let sum = ref 0 in
  let watch i = Gc.finalise (fun r -> sum := !sum + !r; if !r mod 500 = 0 then Gc.major ()) (ref i) in
  for i = 1 to 3000 do watch i done;
  Gc.full_major ();
  Gc.full_major ();
  Printf.printf "%d\n" !sum
