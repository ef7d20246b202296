(* A tree-walking interpreter with closures and named variables. *)

open Ast

let rounds = 24
let define name params body rest = Let (name, Function { name; params; body }, rest)
let call name args = Call (Var name, args)

let script limit =
  let n = Var "n" in
  define "fib" [ "n" ]
    (If (Binary (Less, n, Int 2), n,
         Binary (Add, call "fib" [ Binary (Sub, n, Int 1) ], call "fib" [ Binary (Sub, n, Int 2) ])))
  @@ define "gcd" [ "a"; "b" ]
       (If (Binary (Equal, Var "b", Int 0), Var "a", call "gcd" [ Var "b"; Binary (Mod, Var "a", Var "b") ]))
  @@ define "score" [ "n" ]
       (Let ("square", Binary (Mul, n, n),
             Binary (Add, call "gcd" [ Var "square"; Int 360360 ], call "fib" [ Binary (Mod, n, Int 9) ])))
  @@ call "sum" [ call "map" [ Var "score"; call "range" [ Int limit ] ] ]

let () =
  for round = 1 to rounds do
    print_endline (Eval.to_string (Eval.run (script (3000 + round))))
  done
