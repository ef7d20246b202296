[@@@warning "-a"]

let hide = Sys.opaque_identity
let attempt f = print_endline (try f () with e -> Printexc.to_string e)

let () =
  Printf.printf "%ld %ld %ld %ld\n" (Int32.add (hide Int32.max_int) 1l) (Int32.shift_right_logical (hide (-1l)) 4)
    (Int32.div Int32.min_int (hide (-1l))) (Int32.of_int (hide 0x1_8000_0000));
  Printf.printf "%Ld %Ld %d %d\n" (Int64.rem Int64.min_int (hide (-1L))) (Int64.of_int32 (hide (-5l))) (min_int / hide (-1)) (hide (-7) mod 2);
  attempt (fun () -> string_of_int (1 / hide 0));
  attempt (fun () -> Int64.to_string (Int64.rem 1L 0L))

let () =
  let b = Bytes.of_string "\001\002\003\004\005\006\007\255" in
  Printf.printf "%x %lx %Lx\n" (Bytes.get_uint16_be b 6) (Bytes.get_int32_le b 4) (Bytes.get_int64_be b 0);
  List.iter (fun i -> attempt (fun () -> Int32.to_string (Bytes.get_int32_ne b (hide i)))) [ -1; 4; 5; max_int ];
  attempt (fun () -> String.make 1 "abc".[hide 3]);
  attempt (fun () -> string_of_int [| 1 |].(hide (-1)))

(* Generic code must make and read flat float arrays. *)
let[@inline never] pair x y = [| x; y |]
let[@inline never] swap a = let first = a.(0) in a.(0) <- a.(1); a.(1) <- first; a
let () =
  let floats = swap (pair 1.5 2.5) and strings = swap (pair "a" "b") in
  Printf.printf "%g %s %b %d\n" floats.(0) strings.(0) (Obj.tag (Obj.repr floats) = Obj.double_array_tag) (swap (pair 1 2)).(0);
  let fresh () = [| 0; 1; 2; 3; 4; 5; 6; 7; 8; 9; 10; 11; 12; 13; 14; 15; 16; 17 |] in
  (fresh ()).(0) <- 9;
  Printf.printf "%d\n" (fresh ()).(0)

(* Comparisons that are expanded at their type must agree with the runtime's. *)
type point = { x : int; label : string }
let agree name typed values =
  let generic a b = (compare a b, a = b, a <> b, a < b, a >= b) in
  let all = List.for_all (fun a -> List.for_all (fun b -> typed a b = (hide generic) a b) values) values in
  Printf.printf "%s %b\n" name all
let () =
  agree "floats" (fun (a : float) b -> (compare a b, a = b, a <> b, a < b, a >= b)) [ nan; 0.; -0.; neg_infinity; 1. ];
  agree "int64" (fun (a : int64) b -> (compare a b, a = b, a <> b, a < b, a >= b)) [ Int64.min_int; 0L; Int64.max_int ];
  agree "tuples" (fun (a : int * float) b -> (compare a b, a = b, a <> b, a < b, a >= b)) [ 1, nan; 1, 0.; min_int, 1.; max_int, nan ];
  agree "options" (fun (a : point option option) b -> (compare a b, a = b, a <> b, a < b, a >= b))
    [ None; Some None; Some (Some { x = 1; label = "b" }); Some (Some { x = 1; label = "ab" }); Some (Some { x = 0; label = "z" }) ]

let () =
  let open Bigarray in
  let grid = Array2.create int16_signed fortran_layout 2 3 and waves = Array1.create complex32 c_layout 2 in
  Array2.fill grid 0;
  grid.{2, 3} <- -2;
  waves.{1} <- { Complex.re = 0.5; im = -1. };
  Printf.printf "%d %d %g\n" grid.{2, 3} (reshape_1 (genarray_of_array2 grid) 6).{6} waves.{1}.im;
  attempt (fun () -> string_of_int grid.{0, 1})

let many a b c d e f g h i j k l m n o p q r s t u v w x y z a' b' c' d' e' f' g' h' i' j' = a + z + f' + g' + 100 * j'
let () = Printf.printf "%d\n" (many 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36)

let () =
  for i = max_int - 1 to max_int do print_int (max_int - i) done;
  for i = min_int + 1 downto min_int do print_int (i - min_int) done;
  print_endline (String.concat "" (List.map string_of_bool (List.map2 ( && ) [ true; true ] [ true; false ])));
  attempt (fun () -> assert (hide false); "unreached")

let () =
  List.iter
    (fun s -> Printf.printf "%b %b %b %b %b\n" (s = "") (s <> "abc") ("exactly8" = s) (s = "more than eight") (s = "abc\000\000\000\000\004"))
    [ ""; "abc"; "abd"; "exactly8"; "more than eight"; "more than eighT"; "abc\000\000\000\000\004" ]
