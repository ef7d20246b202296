type instruction =
  | Push of int
  | Load of int
  | Store of int
  | Apply of (int -> int -> int)
  | Jump of int
  | Jump_if_zero of int

type expression = Const of int | Slot of int | Op of (int -> int -> int) * expression * expression

type statement =
  | Set of int * expression
  | While of expression * statement list
  | If of expression * statement list * statement list

let rec expression = function
  | Const n -> [ Push n ]
  | Slot i -> [ Load i ]
  | Op (f, a, b) -> expression a @ expression b @ [ Apply f ]

(* Jumps are relative to the next instruction. *)
let rec statement = function
  | Set (i, e) -> expression e @ [ Store i ]
  | If (test, yes, no) ->
    let yes = block yes and no = block no in
    expression test @ (Jump_if_zero (List.length yes + 1) :: yes) @ (Jump (List.length no) :: no)
  | While (test, body) ->
    let body = block body in
    let loop = expression test @ (Jump_if_zero (List.length body + 1) :: body) in
    loop @ [ Jump (-List.length loop - 1) ]

and block statements = List.concat_map statement statements

let compile program = Array.of_list (block program)
