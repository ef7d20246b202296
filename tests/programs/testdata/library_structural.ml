(* Comparison and hashing of seeded random values of every shape. Each line is a digest of many results. *)
type t =
  | Nothing | Other
  | Int of int | Text of string | Float of float | Floats of float array
  | Int32 of int32 | Int64 of int64 | Native of nativeint
  | List of t list | Array of t array | Pair of t * t | Forced of t Lazy.t | Exception of exn

let random = Random.State.make [| 1 |]
let below n = Random.State.int random n
let pick choices = choices.(below (Array.length choices))

let text () =
  let length = pick [| 0; 3; 6; 14; 30; 70; 1500 |] + below 4 in
  let bytes = Bytes.make length '\000' in
  if length > 0 && below 3 > 0 then Bytes.set bytes (below length) (pick [| '\001'; '\007'; 'a'; '\255' |]);
  Bytes.to_string bytes

let float () = pick [| 0.; -0.; 1.5; -2.; nan; infinity; 1e-310 |]
let int () = pick [| 0; 1; -1; 1 lsl 31; -(1 lsl 40); max_int; min_int |]

let rec value depth =
  let several () = List.init (below 4) (fun _ -> value (depth - 1)) in
  match below (if depth = 0 then 10 else 18) with
  | 0 -> pick [| Nothing; Other |]
  | 1 -> Int (int ())
  | 2 | 3 -> Text (text ())
  | 4 -> Float (float ())
  | 5 -> Floats (Array.init (pick [| 0; 1; 2; 15 |]) (fun _ -> float ()))
  | 6 -> Int32 (Int32.of_int (int ()))
  | 7 -> Int64 (Int64.of_int (int ()))
  | 8 -> Native (Nativeint.of_int (int ()))
  | 9 -> Exception (pick [| Not_found; End_of_file; Failure "a"; Failure "b"; Invalid_argument "a" |])
  | 10 | 11 -> List (several ())
  | 12 | 13 -> Array (Array.of_list (several ()))
  | 14 -> Forced (Lazy.from_val (value (depth - 1)))
  | _ -> let first = value (depth - 1) in Pair (first, value (depth - 1))

let digest name count add =
  let results = Buffer.create 16 in
  for _ = 1 to count do add results done;
  Printf.printf "%s %s\n" name (Digest.to_hex (Digest.string (Buffer.contents results)))

let[@inline never] relations out a b =
  Printf.bprintf out "%d%b%b%b%b%b%b" (compare a b) (a = b) (a <> b) (a < b) (a <= b) (a > b) (a >= b)

let copy (v : t) : t =
  match Marshal.from_string (Marshal.to_string v []) 0 with copied -> copied

let attempt name f =
  Printf.printf "%s: %s\n" name (try f () with e -> Printexc.to_string e)

let () =
  digest "strings" 20000 (fun out ->
    let a = text () in
    let b = text () in
    relations out a b;
    relations out (a, 1) (b, 0);
    Printf.bprintf out "%d%b%b%d%d" (String.compare a b) (String.equal a b) (a <> b) (Hashtbl.hash a) (String.seeded_hash 9 b));
  digest "values" 20000 (fun out ->
    let a = value 3 in
    let b = value 3 in
    relations out a b;
    relations out a a;
    relations out (copy a, a) (a, b));
  digest "hashes" 20000 (fun out ->
    let v = value 4 in
    let meaningful = pick [| 0; 1; 3; 10; 500 |] in
    let limit = pick [| -1; 0; 1; 2; 5; 100; 256; 1000 |] in
    Printf.bprintf out "%d,%d,%d" (Hashtbl.hash v) (Hashtbl.seeded_hash_param meaningful limit (-7) v) (Hashtbl.hash (int ())));
  digest "marshalled" 3000 (fun out -> Buffer.add_string out (Marshal.to_string (value 4) [ No_sharing ]));
  let rec nest n v = if n = 0 then v else nest (n - 1) (Pair (v, Other)) in
  attempt "deep" (fun () -> string_of_int (compare (nest 100_000 Nothing) (nest 100_000 Other)));
  let rec left = Pair (left, Other) and right = Pair (right, Other) in
  attempt "cyclic" (fun () -> string_of_bool (left = right));
  let forced = lazy (below 1 + 2) in
  ignore (Lazy.force forced);
  attempt "forced" (fun () -> Printf.sprintf "%d %d" (compare [ forced ] [ Lazy.from_val 3 ]) (Hashtbl.hash [ forced ]));
  let f = Sys.opaque_identity succ in
  attempt "same function" (fun () -> string_of_int (compare (1, f) (1, f)));
  attempt "equal function" (fun () -> string_of_bool ((1, f) = (1, f)));
  attempt "abstract" (fun () -> string_of_bool (Weak.create 1 = Weak.create 1));
  attempt "channels" (fun () -> string_of_bool (stdout = stdout && stdout <> stderr))
