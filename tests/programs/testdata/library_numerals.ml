(* Numbers to text and back. *)
let random = Random.State.make [| 2 |]
let pick choices = choices.(Random.State.int random (Array.length choices))

let digest name count text =
  let texts = List.init count (fun _ -> text ()) in
  Printf.printf "%s %s\n" name (Digest.to_hex (Digest.string (String.concat "|" texts)))

let conversion letters =
  let flags = pick [| ""; ""; "-"; "0"; "+"; " "; "#"; "+0"; "#0"; "-+" |] in
  let width = pick [| ""; "1"; "8"; "30" |] in
  let precision = pick [| ""; ""; ".0"; ".1"; ".2"; ".5"; ".12"; ".17"; ".25" |] in
  "%" ^ flags ^ width ^ precision ^ pick letters

let int64 () =
  let bits = pick [| Random.State.bits64 random; Int64.min_int; 99_999_999L; 100_000_000L |] in
  Int64.shift_right bits (Random.State.int random 64)

let float () =
  match Random.State.int random 4 with
  | 0 -> Int64.float_of_bits (Random.State.bits64 random)
  | 1 -> pick [| 0.; -0.; nan; -.nan; infinity; neg_infinity; 0.5; 1.5; 2.5; 1e-4; 1e-5; 999999.5; 1e21; 5e-324; max_float |]
  | 2 -> float_of_int (Random.State.int random 100000) /. pick [| 1.; 8.; 100.; 1000. |]
  | _ -> ldexp (Random.State.float random 2. -. 1.) (pick [| -70; -12; 0; 10; 52; 64 |])

let formatted letters sample number () =
  let format = Scanf.format_from_string (conversion letters) sample in
  Printf.sprintf format (number ())

let parse show parse texts =
  texts |> List.iter (fun text -> Printf.printf "%S=%s " text (try show (parse text) with Failure message -> message));
  print_newline ()

let () =
  digest "int" 20000 (formatted [| "d"; "i"; "u"; "x"; "X"; "o" |] "%d" (fun () -> Int64.to_int (int64 ())));
  digest "int32" 5000 (formatted [| "ld"; "lu"; "lx"; "lo" |] "%ld" (fun () -> Int64.to_int32 (int64 ())));
  digest "int64" 5000 (formatted [| "Ld"; "Lu"; "LX"; "Lo" |] "%Ld" int64);
  digest "string_of_int" 5000 (fun () -> let n = int64 () in Int64.to_string n ^ string_of_int (Int64.to_int n));
  [ "f"; "e"; "E"; "g"; "G"; "F"; "h"; "H" ] |> List.iter (fun letter -> digest letter 10000 (formatted [| letter |] "%f" float));
  digest "round trip" 10000 (fun () ->
    formatted [| "g"; "f"; "h" |] "%f" float () |> float_of_string_opt |> Option.fold ~none:"" ~some:(Printf.sprintf "%h"));
  let integers =
    [ ""; "-"; "+7"; "-0"; "0_1"; "_1"; "1__"; " 1"; "1a"; "0x"; "0x_1"; "0XfF"; "-0b101"; "0b2"; "0o17"; "0u9"; "0z1"; "010";
      "2147483647"; "2147483648"; "-2147483648"; "0xffffffff"; "0x100000000"; "4611686018427387903"; "4611686018427387904";
      "-4611686018427387904"; "0x7fffffffffffffff"; "-0x7fffffffffffffff"; "0x8000000000000000"; "9223372036854775808";
      "-9223372036854775808"; "0u18446744073709551615"; "0u18446744073709551616" ]
  in
  parse string_of_int int_of_string integers;
  parse Int32.to_string Int32.of_string integers;
  parse Int64.to_string Int64.of_string integers;
  parse (fun x -> Printf.sprintf "%Lx" (Int64.bits_of_float x)) float_of_string
    [ ""; "."; "1."; ".5"; "-.5e1"; "1e"; "e1"; "1_0.0_1"; " 1"; "1 "; "+-1"; "1e999"; "-1e-999"; "2.5e-324"; "inf"; "-Infinity";
      "infin"; "nan"; "-NaN"; "nan(12)"; "nan("; "0x"; "0x."; "0x1.8"; "-0X.1P+4"; "0x1p"; "0x1.1.1"; "0x1p99999999999"; "0x1p-1075";
      "0x1.00000000000008000001"; "0x123456789abcdef012345"; "1\000"; "1f"; "9007199254740993"; "0.1e23"; "123456789012345678901234567890" ]
