let size = function Shape.Circle n | Square n -> n
let () = Printf.printf "%d\n" (List.sum (List.map size [ Circle 1; Square 2 ]))
let () = print_endline ("after " ^ Z.name)
