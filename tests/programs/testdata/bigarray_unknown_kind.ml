(* Access where the type leaves the kind or the layout open must agree for every kind, and check its indices. *)
open Bigarray

let attempt f = try f () with Invalid_argument message -> message
let[@inline never] get1 a i = a.{i}
let[@inline never] get2 a i j = a.{i, j}
let[@inline never] get3 a i j k = a.{i, j, k}
let[@inline never] set1 a i x = a.{i} <- x
let[@inline never] set2 a i j x = a.{i, j} <- x
let[@inline never] set3 a i j k x = a.{i, j, k} <- x

let exercise name kind make show change =
  let run : type l. l layout -> unit = fun layout ->
    let whole = Genarray.create kind layout [| 2; 3; 4 |] in
    Genarray.fill whole (make 0);
    let line = reshape_1 whole 24 and sheet = reshape_2 whole 6 4 and cube = array3_of_genarray whole in
    set1 line 1 (make (-3));
    set2 sheet 2 3 (make 200);
    set3 cube 1 2 1 (make 70000);
    Genarray.set whole [| 1; 1; 2 |] (make 5);
    print_string name;
    for i = -1 to 25 do print_string (" " ^ try show (get1 line i) with Invalid_argument _ -> "!") done;
    List.iter (fun f -> print_string (" " ^ attempt (fun () -> show (f ()))))
      [ (fun () -> get2 sheet 2 3); (fun () -> get2 sheet 1 4); (fun () -> get3 cube 1 2 1); (fun () -> get3 cube 1 3 1);
        (fun () -> Genarray.get whole [| 1; 1; 2 |]); (fun () -> Genarray.get whole [| 1; 1 |]) ];
    print_newline ()
  in
  run c_layout;
  run fortran_layout;
  change kind

let[@inline never] scale a i j = a.{i, j} <- a.{i, j} *. 1.5; string_of_float a.{i, j}
let[@inline never] add a i j = a.{i, j} <- a.{i, j} + 100; string_of_int a.{i, j}
let[@inline never] add32 a i j = a.{i, j} <- Int32.succ a.{i, j}; Int32.to_string a.{i, j}
let[@inline never] add64 a i j = a.{i, j} <- Int64.succ a.{i, j}; Int64.to_string a.{i, j}
let[@inline never] upper a i j = a.{i, j} <- Char.uppercase_ascii a.{i, j}; Char.escaped a.{i, j}
let[@inline never] add_byte (a : (_, int8_signed_elt, _) Array2.t) i j = a.{i, j} <- a.{i, j} + 100; string_of_int a.{i, j}

let changing in_c in_fortran make kind =
  let report f layout =
    let a = Array2.init kind layout 3 4 (fun i j -> make (97 + 4 * i + j)) in
    print_endline (String.concat ", " (List.map (fun (i, j) -> attempt (fun () -> f a i j)) [ 0, 0; 1, 2; 3, 4; 1, -1 ]))
  in
  report in_c c_layout;
  report in_fortran fortran_layout

let () =
  let floats name kind = exercise name kind float string_of_float (changing scale scale float)
  and ints name kind = exercise name kind Fun.id string_of_int (changing add add Fun.id)
  and letter n = Char.chr (n land 255) in
  floats "float64" float64; floats "float32" float32; floats "float16" float16;
  ints "int" int; ints "int8" int8_signed; ints "uint8" int8_unsigned; ints "int16" int16_signed;
  exercise "int32" int32 Int32.of_int Int32.to_string (changing add32 add32 Int32.of_int);
  exercise "int64" int64 Int64.of_int Int64.to_string (changing add64 add64 Int64.of_int);
  exercise "char" char letter Char.escaped (changing upper upper letter);
  changing add_byte add_byte Fun.id int8_signed
