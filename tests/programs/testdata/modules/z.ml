let name = "z"
let () = print_endline name
