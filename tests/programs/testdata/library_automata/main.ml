(* Generated lexers and parsers, fed all at once and a byte at a time. *)
let trickle text =
  let next = ref 0 in
  Lexing.from_function (fun bytes _ ->
    if !next = String.length text then 0 else (Bytes.set bytes 0 text.[!next]; incr next; 1))

let both show text =
  let outcome buffer = try show buffer with e -> Printexc.to_string e in
  let whole = outcome (Lexing.from_string text) in
  assert (whole = outcome (trickle text));
  print_endline whole

let parse buffer = String.concat " " (Parser.lines Lexer.token buffer)

let () =
  List.iter (both parse)
    [ ""; "total.net 1 + 20 * 3; /* a comment */ (4 + 5) * 6;"; "a 1 + + 2 3; b 4;"; "a 1 +"; "a. 1;"; "1 /* open";
      String.make 300 '(' ^ "7" ^ String.make 300 ')' ^ ";"; String.concat "" (List.init 120 (fun _ -> "1;")) ];
  List.iter
    (both (fun buffer -> let key, value = Lexer.setting buffer in key ^ " " ^ Option.value value ~default:"unset"))
    [ "width=80;"; "quiet"; "depth="; "=1" ];
  ignore (Parsing.set_trace true);
  print_endline (parse (Lexing.from_string "x 1 ) 2;"))
