(* A build tool: turns lines of town,town,kilometres into an OCaml module. *)

let () =
  print_endline "let all = [";
  In_channel.input_lines stdin
  |> List.iter (fun line -> Scanf.sscanf line "%s@,%s@,%f" (Printf.printf "  (%S, %S, %F);\n"));
  print_endline "]"
