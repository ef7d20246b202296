exception Overdrawn of string * int

let () =
  at_exit (fun () -> print_endline "closing the books");
  print_string "buffered, ";
  raise (Overdrawn ("till", 12))
