(* Chains of ^, and integers in decimal. *)

let say text = print_string text; text
let[@inline never] wrap a c b = "<" ^ a ^ String.make 1 c ^ "" ^ "a literal of more than sixteen bytes" ^ b ^ "/>"

let () =
  print_endline (say "a" ^ say "b" ^ say "c");
  print_endline ((say "a" ^ say "b") ^ say "c" ^ String.make 1 (say "d").[0] ^ String.make 2 'e');
  print_endline (wrap "" 'x' "" ^ wrap "seven.." '\n' (String.make 3000 'y') |> Digest.string |> Digest.to_hex);
  let s = Sys.opaque_identity "s" in
  print_endline (s ^ "1" ^ s ^ "22" ^ s ^ "333" ^ s ^ "4444" ^ s ^ "55555" ^ s ^ s ^ s ^ "88888888" ^ s ^ s ^ s ^ s ^ s ^ s);
  Printf.printf "%b %b\n" ("" ^ s ^ "" == s) (s ^ "b" ^ "cdefgh" = "sbcdefgh");
  (try failwith ("no " ^ s ^ "!") with Failure text -> print_endline text);
  let ( ^ ) a b = b ^ a in
  print_endline ("a" ^ "b" ^ "c")

let () =
  let check n = if string_of_int n <> Int64.to_string (Int64.of_int n) then Printf.printf "wrong: %x\n" n in
  for n = -20 to 20_000 do check n done;
  for n = 0 to 11_000 do check (n * 997); check ((n * 1000) - 1) done;
  List.iter (fun n -> Printf.printf "%d %3d %x\n" n n n) [ 0; 9; 10; 9_999_999; 10_000_000; -1; max_int; min_int ]

let () =
  print_endline (String.concat ", " [ say "a"; say "b"; "c" ] ^ String.concat "" [ say "d" ] ^ String.concat "-" []);
  print_endline (String.concat "/" ("a" :: "" :: Sys.opaque_identity [ "b" ]));
  let padded n =
    Printf.printf "%4d|%-4d|%04d|%0d|%01i|%+4d|%s|" n n n n n n (Printf.sprintf "%03d" n);
    let buffer = Buffer.create 1 in
    Printf.bprintf buffer "%05d %2d" n n;
    Format.printf "%3d %s@." n (Buffer.contents buffer)
  in
  List.iter padded [ 0; 7; -7; 1234; -123; 123456789; min_int ]
